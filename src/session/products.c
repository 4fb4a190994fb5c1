// Rewrites float32 matrix products, without changing a bit of any result:
//   * one whose result is split, with a single part used, computes only those columns;
//   * one whose result is only added to another tensor adds to that as it goes;
//   * a right operand that several share, as the steps of a recurrent network do, is packed once.
// One exception: an infinity or NaN in the dropped columns would have ruled out the kernel that skips zeros,
// which adds in another order.
#include "session/plan.h"

#include "kernels/dense_matmul.h"
#include "kernels/elementwise.h"
#include "kernels/matmul.h"
#include "kernels/sparse_matmul.h"

enum { FEWEST_WORK = 1 << 16, FEWEST_SHARERS = 3, LARGEST_PACKED_ELEMENTS = 1 << 22, NO_INPUT = -1 };

// The node of a rewritten step. Inputs 0 and 1 are the operands.
typedef struct {
  cg_node node;
  cg_product whole; // without its pointers
  int64_t first_column, columns;
  int addend, panels; // positions of further inputs
} product_node;

static cg_product wanted_part(const product_node *n, const cg_tensor *a, const cg_tensor *b, void *c) {
  cg_product p = n->whole;
  p.a = a->data;
  p.b = (const float *)b->data + n->first_column * (p.transpose_b ? p.b_stride : 1);
  p.c = c;
  p.n = p.c_stride = n->columns;
  return p;
}

static bool run_product(cg_call *call) {
  const product_node *n = (const product_node *)call->node;
  cg_tensor *out = call->outputs;
  cg_product whole = n->whole;
  whole.a = call->inputs[0]->data;
  bool is_sparse = cg_sparse_matmul_pays(&whole);
  bool adds_at_once =
      n->addend != NO_INPUT && !is_sparse && whole.k <= CG_MOST_BLOCK_TERMS && cg_call_owns(call, n->addend);
  if (adds_at_once) *out = cg_tensor_share(call->inputs[n->addend]);
  if (!adds_at_once && !cg_tensor_allocate(out, call->error)) return false;
  cg_product p = wanted_part(n, call->inputs[0], call->inputs[1], out->data);
  p.accumulate = adds_at_once;
  const float *panels = n->panels == NO_INPUT ? NULL : call->inputs[n->panels]->data;
  if (!(is_sparse && cg_sparse_matmul(&p)) && !cg_dense_matmul(&p, panels, call->error)) return false;
  if (n->addend != NO_INPUT && !adds_at_once) cg_binary(CG_Add, call->inputs[n->addend], out, out);
  return true;
}

static bool run_packing(cg_call *call) {
  cg_product p = wanted_part((const product_node *)call->node, call->inputs[0], call->inputs[0], NULL);
  cg_dense_pack(&p, call->outputs->data);
  return true;
}

static const cg_op product_op = {"MatMul", .run = run_product, .flags = CG_OP_ALLOCATES};
static const cg_op packing_op = {"MatMul", .run = run_packing};

typedef struct {
  int uses;
  cg_step *user;                  // the last
  const cg_step *first_sharer[2]; // as a right operand: as stored, and transposed
  int sharers[2];
} slot_use;

typedef struct {
  cg_plan *plan;
  slot_use *of; // by slot
  int *made_at; // by slot: 1 + the position of its step
} rewriter;

static product_node *as_product(const cg_step *step) {
  return step->node->op == &product_op ? (product_node *)step->node : NULL;
}

static void add_input(cg_plan *plan, cg_step *step, int slot, int *position) {
  *position = as_product(step)->node.input_count++;
  step->input_slots[*position] = slot;
  step->inputs[*position] = &plan->values[slot];
}

// False only when out of memory.
static bool adopt(cg_plan *plan, cg_step *step) {
  if (!(step->node->op->flags & CG_OP_MULTIPLIES) || step->dynamic) return true;
  cg_product p = cg_product_of(step->inputs[0], step->inputs[1], step->node->attrs[0].integer,
                               step->node->attrs[1].integer);
  if (!cg_is_general_product(&p) || (double)p.m * (double)p.n * (double)p.k < FEWEST_WORK) return true;
  product_node *n = CG_NEW(&plan->arena, product_node, 1);
  int *slots = CG_NEW(&plan->arena, int, 4);
  cg_tensor **inputs = CG_NEW(&plan->arena, cg_tensor *, 4);
  if (!n || !slots || !inputs) return false;
  *n = (product_node){*step->node, p, 0, p.n, NO_INPUT, NO_INPUT};
  n->node.op = &product_op;
  for (int k = 0; k < 2; k++) {
    slots[k] = step->input_slots[k];
    inputs[k] = step->inputs[k];
  }
  *step = (cg_step){.node = &n->node,
                    .required = step->required,
                    .input_slots = slots,
                    .inputs = inputs,
                    .first_output = step->first_output,
                    .spare_slot = step->first_output + 1};
  return true;
}

// The user's step is dropped with the unused ones.
static void take_over(const rewriter *r, cg_step *step, cg_step *user, int slot) {
  step->first_output = slot;
  r->made_at[slot] = (int)(step - r->plan->steps) + 1;
  user->is_absorbed = true;
}

