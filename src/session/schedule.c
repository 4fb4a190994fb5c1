// Turns the needed nodes into steps, and gives reads and writes of variables their defined order.
//
// A variable has a version from before the run and one after each write; writes apply in order of creation.
// A read step puts each version in a slot of its own, and a node takes the version of the last write that it
// depends on. That fixes the results. Writes are then put as late as they can go, so that the readers of the
// old version are usually done and the write needs no copy.
#include "session/plan.h"

#include <stdlib.h>

typedef struct version {
  int write; // the number of the write that made it
  int slot;
  const struct version *previous;
} version;

typedef struct {
  const cg_node *node;
  int level;            // the most writes on any path to this node
  int write;            // its number among the writes, or -1
  uint64_t *depends_on; // a bit for each write that comes before it; NULL if none does
  int first_output;
  int *input_slots;
  const version *latest; // of a variable; NULL while no write has been met
  int latest_level;
  bool needs_old_value; // of a variable: a write reads it before any has set it
  bool is_awaited;      // it is fetched as an op, or is a control input
} entry;

typedef struct {
  cg_planner *planner;
  entry *entries; // parallel to planner->nodes
  int write_count;
} scheduler;

static entry *entry_of(const scheduler *s, const cg_node *node) {
  int position = s->planner->position[node->id];
  return position ? &s->entries[position - 1] : NULL;
}

static const entry *predecessor(const scheduler *s, const cg_node *node, int k) {
  if (k >= node->input_count) return entry_of(s, node->controls[k - node->input_count]);
  cg_endpoint input = cg_input_of(s->planner, node, k);
  return cg_fed_slot(s->planner, input) == CG_NO_SLOT ? entry_of(s, input.node) : NULL;
}

static bool inherit_writes(const scheduler *s, entry *e) {
  int words = (s->write_count + 63) / 64;
  bool owned = false;
  for (int k = 0; k < e->node->input_count + e->node->control_count; k++) {
    const entry *from = predecessor(s, e->node, k);
    if (!from) continue;
    e->level = (int)cg_max(e->level, from->level + (from->write >= 0));
    if (from->write < 0 && (!from->depends_on || from->depends_on == e->depends_on)) continue;
    if (from->write < 0 && !e->depends_on) {
      e->depends_on = from->depends_on;
      continue;
    }
    if (!owned) {
      const uint64_t *shared = e->depends_on;
      e->depends_on = CG_NEW(&s->planner->scratch, uint64_t, words);
      if (!e->depends_on) return false;
      for (int word = 0; shared && word < words; word++) e->depends_on[word] = shared[word];
      owned = true;
    }
    for (int word = 0; from->depends_on && word < words; word++)
      e->depends_on[word] |= from->depends_on[word];
    if (from->write >= 0) e->depends_on[from->write / 64] |= (uint64_t)1 << from->write % 64;
  }
  return true;
}

// The slot that `reader` takes a tensor from. Without a reader, as for a fetch, that is a variable's last
// version.
static int slot_of(const scheduler *s, cg_endpoint tensor, const entry *reader) {
  int fed = cg_fed_slot(s->planner, tensor);
  if (fed != CG_NO_SLOT) return fed;
  if (cg_is_alias(tensor.node)) return slot_of(s, tensor.node->inputs[0], reader);
  const entry *source = entry_of(s, tensor.node);
  for (const version *v = source->latest; v && (!reader || reader->depends_on); v = v->previous)
    if (!reader || reader->depends_on[v->write / 64] >> v->write % 64 & 1) return v->slot;
  return source->first_output + tensor.index;
}

static entry *written_variable(const scheduler *s, const cg_node *node, int input) {
  return cg_node_writes(node, input) ? entry_of(s, node->inputs[input].node->variable) : NULL;
}

