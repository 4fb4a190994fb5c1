// Gathers the steps that can go by rows into groups. A group stays open, and other steps go before it, until
// one needs a result of the group that is not simply cut into the same rows, or until a variable is written.
#include "session/group.h"

enum { OPEN_GROUPS = 4 };

typedef struct {
  int64_t rows;
  int count;
  cg_step members[CG_MOST_MEMBERS];
} open_group;

typedef struct {
  cg_plan *plan;
  open_group open[OPEN_GROUPS];
  open_group **maker; // by slot, while that group is open
  bool *is_cut;       // by slot: its group makes it block by block
  int placed;
} gatherer;

static void close_group(gatherer *g, open_group *group) {
  for (int k = 0; k < group->count; k++) {
    cg_step *step = &g->plan->steps[g->placed++];
    *step = group->members[k];
    step->leads = k == 0 && group->count > 1 ? group->count : 0;
    for (int out = 0; out < step->node->output_count; out++) g->maker[step->first_output + out] = NULL;
  }
  group->count = 0;
}

static open_group *group_for(gatherer *g, int64_t rows) {
  open_group *found = g->open;
  for (open_group *group = g->open; group < g->open + OPEN_GROUPS; group++) {
    if (group->count > 0 && group->rows == rows) return group;
    if (group->count < found->count) found = group;
  }
  close_group(g, found);
  found->rows = rows;
  return found;
}

static void take_step(gatherer *g, cg_step step) {
  bool by_rows[CG_MOST_ROW_OPERANDS];
  int64_t rows = cg_step_rows(g->plan, &step, by_rows);
  for (int k = 0; k < OPEN_GROUPS && !step.reads_variable && step.node->by_ref; k++)
    close_group(g, &g->open[k]);
  for (int k = 0; k < cg_step_input_count(&step); k++) {
    int slot = step.input_slots[k];
    open_group *source = slot == CG_NO_SLOT ? NULL : g->maker[slot];
    if (source && !(source->rows == rows && by_rows[k] && g->is_cut[slot])) close_group(g, source);
  }
  if (rows == 0) {
    g->plan->steps[g->placed++] = step;
    return;
  }
  open_group *group = group_for(g, rows);
  group->members[group->count++] = step;
  for (int slot = step.first_output; slot < step.first_output + step.node->output_count; slot++) {
    g->maker[slot] = group;
    g->is_cut[slot] = !step.node->op->by_rows->finish;
  }
  if (group->count == CG_MOST_MEMBERS) close_group(g, group);
}

static bool has_candidates(const cg_plan *plan) {
  bool by_rows[CG_MOST_ROW_OPERANDS];
  int count = 0;
  for (int k = 0; k < plan->step_count && count < 2; k++)
    count += cg_step_rows(plan, &plan->steps[k], by_rows) > 0;
  return count == 2;
}

bool cg_fuse(cg_planner *planner) {
  cg_plan *plan = planner->plan;
  if (!has_candidates(plan)) return true;
  gatherer *g = CG_NEW(&planner->scratch, gatherer, 1);
  if (!g) return cg_fail_memory(planner->run->error);
  g->plan = plan;
  g->maker = CG_NEW(&planner->scratch, open_group *, plan->slot_count);
  g->is_cut = CG_NEW(&planner->scratch, bool, plan->slot_count);
  if (!g->maker || !g->is_cut) return cg_fail_memory(planner->run->error);
  for (int k = 0; k < plan->step_count; k++) take_step(g, plan->steps[k]); // never placed past k
  for (int k = 0; k < OPEN_GROUPS; k++) close_group(g, &g->open[k]);
  if (!cg_find_lifetimes(planner)) return false;
  for (cg_step *step = plan->steps; step < plan->steps + plan->step_count; step++)
    if (step->leads && !cg_group_make(plan, step, step->leads)) return cg_fail_memory(planner->run->error);
  return true;
}
