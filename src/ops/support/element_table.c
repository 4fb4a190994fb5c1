#include "ops/support/element_table.h"

#include <math.h>
#include <string.h>

bool cg_element_table_new(cg_element_table *table, const cg_tensor *elements, cg_error *error) {
  int64_t size = 8, count = cg_tensor_count(elements);
  while (size <= 2 * count) size *= 2;
  table->elements = elements;
  if (!cg_tensor_new(&table->slots, CG_INT64, cg_vector_shape(size), error)) return false;
  memset(table->slots.data, CG_NOWHERE, cg_tensor_bytes(&table->slots)); // -1 has every bit set
  return true;
}

// Without a call for the usual types, since the gradient of each embedding passes through here.
static inline int64_t integer_at(const cg_tensor *x, int64_t at) {
  if (x->dtype == CG_INT64) return ((const int64_t *)x->data)[at];
  return x->dtype == CG_INT32 ? ((const int32_t *)x->data)[at] : cg_tensor_get_int(x, at);
}

static uint64_t hash_element(const cg_tensor *x, int64_t at) {
  uint64_t hash = 0;
  if (x->dtype == CG_STRING) {
    const cg_string *text = cg_tensor_strings(x)[at];
    for (size_t k = 0; k < cg_string_size(text); k++) hash = cg_hash_mix(hash, (uint8_t)text->data[k]);
  } else if (cg_is_floating(x->dtype)) {
    double value = cg_tensor_get_double(x, at) + 0.0; // -0 becomes 0
    memcpy(&hash, &value, sizeof hash);
    if (isnan(value)) hash = (uint64_t)at; // each takes a slot, so they must not crowd together
  } else {
    hash = (uint64_t)integer_at(x, at);
  }
  return (hash ^ hash >> 32) * 0x9E3779B97F4A7C15U >> 16;
}

static bool elements_equal(const cg_tensor *x, int64_t i, const cg_tensor *y, int64_t j) {
  if (x->dtype == CG_STRING) return cg_string_equal(cg_tensor_strings(x)[i], cg_tensor_strings(y)[j]);
  return cg_is_floating(x->dtype) ? cg_tensor_get_double(x, i) == cg_tensor_get_double(y, j)
                                  : integer_at(x, i) == integer_at(y, j);
}

int64_t *cg_element_slot(const cg_element_table *table, const cg_tensor *x, int64_t at) {
  int64_t *slots = table->slots.data;
  uint64_t mask = (uint64_t)table->slots.shape.dims[0] - 1, place = hash_element(x, at) & mask;
  while (slots[place] != CG_NOWHERE && !elements_equal(table->elements, slots[place], x, at))
    place = (place + 1) & mask;
  return &slots[place];
}
