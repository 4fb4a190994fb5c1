// Matches a node's inputs and attributes against its op's signature.
#include "graph/node.h"

#include "graph/function.h"

#include <stdio.h>
#include <string.h>

static bool is_type_list(const cg_signature *signature, const cg_argument *argument) {
  return argument->type_attr != CG_NO_ATTR && signature->attrs[argument->type_attr].kind == CG_ATTR_TYPES;
}

// How many tensors an argument stands for; CG_ANY if the attribute that says so is not set yet.
static int64_t argument_length(const cg_node *node, const cg_argument *argument) {
  if (is_type_list(node->op->signature, argument)) {
    const cg_attr *types = &node->attrs[argument->type_attr];
    return types->is_set ? cg_tensor_count(types->values) : CG_ANY;
  }
  if (argument->count_attr == CG_NO_ATTR) return 1;
  return node->attrs[argument->count_attr].is_set ? node->attrs[argument->count_attr].integer : CG_ANY;
}

static cg_dtype argument_dtype(const cg_node *node, const cg_argument *argument, int64_t position) {
  if (argument->type_attr == CG_NO_ATTR) return argument->dtype;
  const cg_attr *attr = &node->attrs[argument->type_attr];
  return (cg_dtype)(attr->values ? cg_tensor_get_int(attr->values, position) : attr->integer);
}

const char *cg_node_input_name(const cg_node *node, int input) {
  const cg_argument *argument = node->op->signature->inputs;
  for (int64_t end = argument_length(node, argument); end <= input; end += argument_length(node, argument))
    argument++;
  return argument->name;
}

const char *cg_node_output_name(const cg_node *node, int *output) {
  const cg_argument *argument = node->op->signature->outputs;
  for (; *output >= argument_length(node, argument); argument++)
    *output -= (int)argument_length(node, argument);
  return argument->name;
}

bool cg_node_has_function(const cg_node *node) {
  for (int k = 0; k < node->op->signature->attr_count; k++)
    if (node->attrs[k].function) return true;
  return false;
}

static bool own_attr_values(cg_node *node, cg_arena *arena, cg_error *error) {
  bool enough_memory = true;
  for (int k = 0; k < node->op->signature->attr_count; k++) {
    cg_function_retain(node->attrs[k].function);
    const cg_tensor *given = node->attrs[k].values;
    if (!given) continue;
    node->attrs[k].values = CG_NEW(arena, cg_tensor, 1);
    if (node->attrs[k].values) *node->attrs[k].values = cg_tensor_share(given);
    enough_memory &= node->attrs[k].values != NULL;
  }
  return enough_memory || cg_fail_memory(error);
}

// The lists whose length is not given share the inputs that the other arguments leave over.
static bool open_list_length(const cg_node *node, int64_t *length, cg_error *error) {
  const cg_signature *signature = node->op->signature;
  int64_t left = node->input_count, open_lists = 0;
  for (int k = 0; k < signature->input_count; k++) {
    int64_t known = argument_length(node, &signature->inputs[k]);
    if (known < CG_ANY)
      return cg_fail(error, CG_VALUE_ERROR, "the number of '%s' is negative", signature->inputs[k].name);
    open_lists += known == CG_ANY;
    left -= cg_min(cg_max(known, 0), INT32_MAX);
  }
  *length = open_lists > 0 ? left / open_lists : 0;
  if (left < 0 || *length * open_lists != left)
    return cg_fail(error, CG_VALUE_ERROR, "%d inputs do not fit (%s)", node->input_count,
                   node->op->inputs ? node->op->inputs : "");
  return true;
}

static bool infer_type_list(cg_attr *attr, cg_tensor *const *inputs, int64_t length, cg_arena *arena,
                            cg_error *error) {
  attr->values = CG_NEW(arena, cg_tensor, 1);
  if (!attr->values) return cg_fail_memory(error);
  if (!cg_tensor_new(attr->values, CG_INT64, cg_vector_shape(length), error)) return false;
  for (int64_t k = 0; k < length; k++) cg_tensor_set_int(attr->values, k, inputs[k]->dtype);
  attr->is_set = true;
  return true;
}

static bool wrong_input_type(const cg_node *node, const cg_argument *argument, cg_dtype found,
                             cg_dtype wanted, cg_error *error) {
  const cg_argument *first = node->op->signature->inputs;
  while (first->type_attr != argument->type_attr) first++;
  if (argument->type_attr == CG_NO_ATTR || (first == argument && argument->count_attr == CG_NO_ATTR))
    return cg_fail(error, CG_TYPE_ERROR, "input '%s' must be %s, but is %s; convert it with cg.cast",
                   argument->name, cg_dtype_name(wanted), cg_dtype_name(found));
  return cg_fail(error, CG_TYPE_ERROR,
                 "input '%s' has type %s that does not match type %s of '%s'; convert one with cg.cast",
                 argument->name, cg_dtype_name(found), cg_dtype_name(wanted), first->name);
}

