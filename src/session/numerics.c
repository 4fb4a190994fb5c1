#include "session/numerics.h"

#include "kernels/reduce.h"

#include <math.h>

static bool has_floats(const cg_tensor *tensor) {
  return tensor->data && cg_is_floating(tensor->dtype) && cg_tensor_count(tensor) > 0;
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
  if (!has_floats(tensor)) return (cg_range){0, 0};
  return (cg_range){extreme(CG_REDUCE_Min, tensor), extreme(CG_REDUCE_Max, tensor)};
}

static bool is_finite(cg_range range) { return isfinite(range.min) && isfinite(range.max); }

bool cg_measure_inputs(const cg_step *step, cg_input_ranges *ranges) {
  for (int k = 0; k < step->node->input_count; k++) {
    cg_range range = range_of(step->inputs[k]);
    if (!is_finite(range)) return false;
    if (k < CG_REPORTED_INPUTS) ranges->of[k] = range;
  }
  return step->node->input_count > 0;
}

static bool report(const cg_step *step, cg_range output, const cg_input_ranges *ranges, cg_run *run) {
  run->fault = CG_FAULT_NUMERICS;
  cg_error_set(run->error, CG_INVALID_ARGUMENT, "it made %s from finite inputs",
               isnan(output.min) ? "NaN" : "an infinity");
  for (int k = 0; k < step->node->input_count && k < CG_REPORTED_INPUTS; k++) {
    const cg_tensor *input = step->inputs[k];
    if (!has_floats(input)) continue;
    cg_error so_far = *run->error;
    cg_error_set(run->error, CG_INVALID_ARGUMENT, "%s\n  input '%s' of shape %s ranges from %g to %g",
                 so_far.message, step->node->inputs[k].node->name, CG_SHAPE_TEXT(&input->shape),
                 ranges->of[k].min, ranges->of[k].max);
  }
  return false;
}

bool cg_check_outputs(const cg_step *step, const cg_tensor *outputs, const cg_input_ranges *ranges,
                      cg_run *run) {
  for (int k = 0; k < step->node->output_count; k++) {
    cg_range range = range_of(&outputs[k]);
    if (!is_finite(range)) return report(step, range, ranges, run);
  }
  return true;
}
