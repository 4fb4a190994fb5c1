#include "tensor/tensor.h"

#include <string.h>

typedef struct {
  double number;
  const char *unit;
} amount;

static amount amount_of(size_t bytes) {
  static const char *const units[] = {"B", "kB", "MB", "GB", "TB", "PB"};
  double number = (double)bytes;
  int unit = 0;
  for (; number >= 999.5 && unit < CG_COUNT(units) - 1; unit++) number /= 1000;
  return (amount){number, units[unit]};
}

// The tensor that fails may be small, so the message also says what the others take. A failure
// has emptied the cache.
static bool no_memory_for(const cg_tensor *tensor, cg_error *error) {
  const char *type = cg_dtype_name(tensor->dtype);
  if (!cg_shape_is_within_limit(&tensor->shape)) // its count is capped, so its bytes are unknown
    return cg_fail(error, CG_RESOURCE_EXHAUSTED, "a tensor of shape %s would have more than 2^48 elements",
                   CG_SHAPE_TEXT(&tensor->shape));
  amount own = amount_of(cg_tensor_bytes(tensor));
  amount others = amount_of(cg_buffer_statistics().claimed_bytes + cg_string_live_bytes());
  return cg_fail(
      error, CG_RESOURCE_EXHAUSTED,
      "out of memory for %s %s tensor of shape %s, which needs %.3g %s; other tensors take %.3g %s",
      type[0] == 'i' ? "an" : "a", type, CG_SHAPE_TEXT(&tensor->shape), own.number, own.unit, others.number,
      others.unit);
}

bool cg_tensor_allocate(cg_tensor *tensor, cg_error *error) {
  if (cg_is_handle(tensor->dtype))
    return cg_fail(error, CG_TYPE_ERROR, "a %s is a handle that only ops can make",
                   cg_dtype_name(tensor->dtype));
  size_t bytes = cg_tensor_bytes(tensor);
  tensor->buffer = cg_shape_is_within_limit(&tensor->shape) ? cg_buffer_new(bytes) : NULL;
  tensor->data = tensor->buffer ? tensor->buffer->data : NULL;
  tensor->partial = false;
  if (!tensor->buffer) return no_memory_for(tensor, error);
  if (tensor->dtype == CG_STRING) {
    memset(tensor->data, 0, bytes);
    tensor->buffer->string_count = cg_tensor_count(tensor);
  }
  return true;
}

bool cg_tensor_new(cg_tensor *tensor, cg_dtype dtype, cg_shape shape, cg_error *error) {
  *tensor = (cg_tensor){.dtype = dtype, .shape = shape};
  return cg_tensor_allocate(tensor, error);
}

bool cg_tensor_clone(cg_tensor *copy, const cg_tensor *source, cg_error *error) {
  if (!cg_tensor_new(copy, source->dtype, source->shape, error)) return false;
  cg_tensor_overwrite(copy, 0, source);
  return true;
}

bool cg_tensor_make_unique(cg_tensor *tensor, cg_error *error) {
  if (cg_tensor_is_unique(tensor)) return true;
  cg_tensor copy;
  if (!cg_tensor_clone(&copy, tensor, error)) return false;
  cg_tensor_release(tensor);
  *tensor = copy;
  return true;
}

void cg_tensor_overwrite(cg_tensor *tensor, int64_t at, const cg_tensor *source) {
  if (tensor->dtype == CG_STRING) {
    int64_t count = cg_tensor_count(source);
    for (int64_t k = 0; k < count; k++) cg_string_retain(cg_tensor_strings(source)[k]);
    for (int64_t k = 0; k < count; k++) cg_string_release(cg_tensor_strings(tensor)[at + k]);
  }
  memmove((char *)tensor->data + (size_t)at * cg_dtype_size(tensor->dtype), source->data,
          cg_tensor_bytes(source));
}

void cg_tensor_retain_strings(cg_tensor *tensor) {
  if (tensor->dtype != CG_STRING) return;
  for (int64_t k = cg_tensor_count(tensor) - 1; k >= 0; k--) cg_string_retain(cg_tensor_strings(tensor)[k]);
}

bool cg_tensor_equal(const cg_tensor *a, const cg_tensor *b) {
  if (a->dtype != b->dtype || !cg_shape_equal(&a->shape, &b->shape)) return false;
  if (a->dtype != CG_STRING) return memcmp(a->data, b->data, cg_tensor_bytes(a)) == 0;
  for (int64_t k = cg_tensor_count(a) - 1; k >= 0; k--)
    if (!cg_string_equal(cg_tensor_strings(a)[k], cg_tensor_strings(b)[k])) return false;
  return true;
}

#define GET(kind, type, result) \
  if (tensor->dtype == (kind)) return (result)((const type *)tensor->data)[at];
#define SET(kind, type, ...) \
  if (tensor->dtype == (kind)) ((type *)tensor->data)[at] = (type)value;

double cg_tensor_get_double(const cg_tensor *tensor, int64_t at) {
  CG_EACH_plain(GET, double);
  return 0;
}

int64_t cg_tensor_get_int(const cg_tensor *tensor, int64_t at) {
  CG_EACH_plain(GET, int64_t);
  return 0;
}

void cg_tensor_set_double(cg_tensor *tensor, int64_t at, double value) { CG_EACH_plain(SET, ); }
void cg_tensor_set_int(cg_tensor *tensor, int64_t at, int64_t value) { CG_EACH_plain(SET, ); }