// The versions that a write makes take the slots after its outputs.
static bool add_versions(const scheduler *s, entry *e) {
  const cg_node *node = e->node;
  for (int k = 0; k < node->input_count; k++) {
    const entry *variable = written_variable(s, node, k);
    if (variable) e->level = (int)cg_max(e->level, variable->latest_level);
  }
  for (int k = 0; k < node->input_count; k++) {
    entry *variable = written_variable(s, node, k);
    if (!variable) continue;
    version *made = CG_NEW(&s->planner->scratch, version, 1);
    if (!made) return false;
    *made = (version){e->write, s->planner->plan->slot_count++, variable->latest};
    if (!variable->latest && !(node->op->flags & CG_OP_TAKES_UNINITIALIZED)) variable->needs_old_value = true;
    variable->latest = made;
    variable->latest_level = e->level;
  }
  return true;
}

// For what later passes make of the node: partial sums, and a packed operand.
static int spare_slots(const cg_node *node) {
  return node->op->flags & CG_OP_SUMS ? node->input_count - 1 : (node->op->flags & CG_OP_MULTIPLIES) != 0;
}

static bool connect(const scheduler *s, entry *e) {
  cg_plan *plan = s->planner->plan;
  const cg_node *node = e->node;
  e->input_slots = CG_NEW(&plan->arena, int, node->input_count);
  if (!e->input_slots || (s->write_count > 0 && !inherit_writes(s, e))) return false;
  for (int k = 0; k < node->input_count; k++)
    e->input_slots[k] =
        cg_node_writes(node, k) ? CG_NO_SLOT : slot_of(s, cg_input_of(s->planner, node, k), e);
  e->first_output = plan->slot_count;
  plan->slot_count += node->output_count + spare_slots(node);
  return e->write < 0 || add_versions(s, e);
}

static bool has_control(const cg_node *node, const cg_node *control) {
  for (int k = 0; k < node->control_count; k++)
    if (node->controls[k] == control) return true;
  return false;
}

static bool only_groups(const cg_node *node) { return node->output_count == 0 && node->input_count == 0; }

// `tuple` makes each of an op's gradients wait for a group of them all. That is meant to order them, and must
// not compute those that nothing uses, such as the gradient of a network's input.
//
// Such a gate is known by its shape: an identity that waits for a group which holds its own input. A GraphDef
// has no field for a mark, and imported graphs, TensorFlow's too, must run as built ones do. A script that
// builds this shape itself is treated alike: of the group's members, only the used and the stateful ones run.
static bool is_gate_of(const cg_node *control, const cg_node *node) {
  return node->op->flags & CG_OP_FORWARDS && only_groups(control) &&
         has_control(control, node->inputs[0].node);
}

static void mark_awaited(const scheduler *s) {
  const cg_plan *plan = s->planner->plan;
  for (int k = 0; k < plan->fetch_count; k++) {
    entry *fetched = plan->fetches[k].index == CG_WHOLE_NODE ? entry_of(s, plan->fetches[k].node) : NULL;
    if (fetched) fetched->is_awaited = true;
  }
  for (int at = s->planner->node_count - 1; at >= 0; at--) {
    const cg_node *node = s->entries[at].node;
    if (only_groups(node) && !s->entries[at].is_awaited) continue;
    for (int k = 0; k < node->control_count; k++) {
      entry *control = entry_of(s, node->controls[k]);
      if (control && !is_gate_of(control->node, node)) control->is_awaited = true;
    }
  }
}

static int by_turn(const void *a, const void *b) {
  const entry *x = a, *y = b;
  if (x->level != y->level) return x->level - y->level;
  if ((x->write >= 0) != (y->write >= 0)) return x->write >= 0 ? 1 : -1;
  return x->node->id - y->node->id;
}

static bool add_step(const scheduler *s, cg_step step) {
  cg_planner *planner = s->planner;
  if (step.node->op->flags & CG_OP_STATEFUL) {
    step.state = cg_state_of(planner->states, step.node);
    if (!step.state) return false;
  }
  planner->plan->steps[planner->plan->step_count++] = step;
  return true;
}

