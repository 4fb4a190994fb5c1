// A session: the variables' values for one graph, and its cached plans.
#pragma once

#include "graph/graph.h"
#include "session/run.h"

typedef struct cg_session cg_session;

// Retains the graph, which may go on growing. Without `optimize`, each node runs as written.
// NULL when out of memory.
cg_session *cg_session_new(cg_graph *graph, bool optimize);
void cg_session_free(cg_session *session); // accepts NULL

// The endpoints of `run` must belong to the session's graph, and feeds must have their tensors' types.
bool cg_session_run(cg_session *session, cg_run *run);

// What the session keeps for a stateful node; NULL when out of memory.
cg_node_state *cg_session_state(cg_session *session, const cg_node *node);

// The same, but NULL if the session keeps nothing for it yet.
cg_node_state *cg_session_find_state(const cg_session *session, const cg_node *node);

const cg_graph *cg_session_graph(const cg_session *session);
bool cg_session_optimizes(const cg_session *session);

// How many plans the session has made, cached or not.
int64_t cg_session_plans_made(const cg_session *session);
