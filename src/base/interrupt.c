#include "base/interrupt.h"

#include <stddef.h>

volatile sig_atomic_t cg_interrupted, cg_interrupt_hold, cg_interrupt_waits, cg_interrupt_idle_seconds;

// A Ctrl-C that is held back must not make a blocked read or write fail; any other must.
void cg_restart_after_interrupt(bool restarts) {
  struct sigaction action;
  if (sigaction(SIGINT, NULL, &action) != 0) return;
  action.sa_flags = restarts ? action.sa_flags | SA_RESTART : action.sa_flags & ~SA_RESTART;
  sigaction(SIGINT, &action, NULL);
}

void cg_hold_interrupt(cg_hold hold) {
  bool holds = hold != CG_HOLD_NONE, held = cg_interrupt_hold != CG_HOLD_NONE;
  cg_interrupt_hold = hold;
  cg_interrupt_idle_seconds = 0;
  if (holds != held) cg_restart_after_interrupt(holds && !cg_interrupted && !cg_interrupt_waits);
}
