#include "graph/function.h"

#include <stdlib.h>
#include <string.h>

static bool check_parameters(const cg_function *draft, cg_error *error) {
  for (int k = 0; k < draft->parameter_count; k++) {
    const cg_node *node = draft->parameters[k].node;
    if (!(node->op->flags & (CG_OP_PLACEHOLDER | CG_OP_VARIABLE)))
      return cg_fail(error, CG_VALUE_ERROR, "'%s' cannot be a parameter of a function", node->name);
  }
  return true;
}

static const cg_node *predecessor(const cg_node *node, int k) {
  return k < node->input_count ? node->inputs[k].node : node->controls[k - node->input_count];
}

static bool find_effects(cg_function *function) {
  bool *after_effect = CG_NEW(&function->arena, bool, function->node_count);
  if (!after_effect) return false;
  for (int k = 0; k < function->parameter_count; k++)
    function->parameter_of[function->parameters[k].node->id] = k + 1;
  for (int id = 0; id < function->node_count; id++) {
    const cg_node *node = function->graph->nodes[id];
    after_effect[id] = (node->op->flags & (CG_OP_STATEFUL | CG_OP_VARIABLE)) == CG_OP_STATEFUL;
    for (int k = 0; k < node->input_count + node->control_count; k++)
      after_effect[id] |= after_effect[predecessor(node, k)->id];
    for (int k = 0; k < node->input_count; k++) {
      int parameter =
          cg_node_writes(node, k) ? function->parameter_of[node->inputs[k].node->variable->id] : 0;
      if (parameter) function->changes[parameter - 1] = true;
    }
  }
  for (int k = 0; k < function->result_count; k++)
    function->has_effect[k] = after_effect[function->results[k].node->id];
  return true;
}

static void meet(const cg_node *node, bool *met, const cg_node **found, int *count) {
  if (!met[node->id]) found[(*count)++] = node;
  met[node->id] = true;
}

bool cg_function_inputs_of(const cg_function *function, const bool *results, bool *parameters, bool is_loop,
                           cg_arena *scratch) {
  bool *met = CG_NEW(scratch, bool, function->node_count);
  const cg_node **found = CG_NEW(scratch, const cg_node *, function->node_count);
  if (!met || !found) return false;
  int count = 0;
  for (int k = 0; k < function->result_count; k++)
    if (results[k]) meet(function->results[k].node, met, found, &count);
  for (int next = 0; next < count; next++) {
    const cg_node *node = found[next];
    for (int k = 0; k < node->input_count + node->control_count; k++)
      meet(predecessor(node, k), met, found, &count);
    int parameter = function->parameter_of[node->id] - 1;
    if (parameter >= 0) parameters[parameter] = true;
    if (parameter >= 0 && is_loop) meet(function->results[parameter].node, met, found, &count);
  }
  return true;
}

cg_function *cg_function_new(const cg_function *draft, cg_error *error) {
  if (!check_parameters(draft, error)) return NULL;
  cg_function *f = calloc(1, sizeof *f);
  if (!f) return (void)cg_fail_memory(error), NULL;
  *f = (cg_function){1, cg_graph_retain(draft->graph), NULL, draft->parameter_count, draft->result_count};
  f->required_count = draft->required_count;
  f->name = cg_arena_copy(&f->arena, draft->name, strlen(draft->name));
  f->parameters =
      cg_arena_copy(&f->arena, draft->parameters, (size_t)f->parameter_count * sizeof(cg_endpoint));
  f->results = cg_arena_copy(&f->arena, draft->results, (size_t)f->result_count * sizeof(cg_endpoint));
  f->changes = CG_NEW(&f->arena, bool, f->parameter_count);
  f->has_effect = CG_NEW(&f->arena, bool, f->result_count);
  f->node_count = f->graph->node_count;
  f->parameter_of = CG_NEW(&f->arena, int, f->node_count);
  if (!f->name || !f->parameters || !f->results || !f->changes || !f->has_effect || !f->parameter_of ||
      !find_effects(f)) {
    cg_function_release(f);
    return (void)cg_fail_memory(error), NULL;
  }
  return f;
}

cg_function *cg_function_retain(cg_function *function) {
  if (function) function->references++;
  return function;
}

void cg_function_release(cg_function *function) {
  if (!function || --function->references > 0) return;
  cg_graph_release(function->graph);
  cg_arena_free(&function->arena);
  free(function);
}

static cg_dtype dtype_of(cg_endpoint tensor) { return tensor.node->outputs[tensor.index].dtype; }

static bool link_function(cg_node *node, const cg_function *function, cg_arena *arena, cg_error *error) {
  int first = node->input_count - function->parameter_count;
  for (int k = 0; k < function->parameter_count; k++) {
    if (first < 0 || dtype_of(node->inputs[first + k]) != dtype_of(function->parameters[k]))
      return cg_fail(error, CG_TYPE_ERROR, "its inputs do not fit the parameters of '%s'", function->name);
    if (!function->changes[k]) continue;
    if (!node->by_ref) node->by_ref = CG_NEW(arena, bool, node->input_count);
    if (!node->by_ref) return cg_fail_memory(error);
    node->by_ref[first + k] = true;
  }
  return true;
}

bool cg_link_functions(cg_node *node, cg_arena *arena, cg_error *error) {
  if (node->op->flags & CG_OP_DEFERS_FUNCTIONS) return true;
  for (int k = 0; k < node->op->signature->attr_count; k++)
    if (node->attrs[k].function && !link_function(node, node->attrs[k].function, arena, error)) return false;
  return true;
}
