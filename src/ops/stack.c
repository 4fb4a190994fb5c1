// The stacks on which a loop of TensorFlow 1 leaves values for its gradient. Only imported graphs have them.
#include "ops/support/lists.h"

static void destroy_stack(void *list) { cg_tensor_release(list); }

static const cg_object_class stack_class = {"a stack", destroy_stack};

static cg_list *items_of(const cg_call *call) {
  const cg_tensor *list = cg_handle_object(call->inputs[0], &stack_class, call->error);
  return list ? cg_list_of(list, call->outputs[0].dtype, call->error) : NULL;
}

// The size is a hint for compilers.
static bool run_new(cg_call *call) {
  cg_tensor *list = cg_handle_new(&call->outputs[0], CG_RESOURCE, &stack_class, sizeof *list, call->error);
  return list && cg_list_new(list, (cg_dtype)cg_int_attr(call, "elem_type"), CG_ANY_SHAPE, 0, call->error);
}

static bool infer_push(cg_call *call) {
  *cg_out(call, 0) = *cg_in(call, 1);
  return true;
}

static bool run_push(cg_call *call) {
  const cg_tensor *item = call->inputs[1];
  if (item->buffer->object_class == &stack_class) return cg_invalid(call, "a stack cannot hold a stack");
  cg_list *list = items_of(call);
  if (!list || !cg_list_resize(list, list->count + 1, call->error)) return false;
  call->outputs[0] = cg_tensor_share(item);
  return cg_list_set(list, list->count - 1, item, call->error);
}

static bool run_pop(cg_call *call) {
  cg_list *list = items_of(call);
  if (!list) return false;
  if (list->count == 0 || !list->items[list->count - 1].data) return cg_invalid(call, "the stack is empty");
  call->outputs[0] = cg_tensor_share(&list->items[list->count - 1]);
  return cg_list_resize(list, list->count - 1, call->error);
}

enum { FLAGS = CG_OP_STATEFUL | CG_OP_ALLOCATES };

static cg_op ops[] = {
    {"StackV2", "max_size:int32", "handle:resource", "elem_type:all", cg_infer_scalar, run_new, FLAGS},
    {"StackPushV2", "handle:resource elem:T", "T", "T:all", infer_push, run_push, FLAGS},
    {"StackPopV2", "handle:resource", "elem:elem_type", "elem_type:all", cg_infer_nothing, run_pop, FLAGS},
};
CG_OP_FAMILY(stack, ops);
