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
