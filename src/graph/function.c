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

static void find_changed_variables(cg_function *function) {
  for (int id = 0; id < function->graph->node_count; id++) {
    const cg_node *node = function->graph->nodes[id];
    for (int input = 0; node->by_ref && input < node->input_count; input++)
      for (int k = 0; node->by_ref[input] && k < function->parameter_count; k++)
        function->changes[k] |= function->parameters[k].node == node->inputs[input].node->variable;
  }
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
  if (!f->name || !f->parameters || !f->results || !f->changes) {
    cg_function_release(f);
    return (void)cg_fail_memory(error), NULL;
  }
  find_changed_variables(f);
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
