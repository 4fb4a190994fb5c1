#include "tensor/shape.h"

#include <inttypes.h>
#include <stdio.h>

cg_shape cg_shape_of_rank(int rank) {
  cg_shape shape = {.rank = rank};
  for (int axis = 0; axis < rank; axis++) shape.dims[axis] = CG_ANY;
  return shape;
}

bool cg_shape_is_known(const cg_shape *shape) {
  for (int axis = 0; axis < shape->rank; axis++)
    if (shape->dims[axis] == CG_ANY) return false;
  return shape->rank != CG_ANY;
}

bool cg_shape_equal(const cg_shape *a, const cg_shape *b) {
  if (a->rank != b->rank) return false;
  for (int axis = 0; axis < a->rank; axis++)
    if (a->dims[axis] != b->dims[axis]) return false;
  return true;
}

static int64_t capped_product(int64_t a, int64_t b) {
  int64_t product;
  return __builtin_mul_overflow(a, b, &product) || product > CG_MAX_ELEMENTS ? CG_MAX_ELEMENTS + 1 : product;
}

bool cg_shape_is_within_limit(const cg_shape *shape) {
  int64_t product = 1;
  for (int axis = 0; axis < shape->rank; axis++) {
    if (shape->dims[axis] < CG_ANY) return false; // arithmetic on sizes wrapped around
    product = capped_product(product, cg_max(shape->dims[axis], 1));
  }
  return product <= CG_MAX_ELEMENTS;
}

int64_t cg_shape_span(const cg_shape *shape, int begin, int end) {
  int64_t product = 1;
  for (int axis = begin; axis < end; axis++) {
    if (shape->dims[axis] == CG_ANY) return CG_ANY;
    product = capped_product(product, shape->dims[axis]);
  }
  return product;
}

int64_t cg_shape_count(const cg_shape *shape) {
  return shape->rank == CG_ANY ? CG_ANY : cg_shape_span(shape, 0, shape->rank);
}

bool cg_dim_merge(int64_t *dim, int64_t other) {
  if (*dim == CG_ANY) *dim = other;
  return other == CG_ANY || other == *dim;
}

bool cg_shape_compatible(const cg_shape *a, const cg_shape *b) {
  if (a->rank == CG_ANY || b->rank == CG_ANY) return true;
  if (a->rank != b->rank) return false;
  for (int axis = 0; axis < a->rank; axis++)
    if (a->dims[axis] != b->dims[axis] && a->dims[axis] != CG_ANY && b->dims[axis] != CG_ANY) return false;
  return true;
}

bool cg_shape_merge(cg_shape *shape, const cg_shape *other) {
  if (!cg_shape_compatible(shape, other)) return false;
  if (shape->rank == CG_ANY) *shape = *other;
  for (int axis = 0; axis < other->rank; axis++) cg_dim_merge(&shape->dims[axis], other->dims[axis]);
  return true;
}

bool cg_shape_broadcast(const cg_shape *a, const cg_shape *b, cg_shape *result) {
  if (a->rank == CG_ANY || b->rank == CG_ANY) {
    *result = CG_ANY_SHAPE;
    return true;
  }
  cg_shape both = {.rank = (int)cg_max(a->rank, b->rank)};
  for (int back = 1; back <= both.rank; back++) {
    int64_t from_a = back <= a->rank ? a->dims[a->rank - back] : 1;
    int64_t from_b = back <= b->rank ? b->dims[b->rank - back] : 1;
    if (from_a == 1) from_a = from_b;
    if (from_b != 1 && !cg_dim_merge(&from_a, from_b)) return false;
    both.dims[both.rank - back] = from_a;
  }
  *result = both;
  return true;
}

void cg_shape_insert(cg_shape *shape, int axis, int64_t size) {
  for (int k = shape->rank++; k > axis; k--) shape->dims[k] = shape->dims[k - 1];
  shape->dims[axis] = size;
}

void cg_shape_remove(cg_shape *shape, int axis) {
  shape->rank--;
  for (int k = axis; k < shape->rank; k++) shape->dims[k] = shape->dims[k + 1];
}

void cg_shape_strides(const cg_shape *shape, int64_t strides[CG_MAX_RANK]) {
  int64_t stride = 1;
  for (int axis = shape->rank - 1; axis >= 0; axis--) {
    strides[axis] = stride;
    stride *= shape->dims[axis];
  }
}

const char *cg_shape_format(const cg_shape *shape, char text[CG_SHAPE_TEXT_SIZE]) {
  if (shape->rank == CG_ANY) return "<unknown>";
  size_t used = 0;
  text[used++] = '[';
  for (int axis = 0; axis < shape->rank; axis++) {
    if (axis > 0) text[used++] = ',';
    if (shape->dims[axis] == CG_ANY)
      text[used++] = '?';
    else
      used += (size_t)snprintf(text + used, CG_SHAPE_TEXT_SIZE - used, "%" PRId64, shape->dims[axis]);
  }
  text[used++] = ']';
  text[used] = '\0';
  return text;
}
