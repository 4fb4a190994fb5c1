// Lays out a group's memory.
#include "session/group.h"

// A block of the widest value; a few such blocks fit the first-level cache, and all fit the second.
enum { BLOCK_BYTES = 32 << 10, SHARED_BYTES = 256 << 10, FEWEST_ELEMENTS = 1 << 11, FEW_ROWS = 8 };

static int64_t row_bytes_of(const cg_tensor *value) {
  return (int64_t)cg_tensor_bytes(value) / value->shape.dims[0];
}

static bool suits_blocks(const cg_tensor *value, int64_t *rows, int64_t *most_elements) {
  if (value->shape.rank == 0 || cg_tensor_count(value) == 0 || value->dtype == CG_STRING ||
      cg_is_handle(value->dtype))
    return false;
  if (*rows == 0) *rows = value->shape.dims[0];
  *most_elements = cg_max(*most_elements, cg_tensor_count(value));
  return value->shape.dims[0] == *rows && (*rows >= FEW_ROWS || row_bytes_of(value) <= BLOCK_BYTES);
}

int64_t cg_step_rows(const cg_plan *plan, const cg_step *step, bool by_rows[CG_MOST_ROW_OPERANDS]) {
  const cg_node *node = step->node;
  const cg_row_form *form = node->op->by_rows;
  if (!form || step->reads_variable || step->dynamic || node->input_count > CG_MOST_ROW_OPERANDS ||
      node->output_count > CG_MOST_ROW_OPERANDS)
    return 0;
  cg_error unused;
  cg_call call = {
      .node = node, .inputs = step->inputs, .outputs = &plan->values[step->first_output], .error = &unused};
  for (int k = 0; k < node->input_count; k++) by_rows[k] = false;
  bool fits = form->cuts(&call, by_rows);
  int64_t rows = 0, most_elements = 0;
  for (int k = 0; k < node->input_count; k++)
    fits = fits && (!by_rows[k] || suits_blocks(step->inputs[k], &rows, &most_elements));
  for (int k = 0; k < node->output_count && !form->finish; k++)
    fits = fits && suits_blocks(&call.outputs[k], &rows, &most_elements);
  return fits && rows > 1 && most_elements >= FEWEST_ELEMENTS ? rows : 0;
}

// A place for a value's blocks that nothing needs any more: in scratch, or the memory of a dead input.
typedef struct {
  int64_t row_bytes, number;
  cg_tensor *input;
} place;

typedef struct {
  cg_plan *plan;
  cg_step *members;
  cg_group *group;
  int free_count;
  place free[CG_MOST_MEMBERS * CG_MOST_ROW_OPERANDS];
  int scratch_count;
  int64_t scratch_row_bytes[CG_MOST_MEMBERS * CG_MOST_ROW_OPERANDS];
} layout;

static const cg_operand *made_before(const layout *l, int member, const cg_tensor *value) {
  for (int k = 0; k < member; k++) {
    const cg_node *node = l->members[k].node;
    for (int out = node->input_count; out < node->input_count + node->output_count; out++)
      if (l->group->operands[k][out].value == value) return &l->group->operands[k][out];
  }
  return NULL;
}

static bool dies_in_group(const layout *l, int slot) {
  for (const cg_step *step = l->members; step < l->members + l->group->member_count; step++)
    for (int k = 0; k < step->node->input_count; k++)
      if (step->dying[k] && step->input_slots[k] == slot) return true;
  return !l->plan->slots[slot].used;
}

// Other blocks may still read a value that some member takes whole.
static bool is_always_cut(const layout *l, int last_member, const cg_tensor *value) {
  for (int k = 0; k <= last_member; k++)
    for (int input = 0; input < l->members[k].node->input_count; input++)
      if (l->group->operands[k][input].value == value && l->group->operands[k][input].row_bytes == 0)
        return false;
  return true;
}

static void free_input(layout *l, int member, int input) {
  const cg_operand *dead = &l->group->operands[member][input];
  if (!l->members[member].dying[input] || !is_always_cut(l, member, dead->value)) return;
  bool in_scratch = dead->scratch_offset != CG_NOT_IN_SCRATCH;
  l->free[l->free_count++] = (place){dead->row_bytes, dead->scratch_offset, in_scratch ? NULL : dead->value};
}

