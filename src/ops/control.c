// Conditionals.
#include "graph/function.h"
#include "ops/support/infer.h"

static const cg_function *branch(const cg_call *call, bool taken) {
  return cg_node_attr(call->node, taken ? "then_branch" : "else_branch")->function;
}

// What holds for a tensor that has one of two shapes.
static cg_shape either_shape(const cg_shape *a, const cg_shape *b) {
  if (a->rank != b->rank) return CG_ANY_SHAPE;
  cg_shape shape = *a;
  for (int axis = 0; axis < shape.rank; axis++)
    if (a->dims[axis] != b->dims[axis]) shape.dims[axis] = CG_ANY;
  return shape;
}

static bool infer_if(cg_call *call) {
  const cg_function *yes = branch(call, true), *no = branch(call, false);
  if (!cg_with_rank(call, 0, 0, NULL)) return false;
  int inputs = call->node->input_count - 1, outputs = call->node->output_count;
  if (yes->parameter_count != inputs || no->parameter_count != inputs || yes->result_count != outputs ||
      no->result_count != outputs)
    return cg_invalid(call, "both branches must take %d tensors and give %d", inputs, outputs);
  for (int k = 0; k < outputs; k++) {
    const cg_tensor *a = cg_function_result(yes, k), *b = cg_function_result(no, k);
    if (a->dtype != call->outputs[k].dtype || b->dtype != a->dtype)
      return cg_fail(call->error, CG_TYPE_ERROR,
                     "the branches must give the same types, but result %d is %s in one and %s in the other",
                     k + 1, cg_dtype_name(a->dtype), cg_dtype_name(b->dtype));
    *cg_out(call, k) = either_shape(&a->shape, &b->shape);
  }
  call->lacked_value = true; // a script may have claimed these shapes with set_shape, so each run checks them
  return true;
}

static bool run_if(cg_call *call) {
  bool taken = cg_tensor_get_int(call->inputs[0], 0);
  const cg_function *function = branch(call, taken);
  cg_buffer *wanted = cg_buffer_new((size_t)function->result_count);
  if (!wanted) return cg_fail_memory(call->error);
  for (int k = 0; k < function->result_count; k++)
    ((bool *)wanted->data)[k] = k < function->required_count || call->used[k];
  cg_invocation invocation = {.function = function,
                              .instance = &call->state->functions[taken],
                              .arguments = call->inputs + 1,
                              .given = call->dying + 1,
                              .wanted = (bool *)wanted->data,
                              .results = call->outputs};
  bool succeeded = call->runtime->invoke(call->runtime, &invocation);
  cg_buffer_release(wanted);
  return succeeded;
}

static cg_op ops[] = {
    {"If", "cond:Tcond input:Tin", "Tout",
     "Tcond:logical Tin:types/all Tout:types/all then_branch:function else_branch:function", infer_if, run_if,
     CG_OP_STATEFUL | CG_OP_ALLOCATES | CG_OP_TAKES_UNINITIALIZED},
};
CG_OP_FAMILY(control, ops);
