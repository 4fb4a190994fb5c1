// Graphs, as Lua holds them.
//
// Lua names an endpoint by one number, its key: node id * CG_KEY_STEP + output index + 1. So a node itself
// has the key id * CG_KEY_STEP.
#pragma once

#include "bind/bind.h"
#include "graph/graph.h"

enum { CG_KEY_STEP = 2 * CG_MAX_OUTPUTS };

cg_graph *cg_lua_check_graph(lua_State *L, int index);

// The endpoint whose key is at `index`. With `is_tensor` it must be an output, not a whole node.
cg_endpoint cg_lua_check_endpoint(lua_State *L, int index, const cg_graph *graph, bool is_tensor);

// The same for each entry of the list at `index`, whose length goes to `count`.
cg_endpoint *cg_lua_check_endpoints(lua_State *L, int index, const cg_graph *graph, bool are_tensors,
                                    cg_scratch *scratch, int *count);
