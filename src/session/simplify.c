// One pass over the steps that infers their shapes from the feeds'. When optimizing, it also computes small
// constants, skips identities, and lets a step stand in for later ones that would compute the same.
#include "session/plan.h"

#include "tensor/list.h"

enum { FOLDED_ELEMENTS = 1 << 14 };

typedef struct {
  cg_planner *planner;
  int *stand_in;        // by slot: the slot that holds its value
  const cg_step **seen; // an open-addressed set of the pure steps so far
  uint64_t seen_mask;
} simplifier;

static uint64_t hash_step(const cg_step *step) {
  const cg_node *node = step->node;
  uint64_t hash = cg_hash_mix(0, (uintptr_t)node->op);
  for (int k = 0; k < node->input_count; k++) hash = cg_hash_mix(hash, (uint64_t)step->input_slots[k]);
  for (int k = 0; k < node->op->signature->attr_count; k++)
    hash = cg_hash_mix(hash, cg_attr_hash(&node->attrs[k]));
  return hash;
}

static bool computes_the_same(const cg_step *a, const cg_step *b) {
  if (a->node->op != b->node->op || a->node->input_count != b->node->input_count) return false;
  for (int k = 0; k < a->node->input_count; k++)
    if (a->input_slots[k] != b->input_slots[k]) return false;
  for (int k = 0; k < a->node->op->signature->attr_count; k++)
    if (!cg_attr_equal(&a->node->attrs[k], &b->node->attrs[k])) return false;
  return true;
}

// Returns the first step that computes what this one does, which may be this one.
static const cg_step *first_like(const simplifier *s, const cg_step *step) {
  uint64_t at = hash_step(step) & s->seen_mask;
  while (s->seen[at] && !computes_the_same(s->seen[at], step)) at = (at + 1) & s->seen_mask;
  if (!s->seen[at]) s->seen[at] = step;
  return s->seen[at];
}

static bool has_stand_in(const simplifier *s, const cg_step *step) {
  unsigned flags = step->node->op->flags;
  if (!s->planner->optimize || flags & CG_OP_STATEFUL) return false;
  int first = flags & CG_OP_FORWARDS ? step->input_slots[0] : first_like(s, step)->first_output;
  for (int k = 0; k < step->node->output_count; k++)
    s->stand_in[step->first_output + k] = s->stand_in[first + k];
  return first != step->first_output;
}

static cg_tensor variable_description(const cg_node *variable, const cg_node_state *state) {
  return (cg_tensor){.dtype = variable->outputs[0].dtype,
                     .shape = state->shape_varies ? CG_ANY_SHAPE : variable->outputs[0].shape};
}

// Sets step->inputs, and in `described` what is known of each now.
static bool link_inputs(const simplifier *s, cg_step *step, cg_tensor **described) {
  cg_planner *planner = s->planner;
  for (int k = 0; k < step->node->input_count; k++) {
    if (step->input_slots[k] != CG_NO_SLOT) {
      described[k] = step->inputs[k] = &planner->plan->values[step->input_slots[k]];
      continue;
    }
    const cg_node *variable = step->node->inputs[k].node->variable;
    cg_node_state *state = cg_state_of(planner->states, variable);
    described[k] = CG_NEW(&planner->scratch, cg_tensor, 1);
    if (!state || !described[k]) return false;
    *described[k] = variable_description(variable, state);
    step->inputs[k] = &state->value;
  }
  return true;
}

static bool changes_nothing(const cg_call *call) {
  return call->node->op->flags & CG_OP_MAY_FORWARD && call->outputs[0].dtype == call->inputs[0]->dtype &&
         cg_shape_equal(&call->outputs[0].shape, &call->inputs[0]->shape);
}

