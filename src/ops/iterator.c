// Iterators over datasets. A Session has one for each node that makes one.
#include "input/iterator.h"
#include "ops/support/infer.h"

static bool run_iterator(cg_call *call) {
  cg_tensor *handle = &call->state->value;
  if (!handle->data && !cg_iterator_new(handle, call->node, call->error)) return false;
  call->outputs[0] = cg_tensor_share(handle);
  return true;
}

static bool run_one_shot_iterator(cg_call *call) {
  if (!run_iterator(call)) return false;
  cg_iterator *iterator = call->outputs[0].data;
  if (iterator->cursor) return true;
  cg_tensor dataset;
  cg_invocation invocation = {.function = cg_node_attr(call->node, "dataset_factory")->function,
                              .instance = &call->state->functions[0],
                              .results = &dataset};
  if (!call->runtime->invoke(call->runtime, &invocation)) return false;
  bool succeeded = cg_iterator_start(iterator, &dataset, call->runtime, call->error);
  cg_tensor_release(&dataset);
  return succeeded;
}

static bool run_make_iterator(cg_call *call) {
  cg_iterator *iterator = cg_iterator_of(call->inputs[1], call->error);
  return iterator && cg_iterator_restart(iterator, call->inputs[0], call->runtime, call->error);
}

static bool run_to_string(cg_call *call) {
  cg_string *name = cg_iterator_name(call->inputs[0], call->error);
  cg_tensor_strings(&call->outputs[0])[0] = cg_string_retain(name);
  return name != NULL;
}

static bool run_from_string(cg_call *call) {
  return cg_iterator_named(cg_tensor_strings(call->inputs[0])[0], &call->outputs[0], call->error);
}

static bool infer_get_next(cg_call *call) {
  const cg_attr *shapes = cg_node_attr(call->node, "output_shapes");
  int64_t at = 0;
  for (int k = 0; k < call->node->output_count; k++)
    if (!cg_attr_next_shape(shapes, &at, cg_out(call, k)))
      return cg_invalid(call, "'output_shapes' needs a shape for each type");
  call->lacked_value = true; // a script may have claimed more with set_shape, so each run checks the shapes
  return true;
}

static bool run_get_next(cg_call *call) {
  const cg_node *node = call->node;
  cg_iterator *iterator = cg_iterator_of(call->inputs[0], call->error);
  if (!iterator || !cg_iterator_next(iterator, call->outputs, node->output_count, call->runtime, call->error))
    return false;
  for (int k = 0; k < node->output_count; k++) {
    const cg_tensor *got = &call->outputs[k], *declared = &node->outputs[k];
    if (got->dtype == declared->dtype && cg_shape_compatible(&got->shape, &declared->shape)) continue;
    cg_error_set(call->error, CG_INVALID_ARGUMENT,
                 "component %d of the element is %s of shape %s, where %s of shape %s was expected", k + 1,
                 cg_dtype_name(got->dtype), CG_SHAPE_TEXT(&got->shape), cg_dtype_name(declared->dtype),
                 CG_SHAPE_TEXT(&declared->shape));
    for (int other = 0; other < node->output_count; other++)
      call->outputs[other].dtype = node->outputs[other].dtype;
    return false;
  }
  return true;
}

#define ELEMENTS "output_types:types/all output_shapes:shapes "
enum { FLAGS = CG_OP_STATEFUL | CG_OP_ALLOCATES };

static cg_op ops[] = {
    {"IteratorV2", "", "handle:resource", ELEMENTS "shared_name:string container:string", cg_infer_scalar,
     run_iterator, FLAGS},
    {"OneShotIterator", "", "handle:resource", ELEMENTS "dataset_factory:function", cg_infer_scalar,
     run_one_shot_iterator, FLAGS},
    {"MakeIterator", "dataset:variant iterator:resource", "", "", cg_infer_nothing, run_make_iterator, FLAGS},
    {"IteratorToStringHandle", "resource_handle:resource", "string_handle:string", "", cg_infer_all_scalars,
     run_to_string, CG_OP_STATEFUL},
    {"IteratorFromStringHandleV2", "string_handle:string", "resource_handle:resource",
     "output_types:types/all= output_shapes:shapes=", cg_infer_all_scalars, run_from_string, FLAGS},
    {"IteratorGetNext", "iterator:resource", "components:output_types", ELEMENTS, infer_get_next,
     run_get_next, FLAGS},
};
CG_OP_FAMILY(iterator, ops);
