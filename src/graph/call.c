#include "graph/call.h"

static bool drop_outputs(cg_call *call) {
  for (int k = 0; k < call->node->output_count; k++) cg_tensor_release(&call->outputs[k]);
  return false;
}

bool cg_call_infer(cg_call *call) {
  for (int k = 0; k < call->node->output_count; k++) call->outputs[k].shape = CG_ANY_SHAPE;
  if (!call->node->op->infer(call)) return drop_outputs(call);
  for (int k = 0; k < call->node->output_count; k++) {
    if (cg_shape_is_within_limit(&call->outputs[k].shape)) continue;
    cg_error_set(call->error, CG_INVALID_ARGUMENT, "a tensor of shape %s would have more than 2^48 elements",
                 CG_SHAPE_TEXT(&call->outputs[k].shape));
    return drop_outputs(call);
  }
  return true;
}

static bool reuse_dead_input(cg_call *call) {
  cg_tensor *out = &call->outputs[0];
  for (int k = 0; k < 2 && k < call->node->input_count; k++) {
    const cg_tensor *input = call->inputs[k];
    if (!cg_call_owns(call, k) || input->dtype != out->dtype || input->dtype == CG_STRING ||
        cg_is_handle(input->dtype) || cg_tensor_count(input) != cg_tensor_count(out))
      continue;
    out->buffer = cg_buffer_retain(input->buffer);
    out->data = input->data;
    return true;
  }
  return false;
}

static bool allocate_outputs(cg_call *call) {
  const cg_node *node = call->node;
  bool first_is_placed = node->variable || (node->op->flags & CG_OP_IN_PLACE && reuse_dead_input(call));
  for (int k = first_is_placed; k < node->output_count; k++)
    if (!cg_is_handle(call->outputs[k].dtype) && !cg_tensor_allocate(&call->outputs[k], call->error))
      return false;
  return true;
}

// Values that were read from a variable share its buffer, so a write copies first if one is still in use.
static bool unshare_variables(cg_call *call) {
  if (call->node->op->flags & CG_OP_TAKES_UNINITIALIZED) return true;
  for (int k = 0; k < call->node->input_count; k++) {
    if (!call->node->by_ref[k]) continue;
    if (!call->inputs[k]->data)
      return cg_fail(call->error, CG_FAILED_PRECONDITION, "Attempting to use uninitialized value %s",
                     call->node->inputs[k].node->variable->name);
    if (!cg_tensor_make_unique(call->inputs[k], call->error)) return false;
  }
  return true;
}

bool cg_call_run(cg_call *call) {
  const cg_node *node = call->node;
  unsigned flags = node->op->flags;
  if (node->by_ref && !unshare_variables(call)) return false;
  if (!(flags & CG_OP_ALLOCATES) && !allocate_outputs(call)) return drop_outputs(call);
  bool succeeded = node->op->run(call);
  if ((flags & (CG_OP_MOVES | CG_OP_ALLOCATES)) == CG_OP_MOVES)
    for (int k = 0; k < node->output_count; k++) cg_tensor_retain_strings(&call->outputs[k]);
  if (!succeeded) return drop_outputs(call);
  if (node->variable) call->outputs[0] = cg_tensor_share(call->inputs[0]);
  return true;
}

static bool is_small(const cg_tensor *tensor, int64_t most_elements) {
  return cg_shape_is_known(&tensor->shape) && cg_tensor_count(tensor) <= most_elements;
}

// Whether an input supplies the elements that are moved, rather than say where they go.
static bool supplies_elements(const cg_node *node, int input) {
  const cg_signature *signature = node->op->signature;
  return signature->inputs[0].type_attr == signature->outputs[0].type_attr &&
         cg_node_input_name(node, input) == signature->inputs[0].name;
}

// Runs an op that only moves elements on lists of sizes that are partly unknown, so that a shape built from
// cg.shape(x) keeps its known sizes. Returns whether the unknown ones were all left behind.
static bool fold_partially(cg_call *call) {
  enum { MOST_INPUTS = CG_MAX_RANK + 1 };
  const cg_node *node = call->node;
  if (!(node->op->flags & CG_OP_MOVES) || node->input_count > MOST_INPUTS ||
      !cg_is_index(call->outputs[0].dtype))
    return false;
  cg_tensor copies[MOST_INPUTS] = {0}, *inputs[MOST_INPUTS];
  bool usable = true;
  for (int k = 0; k < node->input_count && usable; k++) {
    const cg_tensor *given = inputs[k] = call->inputs[k];
    if (given->data && !given->partial) continue;
    usable = supplies_elements(node, k) && is_small(given, CG_MAX_RANK);
    if (!usable || given->data) continue;
    usable = cg_tensor_new(&copies[k], given->dtype, given->shape, call->error);
    for (int64_t at = 0; usable && at < cg_tensor_count(given); at++)
      cg_tensor_set_int(&copies[k], at, CG_ANY);
    inputs[k] = &copies[k];
  }
  cg_call partial = {.node = node, .inputs = inputs, .outputs = call->outputs, .error = call->error};
  bool ran = usable && cg_call_run(&partial), known = ran;
  for (int k = 0; k < node->input_count; k++) cg_tensor_release(&copies[k]);
  for (int k = 0; ran && k < node->output_count; k++) {
    cg_tensor *out = &call->outputs[k];
    out->partial = false;
    for (int64_t at = 0; at < cg_tensor_count(out); at++)
      out->partial |= cg_tensor_get_int(out, at) == CG_ANY;
    known &= !out->partial;
  }
  return known;
}

bool cg_call_fold(cg_call *call, int64_t most_elements) {
  const cg_node *node = call->node;
  if (node->output_count == 0 || node->op->flags & CG_OP_STATEFUL) return false;
  if (call->outputs[0].data || !node->op->run) return call->outputs[0].data && !call->outputs[0].partial;
  for (int k = 0; k < node->output_count; k++)
    if (!is_small(&call->outputs[k], most_elements) || cg_is_handle(call->outputs[k].dtype)) return false;
  bool inputs_known = true;
  for (int k = 0; k < node->input_count; k++) {
    if (!is_small(call->inputs[k], most_elements)) return false;
    inputs_known &= call->inputs[k]->data && !call->inputs[k]->partial;
  }
  return inputs_known ? cg_call_run(call) : !call->lacked_value && fold_partially(call);
}