static void prune_columns(const rewriter *r, cg_step *step, cg_step *split) {
  product_node *n = as_product(step);
  int64_t column = 0, first = 0;
  int used = CG_NO_SLOT;
  for (int slot = split->first_output; slot < split->first_output + split->node->output_count; slot++) {
    const cg_shape *part = &r->plan->slots[slot].shape;
    if (part->dims[0] != n->whole.m || (r->plan->slots[slot].used && used != CG_NO_SLOT)) return;
    if (r->plan->slots[slot].used) first = column;
    if (r->plan->slots[slot].used) used = slot;
    column += part->dims[1];
  }
  cg_product part = n->whole;
  part.n = r->plan->slots[used].shape.dims[1];
  if (!cg_is_general_product(&part)) return;
  n->first_column = first;
  n->columns = part.n;
  take_over(r, step, split, used);
}

static void absorb_user(const rewriter *r, cg_step *step) {
  const slot_use *use = &r->of[step->first_output];
  cg_step *user = use->user;
  if (use->uses != 1 || !user || user->dynamic || user->is_absorbed || user->required) return;
  if (user->node->op->flags & CG_OP_SPLITS) prune_columns(r, step, user);
  if (!(user->node->op->flags & CG_OP_SUMS) || user->node->input_count != 2) return;
  int other = user->input_slots[user->input_slots[0] == step->first_output];
  if (r->made_at[other] > step - r->plan->steps || other == step->input_slots[0] ||
      other == step->input_slots[1])
    return;
  add_input(r->plan, step, other, &as_product(step)->addend);
  take_over(r, step, user, user->first_output);
}

static bool packs_alike(const product_node *a, const product_node *b) {
  return a->first_column == b->first_column && a->columns == b->columns;
}

static slot_use *weights_of(const rewriter *r, const cg_step *step, int *form) {
  const product_node *n = as_product(step);
  if (!n || n->whole.k * n->columns > LARGEST_PACKED_ELEMENTS) return NULL;
  slot_use *use = &r->of[step->input_slots[1]];
  *form = n->whole.transpose_b;
  if (!use->first_sharer[*form]) use->first_sharer[*form] = step;
  return packs_alike(n, as_product(use->first_sharer[*form])) ? use : NULL;
}

static bool add_packing(cg_plan *plan, const cg_step *user, cg_step *step) {
  product_node *n = cg_arena_copy(&plan->arena, user->node, sizeof *n);
  if (!n) return false;
  n->node.op = &packing_op;
  n->node.input_count = 1;
  *step = (cg_step){.node = &n->node,
                    .is_partial = true,
                    .input_slots = user->input_slots + 1,
                    .inputs = user->inputs + 1,
                    .first_output = user->spare_slot};
  cg_shape shape = cg_vector_shape(cg_dense_packed_floats(n->whole.k, n->columns));
  plan->values[user->spare_slot] = (cg_tensor){.dtype = CG_FLOAT32, .shape = shape};
  plan->slots[user->spare_slot].shape = shape;
  return true;
}

static bool share_weights(const rewriter *r) {
  cg_plan *plan = r->plan;
  int count = 0, form;
  for (const cg_step *step = plan->steps; step < plan->steps + plan->step_count; step++) {
    slot_use *use = weights_of(r, step, &form);
    count += use && ++use->sharers[form] == FEWEST_SHARERS;
  }
  cg_step *steps = count > 0 ? CG_NEW(&plan->arena, cg_step, plan->step_count + count) : NULL, *next = steps;
  for (cg_step *step = plan->steps; steps && step < plan->steps + plan->step_count; step++) {
    const slot_use *use = weights_of(r, step, &form);
    if (use && use->sharers[form] >= FEWEST_SHARERS) {
      if (use->first_sharer[form] == step && !add_packing(plan, step, next++)) return false;
      add_input(plan, step, use->first_sharer[form]->spare_slot, &as_product(step)->panels);
    }
    *next++ = *step;
  }
  if (steps) plan->steps = steps;
  if (steps) plan->step_count += count;
  return steps || count == 0;
}

bool cg_rewrite_products(cg_planner *planner) {
  cg_plan *plan = planner->plan;
  bool has_products = false;
  for (cg_step *step = plan->steps; step < plan->steps + plan->step_count; step++) {
    if (!adopt(plan, step)) return cg_fail_memory(planner->run->error);
    has_products |= as_product(step) != NULL;
  }
  if (!has_products) return true;
  rewriter r = {plan, CG_NEW(&planner->scratch, slot_use, plan->slot_count),
                CG_NEW(&planner->scratch, int, plan->slot_count)};
  if (!r.of || !r.made_at) return cg_fail_memory(planner->run->error);
  for (int k = 0; k < plan->fetch_count; k++)
    if (plan->fetch_slots[k] != CG_NO_SLOT) r.of[plan->fetch_slots[k]].uses++;
  for (cg_step *step = plan->steps; step < plan->steps + plan->step_count; step++) {
    for (int k = 0; k < step->node->output_count; k++)
      r.made_at[step->first_output + k] = (int)(step - plan->steps) + 1;
    for (int k = 0; k < cg_step_input_count(step); k++) {
      if (step->input_slots[k] == CG_NO_SLOT) continue;
      r.of[step->input_slots[k]].uses++;
      r.of[step->input_slots[k]].user = step;
    }
  }
  for (cg_step *step = plan->steps; step < plan->steps + plan->step_count; step++)
    if (as_product(step)) absorb_user(&r, step);
  return share_weights(&r) ? cg_find_lifetimes(planner) : cg_fail_memory(planner->run->error);
}
