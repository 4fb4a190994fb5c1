// A function: a graph with some of its nodes as parameters and some of its tensors as results. Control flow
// ops hold their branches as these, so that the planner only ever sees graphs without cycles.
#pragma once

#include "graph/graph.h"

// A parameter is a placeholder, or a variable node that stands in for a variable of the caller's graph.
typedef struct cg_function {
  int references;
  cg_graph *graph;
  const char *name;
  int parameter_count, result_count;
  cg_endpoint *parameters, *results;
  int required_count; // the results after these are computed only if the caller's run uses them
  bool *changes;      // for each parameter, whether some node changes that variable
  bool *has_effect;   // for each result, whether it depends on an op with a state or an effect
  int *parameter_of;  // by node id: 1 + the parameter that the node is, or 0
  int node_count;     // the graph's, when the function was made
  cg_arena arena;
} cg_function;

// Copies the name and the lists, and retains the graph. Returns one reference, or NULL.
cg_function *cg_function_new(const cg_function *draft, cg_error *error);
cg_function *cg_function_retain(cg_function *function);
void cg_function_release(cg_function *function); // accepts NULL

static inline const cg_tensor *cg_function_result(const cg_function *function, int result) {
  return &function->results[result].node->outputs[function->results[result].index];
}

// Sets `parameters` for those that the `results` need. In a loop's body each result is fed back as the
// parameter at its position, so that what it needs counts too. False when out of memory.
bool cg_function_inputs_of(const cg_function *function, const bool *results, bool *parameters, bool is_loop,
                           cg_arena *scratch);

// A node passes its last inputs to the functions among its attributes. This checks their types, and makes it
// take by reference the variables that a function changes.
bool cg_link_functions(cg_node *node, cg_arena *arena, cg_error *error);
