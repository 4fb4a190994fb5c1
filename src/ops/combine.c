// Element-wise ops of more than two tensors: their sum, and the choice between two.
#include "base/parallel.h"
#include "kernels/copy.h"
#include "kernels/elementwise.h"
#include "ops/support/lists.h"
#include "ops/support/rows.h"

#include <string.h>

static bool infer_add_n(cg_call *call) {
  for (int k = 0; k < call->node->input_count; k++)
    if (!cg_shape_merge(cg_out(call, 0), cg_in(call, k)))
      return cg_invalid(call,
                        "all inputs must have the same shape, but number %d has %s and those before it %s",
                        k + 1, CG_SHAPE_TEXT(cg_in(call, k)), CG_SHAPE_TEXT(cg_out(call, 0)));
  return true;
}

static bool run_add_n(cg_call *call) {
  cg_tensor *sum = &call->outputs[0];
  if (sum->dtype == CG_VARIANT) return cg_add_lists(call);
  if (call->node->input_count == 1) cg_tensor_overwrite(sum, 0, call->inputs[0]);
  for (int k = 1; k < call->node->input_count; k++)
    cg_binary(CG_Add, k == 1 ? call->inputs[0] : sum, call->inputs[k], sum);
  return true;
}

// Select's condition has the branches' shape, or picks whole rows, or is a scalar.
static bool infer_select(cg_call *call) {
  cg_shape *out = cg_out(call, 0);
  const cg_shape *condition = cg_in(call, 0);
  if (!cg_same_shape(call, 1, 2, out)) return false;
  if (condition->rank <= 0 || (condition->rank == 1 && out->rank == CG_ANY)) return true;
  if (condition->rank == 1 && out->rank > 1 ? cg_dim_merge(&out->dims[0], condition->dims[0])
                                            : cg_shape_merge(out, condition))
    return true;
  return cg_invalid(
      call, "the condition has shape %s, but must have the shape of the branches, %s, or one entry a row",
      CG_SHAPE_TEXT(condition), CG_SHAPE_TEXT(out));
}

static bool infer_broadcast_select(cg_call *call) {
  cg_shape branches;
  if (cg_shape_broadcast(cg_in(call, 1), cg_in(call, 2), &branches) &&
      cg_shape_broadcast(cg_in(call, 0), &branches, cg_out(call, 0)))
    return true;
  return cg_invalid(call, "the shapes %s, %s and %s cannot be broadcast together",
                    CG_SHAPE_TEXT(cg_in(call, 0)), CG_SHAPE_TEXT(cg_in(call, 1)),
                    CG_SHAPE_TEXT(cg_in(call, 2)));
}

// Each operand has an element for each of the result's, or is a single value (step 0).
typedef struct {
  const void *operands[3];
  int64_t steps[3];
  cg_tensor *out;
} selection;

#define SELECT(T)                                                                                        \
  for (int64_t k = begin; k < end; k++) {                                                                \
    T yes = ((const T *)s.operands[1])[k * s.steps[1]], no = ((const T *)s.operands[2])[k * s.steps[2]]; \
    T mask = (T) - (T)((const uint8_t *)s.operands[0])[k * s.steps[0]];                                  \
    ((T *)out)[k] = (T)((yes & mask) | (no & ~mask));                                                    \
  }

static void select_range(void *context, int64_t begin, int64_t end) {
  const selection s = *(const selection *)context;
  void *out = s.out->data;
  switch (cg_dtype_size(s.out->dtype)) {
  case 1: SELECT(uint8_t) break;
  case 2: SELECT(uint16_t) break;
  case 4: SELECT(uint32_t) break;
  default: SELECT(uint64_t)
  }
}

static bool picks_rows(const cg_call *call) {
  return call->node->op->infer == infer_select && cg_in(call, 0)->rank == 1 && cg_out(call, 0)->rank > 1;
}

static void select_rows(void *context, int64_t begin, int64_t end) {
  const cg_call *call = context;
  size_t size = cg_tensor_bytes(call->outputs) / (size_t)cg_out(call, 0)->dims[0];
  for (size_t row = (size_t)begin; row < (size_t)end; row++) {
    const cg_tensor *chosen = call->inputs[((const uint8_t *)call->inputs[0]->data)[row] ? 1 : 2];
    memcpy((char *)call->outputs->data + row * size, (const char *)chosen->data + row * size, size);
  }
}

// Any other operand would have to be spread out first.
static bool cut_select(cg_call *call, bool *by_rows) {
  cg_cuts_like_output(call, by_rows);
  if (picks_rows(call)) return by_rows[0] = true;
  for (int k = 0; k < 3; k++)
    if (cg_tensor_count(call->inputs[k]) != 1 && !cg_shape_equal(cg_in(call, k), cg_out(call, 0)))
      return false;
  return true;
}

static const cg_row_form select_by_rows = {cut_select};

static bool run_select(cg_call *call) {
  if (picks_rows(call)) {
    const cg_shape *shape = cg_out(call, 0);
    cg_parallel_for(shape->dims[0], cg_grain(cg_shape_span(shape, 1, shape->rank)), select_rows, call);
    return true;
  }
  selection s = {.out = &call->outputs[0]};
  cg_tensor spread[3] = {0};
  bool succeeded = true;
  for (int k = 0; k < 3 && succeeded; k++) {
    cg_tensor operand = *call->inputs[k];
    s.steps[k] = cg_tensor_count(&operand) != 1;
    s.operands[k] = operand.data;
    if (s.steps[k] == 0 || cg_tensor_count(&operand) == cg_tensor_count(s.out)) continue;

    succeeded = cg_tensor_new(&spread[k], operand.dtype, s.out->shape, call->error);
    if (succeeded) cg_copy_broadcast(&spread[k], &operand);
    if (succeeded) cg_tensor_retain_strings(&spread[k]);
    s.operands[k] = spread[k].data;
  }
  if (succeeded) cg_parallel_for(cg_tensor_count(s.out), cg_grain(2), select_range, &s);
  for (int k = 0; k < 3; k++) cg_tensor_release(&spread[k]);
  return succeeded;
}

static cg_op ops[] = {
    {"AddN", "inputs:N*T", "sum:T", "N:int T:numeric|variant", infer_add_n, run_add_n,
     CG_OP_IN_PLACE | CG_OP_SUMS, .by_rows = &cg_rows_like_output},
    {"Select", "condition:bool t:T e:T", "T", "T:any", infer_select, run_select, CG_OP_MOVES,
     .by_rows = &select_by_rows},
    {"SelectV2", "condition:bool t:T e:T", "T", "T:any", infer_broadcast_select, run_select, CG_OP_MOVES,
     .by_rows = &select_by_rows},
};
CG_OP_FAMILY(combine, ops);
