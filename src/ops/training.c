// The ops that apply an optimizer's update rule. Their inputs are the variable, its slots, and in any order
// the gradient and some scalars.
#include "base/parallel.h"
#include "kernels/update.h"
#include "ops/support/infer.h"

#include <string.h>

static bool is_gradient(const cg_call *call, int input) {
  return strcmp(cg_in_name(call, input), "grad") == 0;
}

static bool infer_apply(cg_call *call) {
  *cg_out(call, 0) = *cg_in(call, 0);
  for (int k = 1; k < call->node->input_count; k++) {
    bool like_variable = cg_node_writes(call->node, k) || is_gradient(call, k);
    if (!(like_variable ? cg_same_shape(call, 0, k, NULL) : cg_with_rank(call, k, 0, NULL))) return false;
  }
  return true;
}

static cg_update_rule rule_of(const cg_call *call) {
  cg_update_rule rule = (cg_update_rule)call->node->op->variant;
  return rule == CG_RULE_Momentum && cg_int_attr(call, "use_nesterov") ? CG_RULE_Nesterov : rule;
}

static bool run_apply(cg_call *call) {
  cg_update update = {.variable = call->inputs[0]->data};
  for (int k = 1, scalars = 0; k < call->node->input_count; k++) {
    if (cg_node_writes(call->node, k))
      update.slots[k - 1] = call->inputs[k]->data;
    else if (is_gradient(call, k))
      update.gradient = call->inputs[k]->data;
    else
      update.scalars[scalars++] = cg_tensor_get_double(call->inputs[k], 0);
  }
  const cg_tensor *variable = call->inputs[0];
  cg_parallel_for(cg_tensor_count(variable), cg_grain(2),
                  cg_update_kernels()->loops[rule_of(call)][variable->dtype], &update);
  return true;
}

#define APPLY(rule, inputs, attrs)                                                                  \
  {                                                                                                 \
    "Apply" #rule, "var:&T " inputs, "&T", "T:floating use_locking:bool=false " attrs, infer_apply, \
        run_apply, 0, CG_RULE_##rule                                                                \
  }

static cg_op ops[] = {
    APPLY(GradientDescent, "alpha:T grad:T", ""),
    APPLY(Adam, "m:&T v:&T beta1_power:T beta2_power:T lr:T beta1:T beta2:T epsilon:T grad:T", ""),
};
CG_OP_FAMILY(training, ops);
