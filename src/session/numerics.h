// The check behind --check-numerics: finds the op that first makes a NaN or an infinity.
#pragma once

#include "session/plan.h"

enum { CG_REPORTED_INPUTS = 12 };

typedef struct {
  double min, max;
} cg_range;

typedef struct {
  cg_range of[CG_REPORTED_INPUTS];
} cg_input_ranges;

// Call before the step, which may overwrite its inputs. Returns whether it has inputs, and all are finite.
bool cg_measure_inputs(const cg_step *step, cg_input_ranges *ranges);

// Fails, reporting the ranges, if an output is not finite.
bool cg_check_outputs(const cg_step *step, const cg_tensor *outputs, const cg_input_ranges *ranges,
                      cg_run *run);
