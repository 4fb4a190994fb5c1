// Variables and the ops that assign to them. A run has one thread of control, so `use_locking` always holds.
#include "kernels/elementwise.h"
#include "ops/support/infer.h"

static bool infer_update(cg_call *call) {
  *cg_out(call, 0) = *cg_in(call, 0);
  return cg_shape_merge(cg_out(call, 0), cg_in(call, 1)) ||
         cg_invalid(call, "%s requires shapes of both tensors to match. lhs shape= %s rhs shape= %s",
                    call->node->op->name, CG_SHAPE_TEXT(cg_in(call, 0)), CG_SHAPE_TEXT(cg_in(call, 1)));
}

static bool infer_assign(cg_call *call) {
  if (cg_int_attr(call, "validate_shape")) return infer_update(call);
  *cg_out(call, 0) = *cg_in(call, 1);
  return true;
}

// A value that others hold is copied: it may be a fed Array, which its owner can still write to.
static bool run_assign(cg_call *call) {
  cg_tensor value;
  if (cg_call_owns(call, 1))
    value = cg_tensor_share(call->inputs[1]);
  else if (!cg_tensor_clone(&value, call->inputs[1], call->error))
    return false;
  cg_tensor_release(call->inputs[0]);
  *call->inputs[0] = value;
  return true;
}

static bool run_update(cg_call *call) {
  cg_binary((cg_binary_function)call->node->op->variant, call->inputs[0], call->inputs[1], call->inputs[0]);
  return true;
}

static bool run_is_initialized(cg_call *call) {
  cg_tensor_set_int(&call->outputs[0], 0, call->inputs[0]->data != NULL);
  return true;
}

static bool run_count_up_to(cg_call *call) {
  int64_t count = cg_tensor_get_int(call->inputs[0], 0), limit = cg_int_attr(call, "limit");
  if (count >= limit) return cg_fail(call->error, CG_OUT_OF_RANGE, "Reached limit of %" PRId64, limit);
  cg_tensor_set_int(&call->outputs[0], 0, count);
  cg_tensor_set_int(call->inputs[0], 0, count + 1);
  return true;
}

static cg_op ops[] = {
    {"IsVariableInitialized", "ref:&dtype", "is_initialized:bool", "dtype:any", cg_infer_scalar,
     run_is_initialized, CG_OP_TAKES_UNINITIALIZED},
    {"VariableV2", "", "ref:&dtype", "shape:shape dtype:any", cg_infer_declared, NULL,
     CG_OP_VARIABLE | CG_OP_STATEFUL},
    {"Assign", "ref:&T value:T", "output_ref:&T", "T:any validate_shape:bool=true use_locking:bool=true",
     infer_assign, run_assign, CG_OP_TAKES_UNINITIALIZED},
    {"AssignAdd", "ref:&T value:T", "output_ref:&T", "T:numeric use_locking:bool=false", infer_update,
     run_update, 0, CG_Add},
    {"AssignSub", "ref:&T value:T", "output_ref:&T", "T:numeric use_locking:bool=false", infer_update,
     run_update, 0, CG_Sub},
    {"CountUpTo", "ref:&T", "T", "limit:int T:index", cg_infer_all_scalars, run_count_up_to},
};
CG_OP_FAMILY(variable, ops);
