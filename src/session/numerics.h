// The check behind --check-numerics: finds the op that first makes a NaN or an infinity. An infinity that no
// op made, such as a mask, may pass. A NaN that no op made stops the first op that computes with it.
#pragma once

#include "session/plan.h"

enum { CG_REPORTED_INPUTS = 12 };

typedef struct {
  double min, max; // NaN if any element is
} cg_range;

typedef enum { CG_FINITE, CG_HAS_INFINITY, CG_HAS_NAN } cg_finiteness;

typedef struct {
  cg_range of[CG_REPORTED_INPUTS];
  cg_finiteness worst; // of all inputs
} cg_input_ranges;

// Call before the step, which may overwrite its inputs. Returns whether the step is one to check: it computes
// with floats, rather than moving them or reading them from text.
bool cg_measure_inputs(const cg_step *step, cg_input_ranges *ranges);

// Fails, reporting the ranges, if the step is to blame for an output or for a variable that it wrote.
// lua/cg/core/numerics_errors.lua reads the message.
bool cg_check_outputs(const cg_step *step, const cg_tensor *outputs, const cg_input_ranges *ranges,
                      cg_run *run);
