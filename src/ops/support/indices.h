// Checks on tensors of indices.
#pragma once

#include "ops/support/infer.h"

// Fails, naming the first offender and its position, unless every index of the input is in [0, limit).
bool cg_check_indices(const cg_call *call, int input, int64_t limit);

// The position of element `at` in a tensor of this shape, as "[1,2]"; empty for a scalar.
const char *cg_format_position(const cg_shape *shape, int64_t at, char text[CG_SHAPE_TEXT_SIZE]);
#define CG_POSITION_TEXT(shape, at) cg_format_position(shape, at, (char[CG_SHAPE_TEXT_SIZE]){0})

// Appends axes [begin, end) of `from` to `to`; both have known ranks.
bool cg_append_axes(const cg_call *call, cg_shape *to, const cg_shape *from, int begin, int end);

// Checks that input `rows` has one row of input `target` for each element of input `indices`.
bool cg_check_rows(const cg_call *call, int target, int indices, int rows);

// In the next two, the last axis of the input holds points: indices into the first axes of a tensor of shape
// `whole`. This gives the shape of all the slices at those points, as far as it is known.
bool cg_shape_of_points(const cg_call *call, const cg_shape *whole, int input, cg_shape *slices);

// How many points a kernel must visit, for slices of `slice_size` elements. Points without indices take no
// memory, so there may be 2^48 of them; if their slices are empty too, there is nothing to check or to move.
static inline int64_t cg_points_to_visit(const cg_shape *points, int64_t slice_size) {
  return cg_shape_count(points) == 0 && slice_size == 0 ? 0 : cg_shape_span(points, 0, points->rank - 1);
}

// The number, in row-major order, of the slice at point `at`. Fails if the point lies outside.
bool cg_slice_at_point(const cg_call *call, const cg_shape *whole, int input, int64_t at, int64_t *slice);
