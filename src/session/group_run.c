// Runs a group.
#include "session/group.h"

#include "base/parallel.h"

typedef struct {
  const cg_step *members;
  const cg_group *group;
  char *scratch; // for each worker
  int64_t *nanos;
  cg_buffer *shared[CG_MOST_MEMBERS];
} job;

static void cut(const cg_operand *operand, char *scratch, int64_t first_row, int64_t rows, cg_tensor *part) {
  *part = *operand->value;
  if (operand->row_bytes == 0) return;
  part->shape.dims[0] = rows;
  part->data = operand->scratch_offset == CG_NOT_IN_SCRATCH
                   ? (char *)part->data + first_row * operand->row_bytes
                   : scratch + operand->scratch_offset;
}

static void run_block(void *context, int64_t index, int worker) {
  const job *j = context;
  const cg_group *group = j->group;
  cg_row_block block = {index * group->block_rows, worker};
  int64_t rows = cg_min(group->block_rows, group->rows - block.first_row);
  char *scratch = j->scratch + worker * group->scratch_bytes;
  cg_tensor parts[2 * CG_MOST_ROW_OPERANDS], *inputs[CG_MOST_ROW_OPERANDS];
  for (int k = 0; k < CG_MOST_ROW_OPERANDS; k++) inputs[k] = &parts[k];
  cg_error unused;
  for (int member = 0; member < group->member_count; member++) {
    const cg_node *node = j->members[member].node;
    int64_t start = j->nanos && worker == 0 ? cg_monotonic_nanos() : 0;
    for (int k = 0; k < node->input_count + node->output_count; k++)
      cut(&group->operands[member][k], scratch, block.first_row, rows, &parts[k]);
    cg_call call = {.node = node, .inputs = inputs, .outputs = parts + node->input_count, .error = &unused};
    block.shared = j->shared[member] ? j->shared[member]->data : NULL;
    if (node->op->by_rows->run_block)
      node->op->by_rows->run_block(&call, &block);
    else
      node->op->run(&call);
    if (start) j->nanos[member] += cg_monotonic_nanos() - start;
  }
}

static cg_call whole_call(const cg_plan *plan, const cg_step *step, cg_run *run) {
  return (cg_call){.node = step->node,
                   .inputs = step->inputs,
                   .outputs = &plan->values[step->first_output],
                   .state = step->state,
                   .error = run->error};
}

static bool begin_member(job *j, int member, cg_call call) {
  const cg_operand *outputs = j->group->operands[member] + call.node->input_count;
  for (const cg_operand *out = outputs; out < outputs + call.node->output_count; out++) {
    if (out->donor && cg_tensor_is_unique(out->donor)) {
      out->value->buffer = cg_buffer_retain(out->donor->buffer);
      out->value->data = out->donor->data;
    } else if (out->scratch_offset == CG_NOT_IN_SCRATCH && !cg_tensor_allocate(out->value, call.error)) {
      return false;
    }
  }
  if (!call.node->op->by_rows->begin) return true;
  j->shared[member] = call.node->op->by_rows->begin(&call);
  return j->shared[member] || cg_fail_memory(call.error);
}

static bool run_members(const cg_plan *plan, job *j, cg_run *run) {
  int count = j->group->member_count;
  for (int k = 0; k < count; k++)
    if (!begin_member(j, k, whole_call(plan, &j->members[k], run)))
      return cg_run_blame(run, j->members[k].node, 1);
  cg_parallel_tasks(cg_ceil_div(j->group->rows, j->group->block_rows), run_block, j);
  for (int k = 0; k < count; k++) {
    cg_call call = whole_call(plan, &j->members[k], run);
    if (call.node->op->by_rows->finish && !call.node->op->by_rows->finish(&call, j->shared[k]->data))
      return cg_run_blame(run, call.node, 1);
  }
  return true;
}

// The calling thread's time for each member is scaled so that they add up to the group's.
static void share_time(int64_t *nanos, int count, int64_t whole) {
  double measured = 0;
  for (int k = 0; k < count; k++) measured += (double)++nanos[k];
  for (int k = 0; k < count; k++) nanos[k] = (int64_t)((double)nanos[k] / measured * (double)whole);
}

bool cg_group_run(const cg_plan *plan, const cg_step *leader, cg_run *run, int64_t *nanos) {
  job j = {leader, leader->group, .nanos = nanos};
  int64_t start = nanos ? cg_monotonic_nanos() : 0;
  cg_buffer *scratch = cg_buffer_new((size_t)(cg_thread_count() * j.group->scratch_bytes));
  if (!scratch) return cg_fail_memory(run->error);
  j.scratch = scratch->data;
  bool succeeded = run_members(plan, &j, run);
  for (int k = 0; k < j.group->member_count; k++) cg_buffer_release(j.shared[k]);
  cg_buffer_release(scratch);
  if (nanos) share_time(nanos, j.group->member_count, cg_monotonic_nanos() - start);
  return succeeded;
}
