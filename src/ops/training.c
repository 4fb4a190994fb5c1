// The ops that apply an optimizer's update rule. Their inputs are the variable, its slots, and in any order
// the gradient and some scalars. The sparse ones also take `indices`, and touch only those rows.
#include "base/parallel.h"
#include "kernels/update.h"
#include "ops/support/indices.h"

#include <string.h>

// CG_ANY if the op has no such input.
static int input_named(const cg_call *call, const char *name) {
  const cg_signature *signature = call->node->op->signature;
  for (int k = signature->input_count - 1; k >= 0; k--)
    if (signature->inputs[k].name[0] == name[0] && strcmp(signature->inputs[k].name, name) == 0) return k;
  return CG_ANY;
}

static bool infer_apply(cg_call *call) {
  int gradient = input_named(call, "grad"), indices = input_named(call, "indices");
  for (int k = 1; k < call->node->input_count; k++) {
    bool like_variable = cg_node_writes(call->node, k) || (k == gradient && indices == CG_ANY);
    if (like_variable ? !cg_same_shape(call, 0, k, NULL)
                      : k != gradient && !cg_with_rank(call, k, k == indices, NULL))
      return false;
  }
  return cg_infer_like_input(call) && (indices == CG_ANY || (cg_with_rank_at_least(call, 0, 1) &&
                                                             cg_check_rows(call, 0, indices, gradient)));
}

static cg_range_task *loop_of(const cg_call *call) {
  cg_update_rule rule = (cg_update_rule)call->node->op->variant;
  if (rule == CG_RULE_Momentum && cg_int_attr(call, "use_nesterov")) rule = CG_RULE_Nesterov;
  return cg_update_kernels()->loops[rule][call->inputs[0]->dtype];
}

static cg_update update_of(const cg_call *call, int indices) {
  int gradient = input_named(call, "grad");
  cg_update update = {.variable = call->inputs[0]->data, .gradient = call->inputs[gradient]->data};
  for (int k = 1, scalars = 0; k < call->node->input_count; k++) {
    if (cg_node_writes(call->node, k))
      update.slots[k - 1] = call->inputs[k]->data;
    else if (k != gradient && k != indices)
      update.scalars[scalars++] = cg_tensor_get_double(call->inputs[k], 0);
  }
  return update;
}

static bool run_dense(cg_call *call) {
  cg_update update = update_of(call, CG_ANY);
  cg_parallel_for(cg_tensor_count(call->inputs[0]), cg_grain(2), loop_of(call), &update);
  return true;
}

static bool run_sparse(cg_call *call) {
  const cg_shape *shape = cg_in(call, 0);
  int indices = input_named(call, "indices");
  if (!cg_check_indices(call, indices, shape->dims[0])) return false;
  const cg_update whole = update_of(call, indices);
  cg_range_task *loop = loop_of(call);
  int64_t size = cg_shape_span(shape, 1, shape->rank),
          row_bytes = size * (int64_t)cg_dtype_size(call->inputs[0]->dtype);
  for (int64_t at = 0; at < cg_in(call, indices)->dims[0]; at++) {
    cg_update row = whole;
    int64_t offset = cg_tensor_get_int(call->inputs[indices], at) * row_bytes;
    row.variable = (char *)whole.variable + offset;
    for (int k = 0; k < CG_MOST_SLOTS && whole.slots[k]; k++) row.slots[k] = (char *)whole.slots[k] + offset;
    row.gradient = (const char *)whole.gradient + at * row_bytes;
    loop(&row, 0, size);
  }
  return true;
}

#define APPLY(name, rule, inputs, attrs, run)                                                          \
  {                                                                                                    \
    name, "var:&T " inputs, "out:&T", "T:floating use_locking:bool=false " attrs, infer_apply, run, 0, \
        CG_RULE_##rule                                                                                 \
  }
#define DENSE(rule, inputs, attrs) APPLY("Apply" #rule, rule, inputs, attrs, run_dense)
#define DENSE_AND_SPARSE(rule, before, after, attrs)                                                      \
  DENSE(rule, before " grad:T " after, attrs),                                                            \
      APPLY("SparseApply" #rule, rule, before " grad:T indices:Tindices " after, attrs " Tindices:index", \
            run_sparse)

static cg_op ops[] = {
    DENSE(GradientDescent, "alpha:T grad:T", ""),
    DENSE(Adam, "m:&T v:&T beta1_power:T beta2_power:T lr:T beta1:T beta2:T epsilon:T grad:T", ""),
    DENSE_AND_SPARSE(Momentum, "accum:&T lr:T", "momentum:T", "use_nesterov:bool=false"),
    DENSE_AND_SPARSE(Adagrad, "accum:&T lr:T", "", ""),
    DENSE_AND_SPARSE(Adadelta, "accum:&T accum_update:&T lr:T rho:T epsilon:T", "", ""),
    DENSE_AND_SPARSE(Ftrl, "accum:&T linear:&T", "lr:T l1:T l2:T lr_power:T", ""),
    DENSE_AND_SPARSE(FtrlV2, "accum:&T linear:&T", "lr:T l1:T l2:T l2_shrinkage:T lr_power:T", ""),
    DENSE_AND_SPARSE(RMSProp, "ms:&T mom:&T lr:T rho:T momentum:T epsilon:T", "", ""),
    DENSE_AND_SPARSE(CenteredRMSProp, "mg:&T ms:&T mom:&T lr:T rho:T momentum:T epsilon:T", "", ""),
};
CG_OP_FAMILY(training, ops);
