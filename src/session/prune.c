// Finds the nodes that the fetches need, stopping at fed tensors.
#include "session/plan.h"

int cg_fed_slot(const cg_planner *planner, cg_endpoint tensor) {
  const cg_plan *plan = planner->plan;
  for (int k = planner->first_feed[tensor.node->id] - 1; k >= 0 && k < plan->feed_count; k++)
    if (plan->feeds[k].node == tensor.node && plan->feeds[k].index == tensor.index) return k;
  return CG_NO_SLOT;
}

cg_endpoint cg_input_of(const cg_planner *planner, const cg_node *node, int input) {
  const cg_plan *plan = planner->plan;
  cg_endpoint given = node->inputs[input];
  if (!(given.node->op->flags & CG_OP_VARIABLE) || !cg_node_has_function(node)) return given;
  for (int k = 0; k < plan->feed_count; k++)
    if (cg_is_alias(plan->feeds[k].node) && plan->feeds[k].node->inputs[0].node == given.node)
      return plan->feeds[k];
  return given;
}

static void need(cg_planner *planner, cg_endpoint wanted) {
  const cg_node *node = wanted.node;
  if (wanted.index == CG_WHOLE_NODE && node->op->flags & CG_OP_PLACEHOLDER) wanted.index = 0;
  if (planner->position[node->id] || cg_fed_slot(planner, wanted) != CG_NO_SLOT) return;
  planner->position[node->id] = 1;
  planner->nodes[planner->node_count++] = node;
}

static bool check_supported(const cg_planner *planner) {
  for (int k = 0; k < planner->node_count; k++) {
    if (!(planner->nodes[k]->op->flags & CG_OP_FOREIGN)) continue;
    cg_error_set(planner->run->error, CG_UNIMPLEMENTED, "it was imported, but cannot run");
    return cg_run_blame(planner->run, planner->nodes[k], 1);
  }
  return true;
}

static bool check_feeds(cg_planner *planner) {
  cg_run *run = planner->run;
  for (int k = 0; k < planner->node_count; k++)
    if (planner->nodes[k]->op->flags & CG_OP_PLACEHOLDER)
      cg_run_blame(run, planner->nodes[k], planner->node_count);
  if (run->culprit_count > 0) {
    run->fault = CG_FAULT_MISSING_FEEDS;
    return cg_fail(run->error, CG_INVALID_ARGUMENT, "You must feed a value for placeholder tensor '%s'",
                   run->culprits[0]->name);
  }
  for (int k = 0; k < planner->node_count; k++) {
    const cg_node *node = planner->nodes[k];
    for (int input = 0; input < node->input_count; input++) {
      cg_endpoint taken = cg_input_of(planner, node, input);
      if (!cg_node_writes(node, input) || cg_fed_slot(planner, taken) == CG_NO_SLOT) continue;
      cg_error_set(run->error, CG_INVALID_ARGUMENT, "it changes '%s', which this run feeds",
                   taken.node->name);
      return cg_run_blame(run, node, 1);
    }
  }
  return true;
}

bool cg_prune(cg_planner *planner) {
  const cg_plan *plan = planner->plan;
  int graph_size = planner->graph->node_count;
  planner->nodes = CG_NEW(&planner->scratch, const cg_node *, graph_size);
  planner->position = CG_NEW(&planner->scratch, int, graph_size);
  planner->first_feed = CG_NEW(&planner->scratch, int, graph_size);
  if (!planner->nodes || !planner->position || !planner->first_feed)
    return cg_fail_memory(planner->run->error);
  for (int k = plan->feed_count - 1; k >= 0; k--) planner->first_feed[plan->feeds[k].node->id] = k + 1;

  for (int k = 0; k < plan->fetch_count; k++) need(planner, plan->fetches[k]);
  for (int next = 0; next < planner->node_count; next++) {
    const cg_node *node = planner->nodes[next];
    for (int k = 0; k < node->input_count; k++) need(planner, cg_input_of(planner, node, k));
    for (int k = 0; k < node->control_count; k++)
      need(planner, (cg_endpoint){node->controls[k], CG_WHOLE_NODE});
  }
  for (int id = 0, count = 0; id < graph_size; id++) { // into the order of creation
    if (!planner->position[id]) continue;
    planner->nodes[count++] = planner->graph->nodes[id];
    planner->position[id] = count;
  }
  return check_supported(planner) && check_feeds(planner);
}
