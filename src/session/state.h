// A Session's state for the stateful nodes of its graph, made on first use.
#pragma once

#include "graph/call.h"

// A zeroed cg_states is an empty one.
typedef struct {
  cg_node_state **by_node_id;
  int capacity;
} cg_states;

// The address stays valid until cg_states_free. NULL when out of memory.
cg_node_state *cg_state_of(cg_states *states, const cg_node *node);

void cg_states_free(cg_states *states);
