// Padding.
#include "kernels/copy.h"
#include "ops/support/infer.h"

#include <string.h>

static int64_t padding(const cg_call *call, int64_t axis, int side) {
  return cg_tensor_get_int(call->inputs[1], 2 * axis + side);
}

static bool infer_padded(cg_call *call) {
  cg_shape list, *out = cg_out(call, 0);
  if (!cg_with_rank(call, 1, 2, &list) || !cg_check_rank(call, list.dims[0])) return false;
  if (!cg_dim_merge(&list.dims[1], 2) || !cg_dim_merge(&list.dims[0], cg_in(call, 0)->rank))
    return cg_invalid(call, "'paddings' needs a pair for each axis of shape %s, but has shape %s",
                      CG_SHAPE_TEXT(cg_in(call, 0)), CG_SHAPE_TEXT(cg_in(call, 1)));
  *out = cg_shape_of_rank((int)list.dims[0]);
  for (int axis = 0; cg_known(call, 1) && axis < out->rank; axis++) {
    int64_t before = padding(call, axis, 0), after = padding(call, axis, 1),
            size = cg_dim(cg_in(call, 0), axis);
    if (cg_min(before, after) < 0 || cg_max(before, after) > CG_MAX_ELEMENTS)
      return cg_invalid(call, "axis %d cannot have the paddings %" PRId64 " and %" PRId64, axis, before,
                        after);
    if (size != CG_ANY) out->dims[axis] = size + before + after;
  }
  return true;
}

static bool infer_pad(cg_call *call) {
  return (call->node->input_count == 2 || cg_with_rank(call, 2, 0, NULL)) && infer_padded(call);
}

static void copy_to_middle(cg_call *call) {
  cg_copy copy = cg_copy_block(cg_in(call, 0), cg_out(call, 0), cg_in(call, 0));
  for (int axis = 0; axis < copy.rank; axis++)
    copy.to_offset += padding(call, axis, 0) * copy.to_strides[axis];
  cg_copy_strided(&copy, &call->outputs[0], call->inputs[0]);
}

static bool run_pad(cg_call *call) {
  if (call->node->input_count == 2)
    cg_fill_zeros(&call->outputs[0]);
  else
    cg_copy_broadcast(&call->outputs[0], call->inputs[2]);
  copy_to_middle(call);
  return true;
}

// How many elements at the edge the mirror leaves out.
static int skipped_edge(const cg_call *call) { return strcmp(cg_string_attr(call, "mode"), "REFLECT") == 0; }

static bool infer_mirror_pad(cg_call *call) {
  const char *mode = cg_string_attr(call, "mode");
  if (!skipped_edge(call) && strcmp(mode, "SYMMETRIC") != 0)
    return cg_invalid(call, "the mode must be REFLECT or SYMMETRIC, not '%s'", mode);
  if (!infer_padded(call)) return false;
  for (int axis = 0; cg_known(call, 1) && axis < cg_in(call, 0)->rank; axis++) {
    int64_t size = cg_in(call, 0)->dims[axis], most = cg_max(padding(call, axis, 0), padding(call, axis, 1));
    if (size != CG_ANY && most > cg_max(size - skipped_edge(call), 0))
      return cg_invalid(call, "axis %d of shape %s is too short to mirror %" PRId64 " elements", axis,
                        CG_SHAPE_TEXT(cg_in(call, 0)), most);
  }
  return true;
}

// Axis by axis, each margin is a reversed copy of what lies inside it; the corners come right with the last
// axis.
static bool run_mirror_pad(cg_call *call) {
  cg_tensor *out = &call->outputs[0];
  cg_fill_zeros(out);
  copy_to_middle(call);
  for (int axis = 0; axis < out->shape.rank; axis++) {
    for (int side = 0; side < 2; side++) {
      cg_copy copy = cg_copy_block(&out->shape, &out->shape, &out->shape);
      int64_t width = padding(call, axis, side), stride = copy.to_strides[axis],
              start = side ? out->shape.dims[axis] - width : 0;
      copy.dims[axis] = width;
      copy.from_strides[axis] = -stride;
      copy.to_offset = start * stride;
      copy.from_offset =
          (side ? start - 1 - skipped_edge(call) : 2 * width - 1 + skipped_edge(call)) * stride;
      cg_copy_strided(&copy, out, out);
    }
  }
  return true;
}

#define PAD_ATTRS "T:any Tpaddings:index=int32"

static cg_op ops[] = {
    {"Pad", "input:T paddings:Tpaddings", "T", PAD_ATTRS, infer_pad, run_pad, CG_OP_MOVES},
    {"PadV2", "input:T paddings:Tpaddings constant_values:T", "T", PAD_ATTRS, infer_pad, run_pad,
     CG_OP_MOVES},
    {"MirrorPad", "input:T paddings:Tpaddings", "T", PAD_ATTRS " mode:string", infer_mirror_pad,
     run_mirror_pad, CG_OP_MOVES},
};
CG_OP_FAMILY(pad, ops);
