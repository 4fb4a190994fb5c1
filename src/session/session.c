#include "session/session.h"

#include "base/float_mode.h"
#include "session/function.h"
#include "session/plan.h"

#include <stdlib.h>

enum { CACHED_PLANS = 128 };

struct cg_session {
  cg_graph *graph;
  bool optimize;
  cg_states states;
  cg_plan *plans; // the most recently used first
  int64_t plans_made;
};

cg_session *cg_session_new(cg_graph *graph, bool optimize) {
  cg_session *session = calloc(1, sizeof *session);
  if (session) *session = (cg_session){.graph = cg_graph_retain(graph), .optimize = optimize};
  return session;
}

static void keep_plans(cg_session *session, int count) {
  cg_plan **link = &session->plans;
  for (int k = 0; *link; k++) {
    cg_plan *plan = *link;
    if (k < count || plan->running) {
      link = &plan->next;
      continue;
    }
    *link = plan->next;
    cg_plan_free(plan);
  }
}

void cg_session_free(cg_session *session) {
  if (!session) return;
  keep_plans(session, 0);
  cg_states_free(&session->states);
  cg_graph_release(session->graph);
  free(session);
}

// Unlinks and returns the cached plan for this run, or makes one.
static cg_plan *take_plan(cg_session *session, cg_run *run) {
  for (cg_plan **link = &session->plans; *link; link = &(*link)->next) {
    cg_plan *plan = *link;
    if (plan->running || !cg_plan_serves(plan, run)) continue;
    *link = plan->next;
    return plan;
  }
  cg_planner planner = {
      .run = run, .graph = session->graph, .states = &session->states, .optimize = run->optimized};
  cg_plan *plan = cg_plan_make(&planner);
  session->plans_made++;
  keep_plans(session, planner.outdates_other_plans ? 0 : CACHED_PLANS - 1);
  return plan;
}

// The caller may write to a result, and a variable or a constant must not change with it.
static bool unshare_results(cg_run *run) {
  bool succeeded = true;
  for (int k = 0; k < run->fetch_count && succeeded; k++)
    succeeded = !run->results[k].data || cg_tensor_make_unique(&run->results[k], run->error) ||
                cg_run_blame(run, run->fetches[k].node, 1);
  for (int k = 0; k < run->fetch_count && !succeeded; k++) cg_tensor_release(&run->results[k]);
  return succeeded;
}

bool cg_session_run(cg_session *session, cg_run *run) {
  cg_float_mode mode = cg_flush_denormals();
  run->runtime.invoke = cg_invoke;
  run->session_optimizes = session->optimize;
  run->optimized = session->optimize && !cg_run_is_watched(run);
  cg_plan *plan = take_plan(session, run);
  if (plan) {
    plan->next = session->plans;
    session->plans = plan;
  }
  bool succeeded = plan && cg_plan_execute(plan, run, &session->states) &&
                   (run->may_share_results || unshare_results(run));
  cg_float_mode_set(mode);
  return succeeded;
}

cg_node_state *cg_session_state(cg_session *session, const cg_node *node) {
  return cg_state_of(&session->states, node);
}

cg_node_state *cg_session_find_state(const cg_session *session, const cg_node *node) {
  return node->id < session->states.capacity ? session->states.by_node_id[node->id] : NULL;
}

const cg_graph *cg_session_graph(const cg_session *session) { return session->graph; }

bool cg_session_optimizes(const cg_session *session) { return session->optimize; }

int64_t cg_session_plans_made(const cg_session *session) { return session->plans_made; }
