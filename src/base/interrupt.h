// The Ctrl-C flag. The host's signal handler sets it, and long work polls it.
#pragma once

#include "base/error.h"

#include <signal.h>

extern volatile sig_atomic_t cg_interrupted;

// Fails with CG_CANCELLED once Ctrl-C has been pressed.
static inline bool cg_check_interrupt(cg_error *error) {
  return !cg_interrupted || cg_fail(error, CG_CANCELLED, "interrupted");
}
