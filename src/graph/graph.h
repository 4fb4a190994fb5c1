// A graph: nodes that are only ever appended, so the order of creation is an order of execution.
// Names, scopes and collections live in Lua.
#pragma once

#include "graph/node.h"

typedef struct cg_graph {
  int references;
  int node_count, capacity;
  cg_node **nodes;
  cg_arena arena;
} cg_graph;

// Returns one reference, or NULL when out of memory.
cg_graph *cg_graph_new(void);
cg_graph *cg_graph_retain(cg_graph *graph);
void cg_graph_release(cg_graph *graph); // accepts NULL

// Appends a checked copy of `draft`, which needs its op (prepared), name, device, inputs, controls and attrs;
// all of them are borrowed. Returns NULL, and leaves the graph as it was, for a node that does not fit.
const cg_node *cg_graph_add(cg_graph *graph, const cg_node *draft, cg_error *error);

// Computes the op of `draft` at once, outside any graph. The draft needs its op, input_count and attrs.
// On success `*outputs` has `*output_count` tensors, in `arena`, whose values the caller owns.
bool cg_evaluate(const cg_node *draft, cg_tensor *const *inputs, cg_arena *arena, cg_tensor **outputs,
                 int *output_count, cg_error *error);
