#include "ops/support/indices.h"

const char *cg_format_position(const cg_shape *shape, int64_t at, char text[CG_SHAPE_TEXT_SIZE]) {
  cg_shape position = *shape;
  for (int axis = shape->rank - 1; axis >= 0; axis--) {
    position.dims[axis] = at % shape->dims[axis];
    at /= shape->dims[axis];
  }
  return shape->rank == 0 ? "" : cg_shape_format(&position, text);
}

bool cg_check_indices(const cg_call *call, int input, int64_t limit) {
  const cg_tensor *indices = call->inputs[input];
  for (int64_t at = 0, count = cg_tensor_count(indices); at < count; at++) {
    int64_t index = cg_tensor_get_int(indices, at);
    if (index < 0 || index >= limit)
      return cg_invalid(call, "%s%s = %" PRId64 " is not in [0, %" PRId64 ")%s", cg_in_name(call, input),
                        CG_POSITION_TEXT(&indices->shape, at), index, limit,
                        index == limit && limit > 0 ? "; indices count from 0" : "");
  }
  return true;
}

bool cg_append_axes(const cg_call *call, cg_shape *to, const cg_shape *from, int begin, int end) {
  if (!cg_check_rank(call, to->rank + end - begin)) return false;
  for (int axis = begin; axis < end; axis++) to->dims[to->rank++] = from->dims[axis];
  return true;
}

bool cg_check_rows(const cg_call *call, int target, int indices, int rows) {
  cg_shape expected = *cg_in(call, indices);
  const cg_shape *whole = cg_in(call, target);
  if (expected.rank == CG_ANY || whole->rank == CG_ANY) return true;
  if (!cg_append_axes(call, &expected, whole, 1, whole->rank)) return false;
  return cg_shape_compatible(&expected, cg_in(call, rows)) ||
         cg_invalid(call, "'%s' must have shape %s, a row for each index, but has %s", cg_in_name(call, rows),
                    CG_SHAPE_TEXT(&expected), CG_SHAPE_TEXT(cg_in(call, rows)));
}

bool cg_shape_of_points(const cg_call *call, const cg_shape *whole, int input, cg_shape *slices) {
  cg_shape points = *cg_in(call, input);
  *slices = CG_ANY_SHAPE;
  if (!cg_with_rank_at_least(call, input, 1)) return false;
  if (points.rank == CG_ANY || whole->rank == CG_ANY || points.dims[points.rank - 1] == CG_ANY) return true;
  int64_t depth = points.dims[--points.rank];
  if (depth > whole->rank)
    return cg_invalid(call, "each point has %" PRId64 " indices, but the shape %s has fewer axes", depth,
                      CG_SHAPE_TEXT(whole));
  *slices = points;
  return cg_append_axes(call, slices, whole, (int)depth, whole->rank);
}

bool cg_slice_at_point(const cg_call *call, const cg_shape *whole, int input, int64_t at, int64_t *slice) {
  const cg_tensor *points = call->inputs[input];
  int64_t depth = points->shape.dims[points->shape.rank - 1];
  *slice = 0;
  for (int axis = 0; axis < depth; axis++) {
    int64_t index = cg_tensor_get_int(points, at * depth + axis);
    if (index < 0 || index >= whole->dims[axis])
      return cg_invalid(call, "indices%s = %" PRId64 " does not index into axis %d of shape %s",
                        CG_POSITION_TEXT(&points->shape, at * depth + axis), index, axis,
                        CG_SHAPE_TEXT(whole));
    *slice = *slice * whole->dims[axis] + index;
  }
  return true;
}
