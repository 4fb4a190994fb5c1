#include "kernels/copy.h"

#include "base/parallel.h"

#include <string.h>

// Axes are listed from the innermost out, with contiguous neighbours joined into one.
typedef struct {
  cg_copy axes;
  char *to;
  const char *from;
  int64_t element_size;
} copy_job;

cg_copy cg_copy_block(const cg_shape *dims, const cg_shape *to, const cg_shape *from) {
  cg_copy copy = {.rank = dims->rank};
  memcpy(copy.dims, dims->dims, (size_t)dims->rank * sizeof(int64_t));
  cg_shape_strides(to, copy.to_strides);
  cg_shape_strides(from, copy.from_strides);
  return copy;
}

static cg_copy join_axes(const cg_copy *copy) {
  cg_copy joined = {.rank = 0, .dims = {1}};
  for (int axis = copy->rank - 1; axis >= 0; axis--) {
    if (copy->dims[axis] == 1) continue;
    int last = joined.rank - 1;
    if (last >= 0 && copy->to_strides[axis] == joined.to_strides[last] * joined.dims[last] &&
        copy->from_strides[axis] == joined.from_strides[last] * joined.dims[last]) {
      joined.dims[last] *= copy->dims[axis];
      continue;
    }
    joined.dims[joined.rank] = copy->dims[axis];
    joined.to_strides[joined.rank] = copy->to_strides[axis];
    joined.from_strides[joined.rank++] = copy->from_strides[axis];
  }
  return joined;
}

#define COPY_RUN(type)                                                                                       \
  if (to_stride == 1 && from_stride == 0) {                                                                  \
    type value = *(const type *)from;                                                                        \
    for (int64_t k = 0; k < count; k++) ((type *)to)[k] = value;                                             \
  } else {                                                                                                   \
    for (int64_t k = 0; k < count; k++) ((type *)to)[k * to_stride] = ((const type *)from)[k * from_stride]; \
  }

static void copy_run(void *to, int64_t to_stride, const void *from, int64_t from_stride, int64_t count,
                     int64_t element_size) {
  if (to_stride == 1 && from_stride == 1) {
    memcpy(to, from, (size_t)(count * element_size));
  } else if (element_size == 4) {
    COPY_RUN(uint32_t)
  } else if (element_size == 8) {
    COPY_RUN(uint64_t)
  } else if (element_size == 2) {
    COPY_RUN(uint16_t)
  } else {
    COPY_RUN(uint8_t)
  }
}

static void copy_range(void *context, int64_t begin, int64_t end) {
  const copy_job *job = context;
  const cg_copy *axes = &job->axes;
  int64_t index[CG_MAX_COPY_RANK] = {0};
  int64_t rest = begin;
  for (int axis = 0; axis < axes->rank && rest > 0; axis++) {
    index[axis] = rest % axes->dims[axis];
    rest /= axes->dims[axis];
  }
  while (begin < end) {
    int64_t to = 0, from = 0;
    for (int axis = 0; axis < axes->rank; axis++) {
      to += index[axis] * axes->to_strides[axis];
      from += index[axis] * axes->from_strides[axis];
    }
    int64_t count = cg_min(axes->dims[0] - index[0], end - begin);
    copy_run(job->to + to * job->element_size, axes->to_strides[0], job->from + from * job->element_size,
             axes->from_strides[0], count, job->element_size);
    begin += count;
    index[0] = 0;
    for (int axis = 1; axis < axes->rank && ++index[axis] == axes->dims[axis]; axis++) index[axis] = 0;
  }
}

void cg_copy_strided(const cg_copy *copy, cg_tensor *to, const cg_tensor *from) {
  int64_t count = 1, size = (int64_t)cg_dtype_size(to->dtype);
  for (int axis = 0; axis < copy->rank; axis++) count *= copy->dims[axis];
  if (count == 0) return;
  copy_job job = {join_axes(copy), (char *)to->data + copy->to_offset * size,
                  (const char *)from->data + copy->from_offset * size, size};
  cg_parallel_for(count, 2 * cg_grain(1), copy_range, &job);
}

void cg_copy_rows(cg_tensor *to, int64_t to_stride, const cg_tensor *from, int64_t from_stride, int64_t rows,
                  int64_t length) {
  if (rows * length > 2 * cg_grain(1) || (length == 1 && rows > 16)) {
    cg_copy_strided(&(cg_copy){2, {rows, length}, {to_stride, 1}, {from_stride, 1}}, to, from);
    return;
  }
  int64_t size = (int64_t)cg_dtype_size(to->dtype);
  for (int64_t row = 0; row < rows; row++)
    memcpy((char *)to->data + row * to_stride * size, (const char *)from->data + row * from_stride * size,
           (size_t)(length * size));
}

void cg_copy_broadcast(cg_tensor *to, const cg_tensor *from) {
  cg_shape padded = from->shape;
  while (padded.rank < to->shape.rank) cg_shape_insert(&padded, 0, 1);
  cg_copy copy = cg_copy_block(&to->shape, &to->shape, &padded);
  for (int axis = 0; axis < padded.rank; axis++)
    if (padded.dims[axis] == 1) copy.from_strides[axis] = 0;
  cg_copy_strided(&copy, to, from);
}

static void zero_range(void *bytes, int64_t begin, int64_t end) {
  memset((char *)bytes + begin, 0, (size_t)(end - begin));
}

void cg_fill_zeros(cg_tensor *tensor) {
  cg_parallel_for((int64_t)cg_tensor_bytes(tensor), 16 * cg_grain(1), zero_range, tensor->data);
}