static bool add_steps(const scheduler *s, const entry *e) {
  const cg_node *node = e->node;
  if (cg_is_alias(node)) return true;
  bool is_variable = node->op->flags & CG_OP_VARIABLE;
  cg_step step = {.node = node,
                  .reads_variable = is_variable,
                  .is_awaited = e->is_awaited,
                  .input_slots = e->input_slots,
                  .first_output = e->first_output};
  step.required = !is_variable && (!s->planner->optimize || node->op->flags & CG_OP_STATEFUL);
  if (!add_step(s, step)) return false;
  int slot = e->first_output + node->output_count;
  for (int k = 0; k < node->input_count; k++)
    if (cg_node_writes(node, k) && !add_step(s, (cg_step){.node = node->inputs[k].node->variable,
                                                          .reads_variable = true,
                                                          .first_output = slot++}))
      return false;
  return true;
}

// Marks the version from before the run as used, so that it counts as read and must have been initialized.
static void mark_old_values_needed(const scheduler *s) {
  for (int k = 0; k < s->planner->node_count; k++)
    if (s->entries[k].needs_old_value) s->planner->plan->slots[s->entries[k].first_output].used = true;
}

static bool schedule(scheduler *s) {
  cg_planner *planner = s->planner;
  cg_plan *plan = planner->plan;
  int most_steps = planner->node_count;
  for (int k = 0; k < planner->node_count; k++) {
    const cg_node *node = planner->nodes[k];
    s->entries[k] = (entry){.node = node, .write = node->by_ref ? s->write_count++ : -1};
    if (node->by_ref) most_steps += node->input_count;
  }
  plan->slot_count = plan->feed_count;
  for (int k = 0; k < planner->node_count; k++)
    if (!connect(s, &s->entries[k])) return false;
  for (int k = 0; k < plan->fetch_count; k++)
    plan->fetch_slots[k] =
        plan->fetches[k].index == CG_WHOLE_NODE ? CG_NO_SLOT : slot_of(s, plan->fetches[k], NULL);

  plan->steps = CG_NEW(&plan->arena, cg_step, most_steps);
  plan->slots = CG_NEW(&plan->arena, cg_slot, plan->slot_count);
  plan->values = CG_NEW(&plan->arena, cg_tensor, plan->slot_count);
  if (!plan->steps || !plan->slots || !plan->values) return false;
  mark_old_values_needed(s);
  mark_awaited(s);
  qsort(s->entries, (size_t)planner->node_count, sizeof(entry), by_turn);
  for (int k = 0; k < planner->node_count; k++)
    if (!add_steps(s, &s->entries[k])) return false;
  return true;
}

// Judged before any step is optimized away, so that the optimizer does not change which runs fail.
static bool list_needed_variables(cg_planner *planner) {
  cg_plan *plan = planner->plan;
  bool *met = CG_NEW(&planner->scratch, bool, planner->node_count);
  plan->needed_variables = CG_NEW(&plan->arena, const cg_node *, plan->step_count);
  if (!met || !plan->needed_variables) return false;
  for (int k = 0; k < plan->fetch_count; k++)
    if (plan->fetch_slots[k] != CG_NO_SLOT) plan->slots[plan->fetch_slots[k]].used = true;
  for (const cg_step *step = plan->steps; step < plan->steps + plan->step_count; step++)
    for (int k = 0; k < cg_step_input_count(step); k++)
      if (step->input_slots[k] != CG_NO_SLOT) plan->slots[step->input_slots[k]].used = true;
  for (const cg_step *step = plan->steps; step < plan->steps + plan->step_count; step++) {
    bool *is_later_version = &met[planner->position[step->node->id] - 1];
    if (step->reads_variable && !*is_later_version && plan->slots[step->first_output].used)
      plan->needed_variables[plan->needed_variable_count++] = step->node;
    *is_later_version = true;
  }
  return true;
}

bool cg_schedule(cg_planner *planner) {
  scheduler s = {planner, CG_NEW(&planner->scratch, entry, planner->node_count), 0};
  return (s.entries && schedule(&s) && list_needed_variables(planner)) || cg_fail_memory(planner->run->error);
}
