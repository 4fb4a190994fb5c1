// Splits a sum of many large tensors into steps that each add one term, as soon as it exists. The terms, such
// as a weight's gradients from each step of a sequence, are then added while in the cache, and never all
// alive.
#include "session/plan.h"

#include <stdlib.h>

enum { FEWEST_BYTES = 32 << 10 };

typedef struct {
  cg_step step;
  int after, serial; // it follows the step that had this position, in this order
} placed_step;

typedef struct {
  cg_plan *plan;
  placed_step *steps;
  int count;
  int *made_at; // by slot: the position of its step
} splitter;

static bool is_large_sum(const cg_plan *plan, const cg_step *step) {
  return step->node->op->flags & CG_OP_SUMS && !step->dynamic && step->node->input_count > 2 &&
         cg_tensor_bytes(&plan->values[step->first_output]) >= FEWEST_BYTES;
}

static void append(splitter *s, cg_step step, int after) {
  s->steps[s->count] = (placed_step){step, after, s->count};
  s->count++;
}

// The partial sums take the slots that the scheduler left after the output.
static bool split(splitter *s, const cg_step *sum, int position) {
  cg_plan *plan = s->plan;
  cg_node *pair = cg_arena_copy(&plan->arena, sum->node, sizeof *pair);
  if (!pair) return false;
  pair->input_count = 2;
  int so_far = sum->input_slots[0], after = s->made_at[so_far];
  for (int k = 1; k < sum->node->input_count; k++) {
    bool is_last = k == sum->node->input_count - 1;
    cg_step step = {.node = pair,
                    .required = is_last && sum->required,
                    .is_partial = !is_last,
                    .first_output = sum->first_output + (is_last ? 0 : k)};
    step.input_slots = cg_arena_copy(&plan->arena, (int[]){so_far, sum->input_slots[k]}, 2 * sizeof(int));
    step.inputs = cg_arena_copy(&plan->arena, (cg_tensor *[]){&plan->values[so_far], sum->inputs[k]},
                                2 * sizeof(cg_tensor *));
    if (!step.input_slots || !step.inputs) return false;
    so_far = step.first_output;
    plan->values[so_far] = plan->values[sum->first_output];
    plan->slots[so_far] = plan->slots[sum->first_output];
    after = is_last ? position : (int)cg_max(after, s->made_at[sum->input_slots[k]]);
    append(s, step, after);
  }
  return true;
}

static int by_place(const void *a, const void *b) {
  const placed_step *x = a, *y = b;
  return x->after != y->after ? x->after - y->after : x->serial - y->serial;
}

bool cg_split_sums(cg_planner *planner) {
  cg_plan *plan = planner->plan;
  int count = plan->step_count;
  for (const cg_step *step = plan->steps; step < plan->steps + plan->step_count; step++)
    if (is_large_sum(plan, step)) count += step->node->input_count - 2;
  if (count == plan->step_count) return true;
  splitter s = {plan, CG_NEW(&planner->scratch, placed_step, count), 0,
                CG_NEW(&planner->scratch, int, plan->slot_count)};
  cg_step *steps = CG_NEW(&plan->arena, cg_step, count);
  if (!s.steps || !s.made_at || !steps) return cg_fail_memory(planner->run->error);
  for (int position = 0; position < plan->step_count; position++) {
    const cg_step *step = &plan->steps[position];
    for (int k = 0; k < step->node->output_count; k++) s.made_at[step->first_output + k] = position;
    if (!is_large_sum(plan, step))
      append(&s, *step, position);
    else if (!split(&s, step, position))
      return cg_fail_memory(planner->run->error);
  }
  qsort(s.steps, (size_t)count, sizeof *s.steps, by_place);
  for (int k = 0; k < count; k++) steps[k] = s.steps[k].step;
  plan->steps = steps;
  plan->step_count = count;
  return cg_find_lifetimes(planner);
}
