// The Ctrl-C flags. The host's signal handler sets them, and long work polls them.
#pragma once

#include "base/error.h"

#include <signal.h>

extern volatile sig_atomic_t cg_interrupted;

// Training that saves on Ctrl-C has the first one held back until its step is done. The handler then sets
// cg_interrupt_waits instead of cg_interrupted.
typedef enum { CG_HOLD_NONE, CG_HOLD_BETWEEN_RUNS, CG_HOLD_IN_RUN } cg_hold;
extern volatile sig_atomic_t cg_interrupt_hold, cg_interrupt_waits;

// For how many seconds a Ctrl-C has waited since the last run.
extern volatile sig_atomic_t cg_interrupt_idle_seconds;

// Both are safe in a signal handler.
void cg_hold_interrupt(cg_hold hold);
void cg_restart_after_interrupt(bool restarts);

// Fails with CG_CANCELLED once Ctrl-C has been pressed.
static inline bool cg_check_interrupt(cg_error *error) {
  return !cg_interrupted || cg_fail(error, CG_CANCELLED, "interrupted");
}
