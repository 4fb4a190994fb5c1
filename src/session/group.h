// A group: consecutive steps of a plan that run together, a block of rows at a time. A value that only they
// use never exists whole: each worker keeps one block of it in scratch memory.
#pragma once

#include "graph/rows.h"
#include "session/plan.h"

enum { CG_MOST_MEMBERS = 48, CG_NOT_IN_SCRATCH = -1 };

typedef struct {
  cg_tensor *value;  // the plan's, for the type and shape, and the data unless it is in scratch
  int64_t row_bytes; // 0 if it is whole
  int64_t scratch_offset;
  cg_tensor *donor; // for an output: an input of the group whose memory it may take
} cg_operand;

typedef struct cg_group {
  int member_count;
  int64_t rows, block_rows, scratch_bytes;
  cg_operand **operands; // for each member: its inputs, then its outputs
} cg_group;

// The number of rows by which a step may join a group, or 0. `by_rows` gets which inputs are cut.
int64_t cg_step_rows(const cg_plan *plan, const cg_step *step, bool by_rows[CG_MOST_ROW_OPERANDS]);

// Makes the group of `leader` and the steps after it. Their lifetimes must be known.
bool cg_group_make(cg_plan *plan, cg_step *leader, int member_count);

// If `nanos` is not NULL, it gets for each member its share of the time. A failure blames the member.
bool cg_group_run(const cg_plan *plan, const cg_step *leader, cg_run *run, int64_t *nanos);
