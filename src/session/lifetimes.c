// One backward pass that drops the steps whose results nothing uses, and marks where each value dies. The
// executor releases a buffer there, and an element-wise step may write its result over it.
#include "session/plan.h"

#include <string.h>

static bool is_needed(const cg_plan *plan, const cg_step *step) {
  if (step->is_absorbed) return false;
  for (int k = 0; k < step->node->output_count; k++) {
    const cg_slot *slot = &plan->slots[step->first_output + k];
    if (slot->used && !slot->constant) return true;
  }
  return step->required;
}

static bool mark_outputs(cg_plan *plan, cg_step *step) {
  step->used = CG_NEW(&plan->arena, bool, step->node->output_count);
  for (int k = 0; step->used && k < step->node->output_count; k++)
    step->used[k] =
        plan->slots[step->first_output + k].used || plan->slots[step->first_output + k].is_awaited;
  return step->used != NULL;
}

static bool mark_inputs(cg_plan *plan, cg_step *step) {
  step->dying = CG_NEW(&plan->arena, bool, cg_step_input_count(step));
  for (int k = cg_step_input_count(step) - 1; step->dying && k >= 0; k--) {
    if (step->input_slots[k] == CG_NO_SLOT) continue;
    cg_slot *slot = &plan->slots[step->input_slots[k]];
    step->dying[k] = !slot->used && !slot->constant;
    slot->used = true;
  }
  return step->dying != NULL;
}

bool cg_find_lifetimes(cg_planner *planner) {
  cg_plan *plan = planner->plan;
  for (int slot = 0; slot < plan->slot_count; slot++) plan->slots[slot].used = false;
  for (int k = 0; k < plan->fetch_count; k++)
    if (plan->fetch_slots[k] != CG_NO_SLOT) plan->slots[plan->fetch_slots[k]].used = true;
  int first_kept = plan->step_count;
  for (int k = plan->step_count - 1; k >= 0; k--) {
    if (!is_needed(plan, &plan->steps[k])) continue;
    if (!mark_outputs(plan, &plan->steps[k]) || !mark_inputs(plan, &plan->steps[k]))
      return cg_fail_memory(planner->run->error);
    plan->steps[--first_kept] = plan->steps[k];
  }
  plan->step_count -= first_kept;
  memmove(plan->steps, plan->steps + first_kept, (size_t)plan->step_count * sizeof(cg_step));
  for (int slot = 0; slot < plan->slot_count; slot++)
    if (!plan->slots[slot].used || !plan->slots[slot].constant) cg_tensor_release(&plan->values[slot]);
  return true;
}
