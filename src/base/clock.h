// Clocks, in nanoseconds.
#pragma once

#include "base/common.h"

#include <time.h>

static inline int64_t cg_read_clock(clockid_t clock) {
  struct timespec now;
  clock_gettime(clock, &now);
  return (int64_t)now.tv_sec * 1000000000 + now.tv_nsec;
}

static inline int64_t cg_monotonic_nanos(void) { return cg_read_clock(CLOCK_MONOTONIC); }
static inline int64_t cg_epoch_nanos(void) { return cg_read_clock(CLOCK_REALTIME); }
