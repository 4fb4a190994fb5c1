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
  cg_arena arena;
} cg_function;

// Copies the name and the lists, and retains the graph. Returns one reference, or NULL.
cg_function *cg_function_new(const cg_function *draft, cg_error *error);
cg_function *cg_function_retain(cg_function *function);
void cg_function_release(cg_function *function); // accepts NULL

// A node passes its last inputs to the functions among its attributes. This checks their types, and makes it
// take by reference the variables that a function changes.
bool cg_link_functions(cg_node *node, cg_arena *arena, cg_error *error);
