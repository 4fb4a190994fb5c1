// Reductions along axes.
#include "kernels/elementwise.h"
#include "kernels/reduce.h"
#include "ops/support/infer.h"

static bool infer_reduction(cg_call *call) {
  cg_shape shape = *cg_in(call, 0);
  bool keep_dims = cg_int_attr(call, "keep_dims");
  if (cg_in(call, 1)->rank > 1)
    return cg_invalid(call, "the axes must be a scalar or a list, but have shape %s",
                      CG_SHAPE_TEXT(cg_in(call, 1)));
  if (!cg_known(call, 1) || shape.rank == CG_ANY) {
    *cg_out(call, 0) = cg_shape_of_rank(keep_dims ? shape.rank : CG_ANY);
    return true;
  }
  unsigned mask;
  if (!cg_axis_mask(call, 1, cg_in(call, 0)->rank, &mask)) return false;
  for (int axis = shape.rank - 1; axis >= 0; axis--) {
    if (mask >> axis & 1) shape.dims[axis] = 1;
    if (mask >> axis & 1 && !keep_dims) cg_shape_remove(&shape, axis);
  }
  *cg_out(call, 0) = shape;
  return true;
}

static bool reduce(const cg_call *call, const cg_tensor *x, cg_tensor *out) {
  if (cg_tensor_count(x) == cg_tensor_count(out)) { // a sum that starts from 0 would lose the sign of -0
    cg_tensor_overwrite(out, 0, x);
    return true;
  }
  unsigned mask;
  return cg_axis_mask(call, 1, cg_in(call, 0)->rank, &mask) &&
         cg_reduce((cg_reduction)call->node->op->variant, x, mask, out, call->error);
}

static bool run_reduction(cg_call *call) { return reduce(call, call->inputs[0], &call->outputs[0]); }

// `x` is float32, float64 or int64. The mean of no integers is 0.
static bool mean(const cg_call *call, const cg_tensor *x, cg_tensor *out) {
  if (!reduce(call, x, out)) return false;
  int64_t terms = cg_tensor_count(x) / cg_max(cg_tensor_count(out), 1), storage;
  cg_tensor divisor = {.dtype = x->dtype, .data = &storage};
  cg_tensor_set_int(&divisor, 0, terms);
  if (terms > 0 || cg_is_floating(x->dtype)) cg_binary(CG_Div, out, &divisor, out);
  return true;
}

// Narrow integers are summed as int64, so that a mean that fits is right.
static bool run_mean(cg_call *call) {
  cg_tensor *x = call->inputs[0], *out = &call->outputs[0];
  if (cg_is_floating(x->dtype) || x->dtype == CG_INT64) return mean(call, x, out);
  cg_tensor wide = {0}, wide_out = {0};
  bool succeeded = cg_tensor_new(&wide, CG_INT64, x->shape, call->error) &&
                   cg_tensor_new(&wide_out, CG_INT64, out->shape, call->error);
  if (succeeded) cg_cast(x, &wide);
  succeeded = succeeded && mean(call, &wide, &wide_out);
  if (succeeded) cg_cast(&wide_out, out);
  cg_tensor_release(&wide);
  cg_tensor_release(&wide_out);
  return succeeded;
}

static bool infer_arg_extreme(cg_call *call) {
  cg_shape shape = *cg_in(call, 0);
  int axis;
  if (!cg_with_rank_at_least(call, 0, 1) || !cg_axis_from_input(call, 1, shape.rank, &axis)) return false;
  if (axis == CG_ANY) {
    *cg_out(call, 0) = cg_shape_of_rank(shape.rank == CG_ANY ? CG_ANY : shape.rank - 1);
    return true;
  }
  if (shape.dims[axis] == 0)
    return cg_invalid(call, "Reduction axis %d is empty in shape %s", axis, CG_SHAPE_TEXT(&shape));
  cg_shape_remove(&shape, axis);
  *cg_out(call, 0) = shape;
  return true;
}

static bool run_arg_extreme(cg_call *call) {
  int axis;
  if (!cg_axis_from_input(call, 1, cg_in(call, 0)->rank, &axis)) return false;
  cg_arg_extreme(call->inputs[0], axis, call->node->op->variant == CG_REDUCE_Max, &call->outputs[0]);
  return true;
}

#define REDUCTION(name, type, attrs, run, reduction)                                                     \
  {                                                                                                      \
    name, "input:" type " reduction_indices:Tidx", type, "keep_dims:bool=false Tidx:index=int32 " attrs, \
        infer_reduction, run, CG_OP_MAY_FORWARD, reduction                                               \
  }
#define ARG_EXTREME(name, reduction)                                                                   \
  {                                                                                                    \
    name, "input:T dimension:Tidx", "output_type", "T:plain Tidx:index=int32 output_type:index=int64", \
        infer_arg_extreme, run_arg_extreme, 0, reduction                                               \
  }

static cg_op ops[] = {
    REDUCTION("Sum", "T", "T:numeric", run_reduction, CG_REDUCE_Sum),
    REDUCTION("Mean", "T", "T:numeric", run_mean, CG_REDUCE_Sum),
    REDUCTION("Prod", "T", "T:numeric", run_reduction, CG_REDUCE_Prod),
    REDUCTION("Max", "T", "T:numeric", run_reduction, CG_REDUCE_Max),
    REDUCTION("Min", "T", "T:numeric", run_reduction, CG_REDUCE_Min),
    REDUCTION("All", "bool", "", run_reduction, CG_REDUCE_All),
    REDUCTION("Any", "bool", "", run_reduction, CG_REDUCE_Any),
    ARG_EXTREME("ArgMax", CG_REDUCE_Max),
    ARG_EXTREME("ArgMin", CG_REDUCE_Min),
};
CG_OP_FAMILY(reduction, ops);
