// Inside a FunctionDef a parameter has a plain name, and any other tensor is "node:output:position", where
// `output` is the name that the op's signature gives it.
#include "formats/function_def.h"

#include "graph/function.h"

typedef struct {
  cg_builder *builder;
  const cg_function *function;
  char **parameter_names; // by node id
} namer;

static char *name_in_function(void *context, cg_endpoint tensor) {
  const namer *n = context;
  const cg_node *node = tensor.node;
  char *parameter = n->parameter_names[node->id];
  if (tensor.index == CG_WHOLE_NODE)
    return cg_builder_format(n->builder, "^%s", parameter ? parameter : node->name);
  if (parameter) return parameter;
  const char *output = cg_node_output_name(node, &tensor.index);
  return cg_builder_format(n->builder, "%s:%s:%d", node->name, output, tensor.index);
}

static Tf__OpDef__ArgDef **build_arguments(cg_builder *builder, const char *prefix,
                                           const cg_endpoint *tensors, int count) {
  Tf__OpDef__ArgDef **arguments = CG_BUILD_LIST(builder, Tf__OpDef__ArgDef *, count);
  for (int k = 0; arguments && k < count; k++) {
    arguments[k] = cg_builder_message(builder, &tf__op_def__arg_def__descriptor);
    if (!arguments[k]) return NULL;
    arguments[k]->name = cg_builder_format(builder, "%s_%d", prefix, k);
    arguments[k]->type = (Tf__DataType)tensors[k].node->outputs[tensors[k].index].dtype;
  }
  return arguments;
}

static Tf__OpDef *build_signature(cg_builder *builder, const cg_function *function) {
  Tf__OpDef *signature = cg_builder_message(builder, &tf__op_def__descriptor);
  if (!signature) return NULL;
  signature->name = (char *)function->name;
  signature->is_stateful = true;
  signature->n_input_arg = (size_t)function->parameter_count;
  signature->input_arg =
      build_arguments(builder, "parameter", function->parameters, function->parameter_count);
  signature->n_output_arg = (size_t)function->result_count;
  signature->output_arg = build_arguments(builder, "result", function->results, function->result_count);
  return signature;
}

// TensorFlow may run every stateful node of a function, so those that no result needs are left out.
static bool *find_needed(cg_builder *builder, const cg_function *function) {
  bool *needed = CG_BUILD_LIST(builder, bool, function->graph->node_count);
  for (int k = 0; needed && k < function->result_count; k++) needed[function->results[k].node->id] = true;
  for (int id = function->graph->node_count - 1; needed && id >= 0; id--) {
    const cg_node *node = function->graph->nodes[id];
    for (int k = 0; needed[id] && k < node->input_count; k++) needed[node->inputs[k].node->id] = true;
    for (int k = 0; needed[id] && k < node->control_count; k++) needed[node->controls[k]->id] = true;
  }
  return needed;
}

static Tf__FunctionDef *build_function(cg_builder *builder, const cg_function *function, bool add_shapes) {
  int node_count = function->graph->node_count;
  Tf__FunctionDef *def = cg_builder_message(builder, &tf__function_def__descriptor);
  if (!def) return NULL;
  namer n = {builder, function, CG_BUILD_LIST(builder, char *, node_count)};
  const bool *needed = find_needed(builder, function);
  def->signature = build_signature(builder, function);
  def->node_def = CG_BUILD_LIST(builder, Tf__NodeDef *, node_count);
  def->ret = CG_BUILD_LIST(builder, Tf__FunctionDef__RetEntry *, function->result_count);
  if (builder->failed || !needed || !n.parameter_names || !def->signature) return NULL;
  for (int k = 0; k < function->parameter_count; k++)
    n.parameter_names[function->parameters[k].node->id] = def->signature->input_arg[k]->name;
  for (int id = 0; id < node_count; id++)
    if (needed[id] && !n.parameter_names[id])
      def->node_def[def->n_node_def++] =
          cg_build_node(builder, function->graph->nodes[id], add_shapes, name_in_function, &n);
  for (int k = 0; k < function->result_count; k++) {
    Tf__FunctionDef__RetEntry *entry = def->ret[def->n_ret++] =
        cg_builder_message(builder, &tf__function_def__ret_entry__descriptor);
    if (!entry) return NULL;
    entry->key = def->signature->output_arg[k]->name;
    entry->value = name_in_function(&n, function->results[k]);
  }
  return def;
}

// Counts the functions, and builds them if `list` is not NULL. Nodes that were copied share theirs.
static size_t add_functions(cg_builder *builder, const cg_graph *graph, bool add_shapes,
                            Tf__FunctionDef **list, size_t count) {
  for (int id = 0; id < graph->node_count; id++) {
    const cg_node *node = graph->nodes[id];
    for (int k = 0; k < node->op->signature->attr_count && !builder->failed; k++) {
      const cg_function *function = node->attrs[k].function;
      bool is_listed = false;
      for (size_t at = 0; function && list && at < count; at++)
        is_listed |= list[at]->signature->name == function->name;
      if (!function || is_listed) continue;
      if (list) list[count] = build_function(builder, function, add_shapes);
      count = add_functions(builder, function->graph, add_shapes, list, count + 1);
    }
  }
  return count;
}

Tf__FunctionDefLibrary *cg_build_library(cg_builder *builder, const cg_graph *graph, bool add_shapes) {
  size_t most = add_functions(builder, graph, add_shapes, NULL, 0);
  Tf__FunctionDefLibrary *library =
      most > 0 ? cg_builder_message(builder, &tf__function_def_library__descriptor) : NULL;
  if (!library) return NULL;
  library->function = CG_BUILD_LIST(builder, Tf__FunctionDef *, most);
  library->n_function = add_functions(builder, graph, add_shapes, library->function, 0);
  return library;
}
