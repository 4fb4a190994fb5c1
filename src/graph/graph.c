#include "graph/graph.h"

#include "base/float_mode.h"
#include "base/memory.h"
#include "graph/call.h"
#include "graph/function.h"

#include <stdlib.h>
#include <string.h>

// Values this small are computed while the graph is built, since shapes may depend on them.
enum { FOLDED_ELEMENTS = 64, MOST_NODES = 1 << 26 };

cg_graph *cg_graph_new(void) {
  cg_graph *graph = calloc(1, sizeof *graph);
  return graph ? cg_graph_retain(graph) : NULL;
}

cg_graph *cg_graph_retain(cg_graph *graph) {
  graph->references++;
  return graph;
}

void cg_graph_release(cg_graph *graph) {
  if (!graph || --graph->references > 0) return;
  for (int id = 0; id < graph->node_count; id++) cg_node_release(graph->nodes[id]);
  cg_arena_free(&graph->arena);
  free(graph->nodes);
  free(graph);
}

static bool make_room(cg_graph *graph, cg_error *error) {
  if (graph->node_count < graph->capacity) return true;
  if (graph->node_count >= MOST_NODES)
    return cg_fail(error, CG_RESOURCE_EXHAUSTED, "a graph holds at most %d nodes", MOST_NODES);
  int capacity = (int)cg_max(64, (int64_t)graph->capacity * 2);
  cg_node **nodes = realloc(graph->nodes, (size_t)capacity * sizeof(cg_node *));
  if (!nodes) return cg_fail_memory(error);
  graph->nodes = nodes;
  graph->capacity = capacity;
  return true;
}

// Roughly what a node takes, here and in Lua. A loop that adds nodes without end meets the end of memory
// first.
static size_t bytes_of_node(const cg_node *draft) {
  enum { NODE_BYTES = 1024, INPUT_BYTES = 32 };
  return NODE_BYTES + 2 * strlen(draft->name) +
         INPUT_BYTES * ((size_t)draft->input_count + (size_t)draft->control_count);
}

static bool no_memory_for_node(const cg_graph *graph, cg_error *error) {
  return cg_fail(error, CG_RESOURCE_EXHAUSTED, "out of memory for one more node, in a graph of %d",
                 graph->node_count);
}

static cg_attr *copy_attrs(const cg_node *draft, cg_arena *arena) {
  return cg_arena_copy(arena, draft->attrs, (size_t)draft->op->signature->attr_count * sizeof(cg_attr));
}

static cg_node *copy_draft(const cg_node *draft, cg_arena *arena) {
  cg_node *node = cg_arena_copy(arena, draft, sizeof *draft);
  if (!node) return NULL;
  node->name = cg_arena_copy(arena, draft->name, strlen(draft->name));
  node->device = draft->device[0] ? cg_arena_copy(arena, draft->device, strlen(draft->device)) : "";
  node->inputs = cg_arena_copy(arena, draft->inputs, (size_t)draft->input_count * sizeof(cg_endpoint));
  node->controls = cg_arena_copy(arena, draft->controls, (size_t)draft->control_count * sizeof(cg_node *));
  node->attrs = copy_attrs(draft, arena);
  return node->name && node->device && node->inputs && node->controls && node->attrs ? node : NULL;
}

static bool link_variables(cg_node *node, cg_error *error) {
  for (int k = 0; k < node->input_count; k++)
    if (cg_node_writes(node, k) && !(node->inputs[k].index == 0 && node->inputs[k].node->variable))
      return cg_fail(error, CG_TYPE_ERROR, "input '%s' must be a variable, but is the tensor '%s:%d'",
                     cg_node_input_name(node, k), node->inputs[k].node->name, node->inputs[k].index);
  if (node->op->flags & CG_OP_VARIABLE)
    node->variable = node;
  else if (node->op->signature->outputs[0].is_ref)
    node->variable = node->inputs[0].node->variable;
  return true;
}

// What a run calls an invalid argument is a ValueError when it shows before any run.
static bool as_value_error(cg_error *error) {
  if (error->code == CG_INVALID_ARGUMENT) error->code = CG_VALUE_ERROR;
  return false;
}

static bool check_node(cg_node *node, cg_tensor *const *inputs, cg_arena *arena, cg_error *error) {
  if (!cg_node_resolve(node, inputs, arena, error) || !cg_link_functions(node, arena, error) ||
      !link_variables(node, error))
    return false;
  cg_call call = {.node = node, .inputs = inputs, .outputs = node->outputs, .error = error};
  if (!cg_call_infer(&call)) return as_value_error(error);
  cg_float_mode mode = cg_flush_denormals();
  cg_call_fold(&call, FOLDED_ELEMENTS);
  cg_float_mode_set(mode);
  return true;
}

const cg_node *cg_graph_add(cg_graph *graph, const cg_node *draft, cg_error *error) {
  if (!make_room(graph, error)) return NULL;
  cg_node *node = cg_memory_claim(bytes_of_node(draft)) ? copy_draft(draft, &graph->arena) : NULL;
  cg_tensor **inputs = CG_NEW(&graph->arena, cg_tensor *, draft->input_count);
  if (!node || !inputs) return (void)no_memory_for_node(graph, error), NULL;
  node->graph = graph;
  node->id = graph->node_count;
  for (int k = 0; k < node->input_count; k++)
    inputs[k] = &node->inputs[k].node->outputs[node->inputs[k].index];
  if (!check_node(node, inputs, &graph->arena, error)) {
    cg_node_release(node);
    return NULL;
  }
  graph->nodes[graph->node_count++] = node;
  return node;
}

bool cg_evaluate(const cg_node *draft, cg_tensor *const *inputs, cg_arena *arena, cg_tensor **outputs,
                 int *output_count, cg_error *error) {
  if (draft->op->flags & (CG_OP_STATEFUL | CG_OP_PLACEHOLDER))
    return cg_fail(error, CG_VALUE_ERROR, "%s can only run in a Session", draft->op->name);
  cg_node node = {.op = draft->op, .name = draft->op->name, .input_count = draft->input_count};
  node.attrs = copy_attrs(draft, arena);
  if (!node.attrs) return cg_fail_memory(error);
  bool succeeded = cg_node_resolve(&node, inputs, arena, error);
  cg_call call = {.node = &node, .inputs = inputs, .outputs = node.outputs, .error = error};
  succeeded = succeeded && cg_call_infer(&call) && (!node.op->run || cg_call_run(&call));
  *outputs = node.outputs;
  *output_count = node.output_count;
  node.output_count = 0; // the caller takes them
  cg_node_release(&node);
  return succeeded || as_value_error(error);
}
