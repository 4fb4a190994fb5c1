#include "graph/attr.h"

#include <string.h>

const char *cg_attr_kind_name(cg_attr_kind kind) {
  static const char *const names[CG_ATTR_KIND_COUNT] = {"int",    "bool",    "type",    "float", "string",
                                                        "tensor", "shape",   "shapes",  "ints",  "types",
                                                        "floats", "strings", "function"};
  return names[kind];
}

cg_shape cg_attr_as_shape(const cg_attr *attr) {
  if (attr->values->shape.rank == 0) return CG_ANY_SHAPE;
  cg_shape shape = {.rank = (int)attr->values->shape.dims[0]};
  memcpy(shape.dims, attr->values->data, cg_tensor_bytes(attr->values));
  return shape;
}

bool cg_attr_next_shape(const cg_attr *attr, int64_t *position, cg_shape *shape) {
  const int64_t *numbers = (const int64_t *)attr->values->data + *position;
  int64_t left = cg_tensor_count(attr->values) - *position;
  if (left < 1 || numbers[0] < CG_ANY || numbers[0] > CG_MAX_RANK || numbers[0] >= left) return false;
  *shape = (cg_shape){.rank = (int)numbers[0]};
  for (int axis = 0; axis < shape->rank; axis++) shape->dims[axis] = cg_max(numbers[1 + axis], CG_ANY);
  *position += 1 + cg_max(shape->rank, 0);
  return true;
}

static uint32_t bits_of(float real) {
  uint32_t bits;
  memcpy(&bits, &real, sizeof bits);
  return bits;
}

bool cg_attr_equal(const cg_attr *a, const cg_attr *b) {
  if (a->integer != b->integer || a->function != b->function || bits_of(a->real) != bits_of(b->real))
    return false;
  return a->values == b->values || (a->values && b->values && cg_tensor_equal(a->values, b->values));
}

uint64_t cg_attr_hash(const cg_attr *attr) {
  enum { HASHED_BYTES = 256 };
  uint64_t hash = cg_hash_mix((uint64_t)attr->integer, bits_of(attr->real));
  if (!attr->values || cg_tensor_count(attr->values) == 0) return hash;
  const uint8_t *bytes = attr->values->data;
  size_t size = cg_tensor_bytes(attr->values);
  if (attr->values->dtype == CG_STRING) {
    const cg_string *first = cg_tensor_strings(attr->values)[0];
    bytes = (const uint8_t *)cg_string_data(first);
    size = cg_string_size(first);
  }
  for (size_t at = 0; at < size && at < HASHED_BYTES; at++) hash = cg_hash_mix(hash, bytes[at]);
  return cg_hash_mix(hash, size);
}
