// Small ops of neural networks that are made of the element-wise and reduction kernels.
#include "kernels/elementwise.h"
#include "kernels/reduce.h"
#include "ops/support/infer.h"
#include "ops/support/rows.h"

static bool infer_bias_add(cg_call *call) {
  cg_shape bias, *out = cg_out(call, 0);
  *out = *cg_in(call, 0);
  if (!cg_with_rank_at_least(call, 0, 2) || !cg_with_rank(call, 1, 1, &bias)) return false;
  return out->rank == CG_ANY || cg_dim_merge(&out->dims[out->rank - 1], bias.dims[0]) ||
         cg_invalid(call, "the bias needs one value for each of the last axis of shape %s, but has shape %s",
                    CG_SHAPE_TEXT(out), CG_SHAPE_TEXT(&bias));
}

static bool run_bias_add(cg_call *call) {
  cg_binary(CG_Add, call->inputs[0], call->inputs[1], &call->outputs[0]);
  return true;
}

static bool infer_bias_add_grad(cg_call *call) {
  const cg_shape *grad = cg_in(call, 0);
  if (!cg_with_rank_at_least(call, 0, 2)) return false;
  *cg_out(call, 0) = cg_vector_shape(cg_dim(grad, grad->rank - 1));
  return true;
}

static bool run_bias_add_grad(cg_call *call) {
  unsigned all_but_last = (1U << (cg_in(call, 0)->rank - 1)) - 1;
  return cg_reduce(CG_REDUCE_Sum, call->inputs[0], all_but_last, &call->outputs[0], call->error);
}

static bool run_l2_loss(cg_call *call) {
  cg_tensor squares, *out = &call->outputs[0];
  if (!cg_tensor_new(&squares, out->dtype, *cg_in(call, 0), call->error)) return false;
  cg_unary(CG_Square, call->inputs[0], &squares);
  bool summed = cg_reduce(CG_REDUCE_Sum, &squares, (1U << squares.shape.rank) - 1, out, call->error);
  if (summed) cg_tensor_set_double(out, 0, cg_tensor_get_double(out, 0) / 2);
  cg_tensor_release(&squares);
  return summed;
}

static cg_op ops[] = {
    {"BiasAdd", "value:T bias:T", "T", "T:numeric", infer_bias_add, run_bias_add, CG_OP_IN_PLACE,
     .by_rows = &cg_rows_like_output},
    {"BiasAddGrad", "out_backprop:T", "T", "T:numeric", infer_bias_add_grad, run_bias_add_grad},
    {"L2Loss", "t:T", "T", "T:floating", cg_infer_scalar, run_l2_loss},
};
CG_OP_FAMILY(nn, ops);