static bool infer_step(const simplifier *s, cg_step *step) {
  cg_planner *planner = s->planner;
  cg_plan *plan = planner->plan;
  const cg_node *node = step->node;
  cg_tensor **described = CG_NEW(&planner->scratch, cg_tensor *, node->input_count);
  step->inputs = CG_NEW(&plan->arena, cg_tensor *, node->input_count);
  if (!described || !step->inputs || !link_inputs(s, step, described))
    return cg_fail_memory(planner->run->error);
  cg_call call = {.node = node,
                  .inputs = described,
                  .outputs = &plan->values[step->first_output],
                  .error = planner->run->error};
  for (int k = 0; k < node->output_count; k++) call.outputs[k].dtype = node->outputs[k].dtype;
  if (!cg_call_infer(&call)) return cg_run_blame(planner->run, node, 1);

  bool folded = planner->optimize && cg_call_fold(&call, FOLDED_ELEMENTS);
  step->dynamic = call.lacked_value || !node->op->run;
  for (int k = 0; k < node->input_count; k++) step->dynamic |= !cg_shape_is_known(&described[k]->shape);
  for (int k = 0; k < node->output_count; k++) {
    step->dynamic |= !cg_shape_is_known(&call.outputs[k].shape);
    plan->slots[step->first_output + k] = (cg_slot){.shape = call.outputs[k].shape, .constant = folded};
    if (!planner->optimize) cg_tensor_release(&call.outputs[k]);
  }
  if (planner->optimize && !step->dynamic && changes_nothing(&call))
    s->stand_in[step->first_output] = step->input_slots[0];
  return true;
}

static bool simplify_step(const simplifier *s, cg_step *step) {
  cg_plan *plan = s->planner->plan;
  if (step->reads_variable) {
    plan->values[step->first_output] = variable_description(step->node, step->state);
    plan->slots[step->first_output].shape = plan->values[step->first_output].shape;
    return true;
  }
  for (int k = 0; k < step->node->input_count; k++)
    if (step->input_slots[k] != CG_NO_SLOT) step->input_slots[k] = s->stand_in[step->input_slots[k]];
  return has_stand_in(s, step) || infer_step(s, step);
}

static void note_reshaped_variables(cg_planner *planner) {
  for (int k = 0; k < planner->node_count; k++) {
    const cg_node *node = planner->nodes[k];
    int attr = cg_find_attr(node->op->signature, "validate_shape");
    if (!node->variable || attr == CG_NO_ATTR || node->attrs[attr].integer) continue;
    cg_node_state *state = cg_state_of(planner->states, node->variable); // made when it was scheduled
    planner->outdates_other_plans |= !state->shape_varies;
    state->shape_varies = true;
  }
}

// A fed list is described by an empty one that knows the shape of its items, so that a loop's body is planned
// for that shape.
static bool describe_items(cg_tensor *description, cg_shape items, cg_error *error) {
  if (items.rank == CG_ANY) return true;
  cg_list *list = cg_list_new(description, CG_NO_DTYPE, CG_ANY_SHAPE, 0, error);
  if (list) cg_list_note_shape(list, items);
  description->partial = true;
  return list != NULL;
}

static void require_awaited(const simplifier *s) {
  cg_plan *plan = s->planner->plan;
  for (int k = plan->step_count - 1; k >= 0; k--) { // a stand-in comes earlier
    cg_step *step = &plan->steps[k];
    if (step->reads_variable || step->node->output_count == 0) continue;
    if (step->is_awaited) plan->slots[s->stand_in[step->first_output]].is_awaited = true;
    for (int slot = step->first_output; slot < step->first_output + step->node->output_count; slot++)
      step->required |= plan->slots[slot].is_awaited && !plan->slots[slot].constant;
  }
}

bool cg_simplify(cg_planner *planner) {
  cg_plan *plan = planner->plan;
  simplifier s = {.planner = planner, .seen_mask = 15};
  while (s.seen_mask < 2 * (uint64_t)plan->step_count) s.seen_mask = 2 * s.seen_mask + 1;
  s.seen = CG_NEW(&planner->scratch, const cg_step *, s.seen_mask + 1);
  s.stand_in = CG_NEW(&planner->scratch, int, plan->slot_count);
  if (!s.seen || !s.stand_in) return cg_fail_memory(planner->run->error);
  for (int slot = 0; slot < plan->slot_count; slot++) s.stand_in[slot] = slot;
  for (int k = 0; k < plan->feed_count; k++) {
    const cg_tensor *fed = planner->run->feed_values[k];
    plan->values[k] = (cg_tensor){.dtype = fed->dtype, .shape = fed->shape};
    plan->slots[k].shape = fed->shape;
    if (!describe_items(&plan->values[k], plan->item_shapes[k], planner->run->error)) return false;
  }
  note_reshaped_variables(planner);
  for (int k = 0; k < plan->step_count; k++)
    if (!simplify_step(&s, &plan->steps[k])) return false;
  for (int k = 0; k < plan->fetch_count; k++)
    if (plan->fetch_slots[k] != CG_NO_SLOT) plan->fetch_slots[k] = s.stand_in[plan->fetch_slots[k]];
  require_awaited(&s);
  return true;
}
