// Runs a plan's steps.
#include "session/plan.h"

#include "session/group.h"
#include "session/numerics.h"

static bool check_initialized(const cg_plan *plan, cg_run *run, cg_states *states) {
  for (int k = 0; k < plan->needed_variable_count; k++) {
    const cg_node *variable = plan->needed_variables[k];
    if (!states->by_node_id[variable->id]->value.data)
      cg_run_blame(run, variable, plan->needed_variable_count);
  }
  if (run->culprit_count == 0) return true;
  run->fault = CG_FAULT_UNINITIALIZED;
  return cg_fail(run->error, CG_FAILED_PRECONDITION, "Attempting to use uninitialized value %s",
                 run->culprits[0]->name);
}

// Later steps may have been planned for what was known of these shapes, and their kernels check nothing.
static bool check_planned_shapes(const cg_plan *plan, const cg_step *step, cg_error *error) {
  for (int slot = step->first_output; slot < step->first_output + step->node->output_count; slot++)
    if (!cg_shape_compatible(&plan->values[slot].shape, &plan->slots[slot].shape))
      return cg_fail(error, CG_INVALID_ARGUMENT, "its result has shape %s, where %s was expected",
                     CG_SHAPE_TEXT(&plan->values[slot].shape), CG_SHAPE_TEXT(&plan->slots[slot].shape));
  return true;
}

static bool run_step(const cg_plan *plan, const cg_step *step, cg_run *run) {
  if (step->leads) return cg_group_run(plan, step, run, NULL);
  cg_tensor *outputs = &plan->values[step->first_output];
  if (step->reads_variable) {
    *outputs = cg_tensor_share(&step->state->value);
    if (!outputs->data)
      return cg_fail(run->error, CG_FAILED_PRECONDITION, "Attempting to use uninitialized value %s",
                     step->node->name);
    return check_planned_shapes(plan, step, run->error);
  }
  cg_call call = {.node = step->node,
                  .inputs = step->inputs,
                  .outputs = outputs,
                  .dying = step->dying,
                  .reuses = run->optimized,
                  .used = step->used,
                  .state = step->state,
                  .runtime = &run->runtime,
                  .error = run->error};
  if (!step->dynamic) return cg_call_run(&call);
  return cg_call_infer(&call) && (!step->node->op->run || cg_call_run(&call)) &&
         check_planned_shapes(plan, step, run->error);
}

// A partial step, such as the adding of a term, counts as the end of the step before it.
static bool note_step(const cg_plan *plan, const cg_step *step, int64_t start, int64_t end, cg_run *run) {
  if (step->is_partial) {
    if (run->entry_count > 0) run->entries[run->entry_count - 1].end = end;
    return true;
  }
  cg_tensor *outputs = CG_NEW(run->arena, cg_tensor, step->node->output_count);
  if (!outputs) return cg_fail_memory(run->error);
  for (int k = 0; k < step->node->output_count; k++) {
    const cg_tensor *output = &plan->values[step->first_output + k];
    outputs[k] = (cg_tensor){.dtype = output->dtype, .shape = output->shape};
  }
  run->entries[run->entry_count++] =
      (cg_trace_entry){step->node, start, end, outputs, cg_buffer_statistics().live_bytes};
  return true;
}

// The members of a group seem to run one after the other, each for its share of the time.
static bool run_traced(const cg_plan *plan, const cg_step *step, cg_run *run) {
  int64_t start = cg_epoch_nanos(), nanos[CG_MOST_MEMBERS] = {0};
  if (!step->leads) return run_step(plan, step, run) && note_step(plan, step, start, cg_epoch_nanos(), run);
  if (!cg_group_run(plan, step, run, nanos)) return false;
  for (int k = 0; k < step->leads; start += nanos[k++])
    if (!note_step(plan, step + k, start, start + nanos[k], run)) return false;
  return true;
}

// Numbers are checked or watched only in plans that are not optimized, which have no groups.
static bool run_watched(const cg_plan *plan, const cg_step *step, cg_run *run) {
  cg_input_ranges ranges;
  bool checked = run->check_numerics && !step->reads_variable && cg_measure_inputs(step, &ranges);
  if (!(run->trace ? run_traced(plan, step, run) : run_step(plan, step, run))) return false;
  cg_tensor *outputs = &plan->values[step->first_output];
  cg_host *host = run->runtime.host;
  if (cg_run_is_watched(run) &&
      !host->watch(host, step->node, 0, outputs, step->node->output_count, run->error))
    return false;
  return !checked || cg_check_outputs(step, outputs, &ranges, run);
}

static void release_dead_values(const cg_plan *plan, const cg_step *step) {
  for (int k = 0; k < cg_step_input_count(step); k++)
    if (step->dying[k]) cg_tensor_release(step->inputs[k]);
  for (int slot = step->first_output; slot < step->first_output + step->node->output_count; slot++)
    if (!plan->slots[slot].used) cg_tensor_release(&plan->values[slot]);
}

static bool run_steps(const cg_plan *plan, cg_run *run) {
  if (run->trace) run->entries = CG_NEW(run->arena, cg_trace_entry, plan->step_count);
  if (run->trace && !run->entries) return cg_fail_memory(run->error);
  bool watched = run->trace || run->check_numerics || cg_run_is_watched(run);
  for (const cg_step *step = plan->steps; step < plan->steps + plan->step_count; step++) {
    if (!cg_may_go_on(&run->runtime, run->error)) return false;
    if (!(watched ? run_watched(plan, step, run) : run_step(plan, step, run)))
      return run->culprit_count == 0 && cg_run_blame(run, step->node, 1); // unless its function has one
    run->culprits = NULL; // the kernel may have handled a failure of its function
    run->culprit_count = 0;
    for (int members = step->leads; members > 1; members--) release_dead_values(plan, step++);
    release_dead_values(plan, step);
  }
  return !run->runtime.deadline || cg_may_go_on(&run->runtime, run->error);
}

static void release_slot(const cg_plan *plan, int slot) {
  if (slot != CG_NO_SLOT && !plan->slots[slot].constant) cg_tensor_release(&plan->values[slot]);
}

bool cg_plan_execute(cg_plan *plan, cg_run *run, cg_states *states) {
  if (!check_initialized(plan, run, states)) return false;
  for (int k = 0; k < plan->feed_count; k++)
    if (plan->slots[k].used) plan->values[k] = cg_tensor_share(run->feed_values[k]);
  for (int k = 0; run->feeds_given && k < plan->feed_count; k++)
    if (run->feeds_given[k]) cg_tensor_release(run->feed_values[k]);
  plan->running = true;
  bool succeeded = run_steps(plan, run);
  plan->running = false;
  if (!succeeded) {
    for (int slot = 0; slot < plan->slot_count; slot++) release_slot(plan, slot);
    return false;
  }
  for (int k = 0; k < plan->fetch_count; k++)
    run->results[k] = plan->fetch_slots[k] == CG_NO_SLOT
                          ? (cg_tensor){0}
                          : cg_tensor_share(&plan->values[plan->fetch_slots[k]]);
  for (int k = 0; k < plan->fetch_count; k++) release_slot(plan, plan->fetch_slots[k]);
  return true;
}
