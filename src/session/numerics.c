#include "session/numerics.h"

#include "kernels/reduce.h"

#include <math.h>
#include <string.h>

static bool has_numbers(const cg_tensor *tensor) {
  return tensor->data && (cg_is_floating(tensor->dtype) || cg_is_integer(tensor->dtype)) &&
         cg_tensor_count(tensor) > 0;
}

// NaN if any element is.
static double extreme(cg_reduction which, const cg_tensor *tensor) {
  double storage;
  cg_tensor result = {.dtype = tensor->dtype, .data = &storage};
  cg_reduce_kernels()->loops[which][tensor->dtype].along_rows(tensor->data, 1, cg_tensor_count(tensor),
                                                              &storage);
  return cg_tensor_get_double(&result, 0);
}

static cg_range range_of(const cg_tensor *tensor) {
  if (!has_numbers(tensor)) return (cg_range){0, 0};
  return (cg_range){extreme(CG_REDUCE_Min, tensor), extreme(CG_REDUCE_Max, tensor)};
}

static cg_finiteness worse(cg_finiteness so_far, cg_range range) {
  cg_finiteness own = isnan(range.min)                       ? CG_HAS_NAN
                      : isinf(range.min) || isinf(range.max) ? CG_HAS_INFINITY
                                                             : CG_FINITE;
  return own > so_far ? own : so_far;
}

// The nodes inside a function are checked themselves. The largest of no numbers is minus infinity by
// definition.
static bool computes(const cg_step *step) {
  const cg_op *op = step->node->op;
  if (op->flags & (CG_OP_MOVES | CG_OP_FORWARDS | CG_OP_TAKES_UNINITIALIZED)) return false;
  if (cg_node_has_function(step->node)) return false;
  bool is_extreme = strcmp(op->name, "Max") == 0 || strcmp(op->name, "Min") == 0;
  return !is_extreme || cg_tensor_count(step->inputs[0]) > 0;
}

bool cg_measure_inputs(const cg_step *step, cg_input_ranges *ranges) {
  if (!computes(step)) return false;
  bool takes_floats = false, parses = false;
  ranges->worst = CG_FINITE;
  for (int k = 0; k < step->node->input_count; k++) {
    cg_range range = range_of(step->inputs[k]);
    takes_floats |= cg_is_floating(step->inputs[k]->dtype);
    parses |= step->inputs[k]->dtype == CG_STRING;
    ranges->worst = worse(ranges->worst, range);
    if (k < CG_REPORTED_INPUTS) ranges->of[k] = range;
  }
  return takes_floats && !parses;
}

static void describe_input(const cg_step *step, int position, cg_range range, cg_error *error) {
  const cg_tensor *input = step->inputs[position];
  const char *name = step->node->inputs[position].node->name;
  cg_error so_far = *error;
#define ADD(format, ...)                                                                                 \
  cg_error_set(error, CG_INVALID_ARGUMENT, "%s\n  input '%s' of shape %s " format, so_far.message, name, \
               CG_SHAPE_TEXT(&input->shape), __VA_ARGS__)
  if (!has_numbers(input)) {
    if (cg_is_floating(input->dtype)) ADD("%s", "is empty");
  } else if (isnan(range.min)) {
    ADD("%s", "holds NaN");
  } else if (range.min == range.max) {
    ADD("is %g", range.min);
  } else {
    ADD("ranges from %g to %g", range.min, range.max);
  }
#undef ADD
}

bool cg_check_outputs(const cg_step *step, const cg_tensor *outputs, const cg_input_ranges *ranges,
                      cg_run *run) {
  const cg_node *node = step->node;
  cg_finiteness made = CG_FINITE;
  for (int k = 0; k < node->output_count && !node->variable; k++) made = worse(made, range_of(&outputs[k]));
  for (int k = 0; k < node->input_count; k++)
    if (cg_node_writes(node, k)) made = worse(made, range_of(step->inputs[k]));
  if (made == CG_FINITE || (made == CG_HAS_INFINITY && ranges->worst != CG_FINITE)) return true;

  static const char *const causes[] = {"it made NaN from finite inputs", "it made NaN from an infinite input",
                                       "it was given NaN, which no op has made"};
  run->fault = CG_FAULT_NUMERICS;
  cg_error_set(run->error, CG_INVALID_ARGUMENT, "%s",
               made == CG_HAS_NAN ? causes[ranges->worst] : "it made an infinity from finite inputs");
  for (int k = 0; k < node->input_count && k < CG_REPORTED_INPUTS; k++)
    describe_input(step, k, ranges->of[k], run->error);
  return false;
}
