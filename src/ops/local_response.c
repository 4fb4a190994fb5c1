// Local response normalization and its gradient.
#include "kernels/local_response.h"
#include "ops/support/window.h"

static bool is_gradient(const cg_call *call) { return call->node->input_count > 1; }

static bool infer_local_response(cg_call *call) {
  int64_t radius = cg_int_attr(call, "depth_radius");
  if (radius < 0) return cg_invalid(call, "'depth_radius' must not be negative, but is %" PRId64, radius);
  if (!cg_images_input(call, 0, cg_out(call, 0))) return false;
  for (int input = 1; input < call->node->input_count; input++)
    if (!cg_check_input_shape(call, input, "the shape of the gradient", cg_out(call, 0))) return false;
  return true;
}

static bool run_local_response(cg_call *call) {
  cg_local_response job = {
      cg_int_attr(call, "depth_radius"), cg_float_attr(call, "bias"), cg_float_attr(call, "alpha"),
      cg_float_attr(call, "beta"),       .x = call->inputs[0],        .out = &call->outputs[0]};
  if (is_gradient(call)) {
    job.dy = call->inputs[0];
    job.x = call->inputs[1];
    job.y = call->inputs[2];
  }
  return cg_local_response_apply(&job, call->error);
}

#define ATTRS "T:floating=float32 depth_radius:int=5 bias:float=1 alpha:float=1 beta:float=0.5"

static cg_op ops[] = {
    {"LRN", "input:T", "T", ATTRS, infer_local_response, run_local_response, CG_OP_IN_PLACE},
    {"LRNGrad", "input_grads:T input_image:T output_image:T", "T", ATTRS, infer_local_response,
     run_local_response, CG_OP_IN_PLACE},
};
CG_OP_FAMILY(local_response, ops);
