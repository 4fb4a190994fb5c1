// Ops that report a tensor's shape, or give the same elements another.
#include "ops/support/infer.h"

// Gives an output a value made of sizes, of which any may be unknown.
static bool give_sizes(cg_call *call, int output, cg_shape shape, const int64_t *sizes) {
  cg_tensor *out = &call->outputs[output];
  if (!cg_allocate_output(call, output, shape)) return false;
  for (int64_t k = 0; k < cg_tensor_count(out); k++) {
    if (out->dtype == CG_INT32 && sizes[k] > INT32_MAX)
      return cg_invalid(call, "the size %" PRId64 " does not fit int32; ask for out_type = cg.int64",
                        sizes[k]);
    cg_tensor_set_int(out, k, sizes[k]);
    out->partial |= sizes[k] == CG_ANY;
  }
  return true;
}

static bool infer_shape(cg_call *call) {
  const cg_shape *shape = cg_in(call, 0);
  *cg_out(call, 0) = cg_vector_shape(CG_ANY);
  return shape->rank == CG_ANY || give_sizes(call, 0, cg_vector_shape(shape->rank), shape->dims);
}

static bool infer_size(cg_call *call) {
  return give_sizes(call, 0, CG_SCALAR_SHAPE, (int64_t[]){cg_shape_count(cg_in(call, 0))});
}

static bool infer_rank(cg_call *call) {
  return give_sizes(call, 0, CG_SCALAR_SHAPE, (int64_t[]){cg_in(call, 0)->rank});
}

// For the gradient of a broadcast: the axes over which to sum, for each of two shapes.
static bool infer_broadcast_axes(cg_call *call) {
  cg_shape shapes[2], both;
  *cg_out(call, 0) = *cg_out(call, 1) = cg_vector_shape(CG_ANY);
  if (!cg_shape_from_input(call, 0, &shapes[0]) || !cg_shape_from_input(call, 1, &shapes[1])) return false;
  if (call->lacked_value) return true;
  if (!cg_shape_broadcast(&shapes[0], &shapes[1], &both))
    return cg_invalid(call, "Incompatible shapes: %s vs. %s", CG_SHAPE_TEXT(&shapes[0]),
                      CG_SHAPE_TEXT(&shapes[1]));
  for (int side = 0; side < 2; side++) {
    int64_t axes[CG_MAX_RANK] = {0}, count = 0;
    for (int axis = 0; axis < both.rank && !cg_shape_equal(&shapes[0], &shapes[1]); axis++) {
      int own_axis = axis - (both.rank - shapes[side].rank);
      if (own_axis < 0 || shapes[side].dims[own_axis] == 1) axes[count++] = axis;
    }
    if (!give_sizes(call, side, cg_vector_shape(count), axes)) return false;
  }
  return true;
}

static bool infer_reshape(cg_call *call) {
  cg_shape *out = cg_out(call, 0);
  if (!cg_sizes_from_input(call, 1, out)) return false;
  cg_shape asked = *out, fixed = *out;
  int open_axis = CG_ANY, open_axes = 0;
  for (int axis = 0; axis < asked.rank; axis++) {
    if (asked.dims[axis] != CG_ANY) continue;
    fixed.dims[open_axis = axis] = 1;
    open_axes++;
  }
  if (open_axes > 1 && !call->lacked_value)
    return cg_invalid(call, "only one size may be -1, but the new shape is %s", CG_SHAPE_TEXT(&asked));
  int64_t count = cg_shape_count(cg_in(call, 0)), fixed_count = cg_shape_count(&fixed);
  if (count == CG_ANY || asked.rank == CG_ANY || open_axes > 1) return true;
  if (open_axes == 1 && fixed_count == 0 && count == 0) {
    if (!call->lacked_value) out->dims[open_axis] = 0;
    return true;
  }
  if (open_axes == 1 && fixed_count > 0) out->dims[open_axis] = count / fixed_count;
  return cg_shape_count(out) == count ||
         cg_invalid(call, "Cannot reshape a tensor with %" PRId64 " elements, of shape %s, to shape %s",
                    count, CG_SHAPE_TEXT(cg_in(call, 0)), CG_SHAPE_TEXT(&asked));
}

static bool infer_expand_dims(cg_call *call) {
  cg_shape shape = *cg_in(call, 0);
  int rank = shape.rank == CG_ANY ? CG_ANY : shape.rank + 1, axis;
  if (!cg_check_rank(call, rank) || !cg_axis_from_input(call, 1, rank, &axis)) return false;
  if (axis != CG_ANY) cg_shape_insert(&shape, axis, 1);
  *cg_out(call, 0) = axis == CG_ANY ? cg_shape_of_rank(rank) : shape;
  return true;
}

static bool infer_squeeze(cg_call *call) {
  cg_shape shape = *cg_in(call, 0);
  const cg_tensor *axes = cg_list_attr(call, "squeeze_dims");
  bool all = cg_tensor_count(axes) == 0;
  if (shape.rank == CG_ANY || (all && !cg_shape_is_known(&shape))) return true;
  unsigned mask = 0;
  for (int64_t k = 0; k < cg_tensor_count(axes); k++) {
    int axis;
    if (!cg_resolve_axis(call, cg_tensor_get_int(axes, k), shape.rank, &axis)) return false;
    if (!cg_dim_merge(&shape.dims[axis], 1))
      return cg_invalid(call, "axis %d of shape %s cannot be squeezed: its size is not 1", axis,
                        CG_SHAPE_TEXT(cg_in(call, 0)));
    mask |= 1U << axis;
  }
  for (int axis = shape.rank - 1; axis >= 0; axis--)
    if (all ? shape.dims[axis] == 1 : mask >> axis & 1) cg_shape_remove(&shape, axis);
  *cg_out(call, 0) = shape;
  return true;
}

enum { VIEW = CG_OP_ALLOCATES | CG_OP_MOVES | CG_OP_MAY_FORWARD };

static cg_op ops[] = {
    {"Shape", "input:T", "out_type", "T:any out_type:index=int32", infer_shape},
    {"Size", "input:T", "out_type", "T:any out_type:index=int32", infer_size},
    {"Rank", "input:T", "int32", "T:any", infer_rank},
    {"BroadcastGradientArgs", "s0:T s1:T", "r0:T r1:T", "T:index=int32", infer_broadcast_axes},
    {"Reshape", "tensor:T shape:Tshape", "T", "T:any Tshape:index=int32", infer_reshape, cg_run_view, VIEW},
    {"ExpandDims", "input:T dim:Tdim", "T", "T:any Tdim:index=int32", infer_expand_dims, cg_run_view, VIEW},
    {"Squeeze", "input:T", "T", "T:any squeeze_dims:ints=", infer_squeeze, cg_run_view, VIEW},
};
CG_OP_FAMILY(shape, ops);