static void place_output(layout *l, cg_operand *out, bool in_scratch) {
  for (int k = l->free_count - 1; k >= 0; k--) {
    place found = l->free[k];
    if (found.row_bytes != out->row_bytes || (found.input == NULL) != in_scratch) continue;
    out->scratch_offset = found.number;
    out->donor = found.input;
    l->free[k] = l->free[--l->free_count];
    return;
  }
  if (!in_scratch) return;
  out->scratch_offset = l->scratch_count;
  l->scratch_row_bytes[l->scratch_count++] = out->row_bytes;
}

static bool is_overwritten_in_place(const cg_step *step, const cg_tensor *out, int input) {
  return step->node->op->flags & CG_OP_IN_PLACE && input < 2 && step->inputs[input]->dtype == out->dtype &&
         cg_tensor_count(step->inputs[input]) == cg_tensor_count(out);
}

static void place_operands(layout *l, int member, int64_t *widest, int64_t *total) {
  const cg_step *step = &l->members[member];
  cg_operand *operands = l->group->operands[member];
  cg_tensor *outputs = &l->plan->values[step->first_output];
  int inputs = step->node->input_count;
  bool by_rows[CG_MOST_ROW_OPERANDS] = {0};
  l->group->rows = cg_step_rows(l->plan, step, by_rows);
  for (int k = 0; k < inputs; k++) {
    const cg_operand *made = made_before(l, member, step->inputs[k]);
    operands[k] = (cg_operand){step->inputs[k], by_rows[k] ? row_bytes_of(step->inputs[k]) : 0,
                               made ? made->scratch_offset : CG_NOT_IN_SCRATCH};
  }
  for (int k = 0; k < inputs; k++)
    if (is_overwritten_in_place(step, outputs, k)) free_input(l, member, k);
  for (int k = 0; k < step->node->output_count; k++) {
    bool is_whole = step->node->op->by_rows->finish;
    operands[inputs + k] =
        (cg_operand){&outputs[k], is_whole ? 0 : row_bytes_of(&outputs[k]), CG_NOT_IN_SCRATCH};
    if (!is_whole) place_output(l, &operands[inputs + k], dies_in_group(l, step->first_output + k));
  }
  for (int k = 0; k < inputs; k++)
    if (!is_overwritten_in_place(step, outputs, k)) free_input(l, member, k);
  for (int k = 0; k < inputs + step->node->output_count; k++) {
    *widest = cg_max(*widest, operands[k].row_bytes);
    *total += operands[k].row_bytes;
  }
}

// Blocks come in pairs of one size; narrow ones hold whole vectors.
static int64_t rows_of_block(int64_t rows, int64_t widest, int64_t total) {
  int64_t blocks = cg_max(cg_ceil_div(rows, cg_max(BLOCK_BYTES / widest, 1)), 1);
  if (blocks > 1 || rows * total >= SHARED_BYTES) blocks = cg_round_up(blocks, 2);
  int64_t even = cg_ceil_div(rows, blocks);
  return even > 512 ? cg_round_up(even, 64) : even;
}

// Until now an operand's offset was the number of its place.
static void settle_offsets(const layout *l) {
  cg_group *group = l->group;
  int64_t offsets[CG_COUNT(l->scratch_row_bytes)];
  for (int k = 0; k < l->scratch_count; k++) {
    offsets[k] = group->scratch_bytes;
    group->scratch_bytes += cg_round_up(group->block_rows * l->scratch_row_bytes[k], 64);
  }
  for (int k = 0; k < group->member_count; k++) {
    const cg_node *node = l->members[k].node;
    for (cg_operand *o = group->operands[k]; o < group->operands[k] + node->input_count + node->output_count;
         o++)
      if (o->scratch_offset != CG_NOT_IN_SCRATCH) o->scratch_offset = offsets[o->scratch_offset];
  }
}

bool cg_group_make(cg_plan *plan, cg_step *leader, int member_count) {
  cg_group *group = leader->group = CG_NEW(&plan->arena, cg_group, 1);
  if (!group) return false;
  *group = (cg_group){member_count, .operands = CG_NEW(&plan->arena, cg_operand *, member_count)};
  layout l = {plan, leader, group};
  int64_t widest = 1, total = 0;
  for (int k = 0; k < member_count; k++) {
    if (!group->operands) return false;
    group->operands[k] =
        CG_NEW(&plan->arena, cg_operand, leader[k].node->input_count + leader[k].node->output_count);
    if (!group->operands[k]) return false;
    place_operands(&l, k, &widest, &total);
  }
  group->block_rows = rows_of_block(group->rows, widest, total);
  settle_offsets(&l);
  return true;
}