static bool match_argument(cg_node *node, const cg_argument *argument, cg_tensor *const *inputs,
                           int64_t length, cg_arena *arena, cg_error *error) {
  if (argument->count_attr != CG_NO_ATTR) {
    if (length == 0) return cg_fail(error, CG_VALUE_ERROR, "'%s' needs at least one tensor", argument->name);
    node->attrs[argument->count_attr] = (cg_attr){.is_set = true, .integer = length};
  }
  if (argument->type_attr != CG_NO_ATTR && !node->attrs[argument->type_attr].is_set) {
    cg_attr *type = &node->attrs[argument->type_attr];
    if (is_type_list(node->op->signature, argument))
      return infer_type_list(type, inputs, length, arena, error);
    *type = (cg_attr){.is_set = true, .integer = inputs[0]->dtype};
  }
  for (int64_t k = 0; k < length; k++) {
    cg_dtype wanted = argument_dtype(node, argument, k);
    if (inputs[k]->dtype != wanted) return wrong_input_type(node, argument, inputs[k]->dtype, wanted, error);
  }
  return true;
}

static bool match_inputs(cg_node *node, cg_tensor *const *inputs, cg_arena *arena, cg_error *error) {
  const cg_signature *signature = node->op->signature;
  int64_t open_length, at = 0;
  if (!open_list_length(node, &open_length, error)) return false;
  for (int k = 0; k < signature->input_count; k++) {
    const cg_argument *argument = &signature->inputs[k];
    int64_t length = argument_length(node, argument);
    if (length == CG_ANY) length = open_length;
    if (!match_argument(node, argument, inputs + at, length, arena, error)) return false;
    if (argument->is_ref && length > 0 && !node->by_ref)
      node->by_ref = CG_NEW(arena, bool, node->input_count);
    if (argument->is_ref && length > 0 && !node->by_ref) return cg_fail_memory(error);
    if (argument->is_ref && length > 0) memset(node->by_ref + at, true, (size_t)length);
    at += length;
  }
  return true;
}

static bool type_not_allowed(const cg_node *node, int attr, int64_t dtype, cg_error *error) {
  const cg_signature *signature = node->op->signature;
  const char *subject = signature->attrs[attr].name;
  for (int k = signature->input_count - 1; k >= 0; k--)
    if (signature->inputs[k].type_attr == attr) subject = signature->inputs[k].name;
  char allowed[128];
  size_t used = 0;
  for (int k = 0; k < CG_DTYPE_COUNT; k++)
    if (signature->attrs[attr].allowed_dtypes >> k & 1)
      used +=
          (size_t)snprintf(allowed + used, sizeof allowed - used, "%s%s", used ? ", " : "", cg_dtype_name(k));
  const char *found = dtype > 0 && dtype < CG_DTYPE_COUNT ? cg_dtype_name((int)dtype) : NULL;
  return cg_fail(error, CG_TYPE_ERROR, "'%s' is %s, but must be one of: %s", subject,
                 found ? found : "of an unsupported type", allowed);
}

static bool complete_attrs(cg_node *node, cg_error *error) {
  const cg_signature *signature = node->op->signature;
  for (int k = 0; k < signature->attr_count; k++) {
    const cg_attr_spec *spec = &signature->attrs[k];
    cg_attr *attr = &node->attrs[k];
    if (!attr->is_set) *attr = spec->default_value;
    if (!attr->is_set) return cg_fail(error, CG_VALUE_ERROR, "attribute '%s' is missing", spec->name);
    int64_t types = spec->kind == CG_ATTR_TYPES ? cg_tensor_count(attr->values) : spec->kind == CG_ATTR_TYPE;
    for (int64_t at = 0; at < types; at++) {
      int64_t dtype = attr->values ? cg_tensor_get_int(attr->values, at) : attr->integer;
      if (dtype < 0 || dtype >= CG_DTYPE_COUNT || !(spec->allowed_dtypes >> dtype & 1))
        return type_not_allowed(node, k, dtype, error);
    }
  }
  return true;
}

static bool make_outputs(cg_node *node, cg_arena *arena, cg_error *error) {
  const cg_signature *signature = node->op->signature;
  int64_t count = 0;
  for (int k = 0; k < signature->output_count; k++) {
    int64_t length = argument_length(node, &signature->outputs[k]);
    if (length < 0 || length > CG_MAX_OUTPUTS - count)
      return cg_fail(error, CG_VALUE_ERROR, "a node has from 0 to %d outputs, not %lld", CG_MAX_OUTPUTS,
                     (long long)length);
    count += length;
  }
  node->outputs = CG_NEW(arena, cg_tensor, count);
  if (!node->outputs) return cg_fail_memory(error);
  for (int k = 0; k < signature->output_count; k++)
    for (int64_t at = 0; at < argument_length(node, &signature->outputs[k]); at++)
      node->outputs[node->output_count++] =
          (cg_tensor){.dtype = argument_dtype(node, &signature->outputs[k], at), .shape = CG_ANY_SHAPE};
  return true;
}

bool cg_node_resolve(cg_node *node, cg_tensor *const *inputs, cg_arena *arena, cg_error *error) {
  return own_attr_values(node, arena, error) && match_inputs(node, inputs, arena, error) &&
         complete_attrs(node, error) && make_outputs(node, arena, error);
}

void cg_node_release(cg_node *node) {
  const cg_signature *signature = node->op->signature;
  for (int k = 0; k < signature->attr_count; k++) {
    cg_function_release(node->attrs[k].function);
    cg_tensor *values = node->attrs[k].values;
    if (values && values != &signature->attrs[k].default_values) cg_tensor_release(values);
  }
  for (int k = 0; k < node->output_count; k++) cg_tensor_release(&node->outputs[k]);
}
