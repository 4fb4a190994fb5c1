// Seeds for programs that did not choose one.
#pragma once

#include "base/clock.h"

#include <sys/random.h>

static inline uint64_t cg_entropy(void) {
  uint64_t bits;
  if (getrandom(&bits, sizeof bits, GRND_NONBLOCK) == sizeof bits) return bits;
  return cg_hash_mix((uint64_t)cg_epoch_nanos(), (uint64_t)cg_monotonic_nanos());
}
