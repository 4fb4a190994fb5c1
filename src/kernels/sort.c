#include "kernels/sort.h"

#include <stdlib.h>
#include <string.h>

typedef int comparison(const void *first, const void *second, void *row);

#define DEFINE_COMPARISON(dtype, T, ...)                                                 \
  static int compare_##dtype(const void *first, const void *second, void *row) {         \
    int64_t i = *(const int64_t *)first, j = *(const int64_t *)second;                   \
    T x = ((const T *)row)[i], y = ((const T *)row)[j];                                  \
    if (x < y || y < x) return x < y ? -1 : 1;                                           \
    int nan_order = (bool)__builtin_isnan((double)x) - (bool)__builtin_isnan((double)y); \
    return nan_order ? nan_order : (i > j) - (i < j);                                    \
  }
CG_EACH_plain(DEFINE_COMPARISON, )

static int compare_strings(const void *first, const void *second, void *row) {
  int64_t i = *(const int64_t *)first, j = *(const int64_t *)second;
  const cg_string *x = ((cg_string **)row)[i], *y = ((cg_string **)row)[j];
  size_t x_size = cg_string_size(x), y_size = cg_string_size(y);
  int order = memcmp(cg_string_data(x), cg_string_data(y), x_size < y_size ? x_size : y_size);
  if (order == 0) order = (x_size > y_size) - (x_size < y_size);
  return order ? order : (i > j) - (i < j);
}

static int64_t row_length(const cg_tensor *x) { return x->shape.rank ? x->shape.dims[x->shape.rank - 1] : 1; }

#define COMPARISON_ENTRY(dtype, ...) [dtype] = compare_##dtype,

void cg_sort_order(const cg_tensor *x, cg_tensor *order) {
  static comparison *const comparisons[CG_DTYPE_COUNT] = {
    [CG_STRING] = compare_strings,
    CG_EACH_plain(COMPARISON_ENTRY, )
  };
  int64_t length = row_length(x), count = cg_tensor_count(x);
  for (int64_t start = 0; start < count; start += length) {
    int64_t *positions = (int64_t *)order->data + start;
    for (int64_t k = 0; k < length; k++) positions[k] = k;
    qsort_r(positions, (size_t)length, sizeof *positions, comparisons[x->dtype],
            (char *)x->data + (size_t)start * cg_dtype_size(x->dtype));
  }
}
