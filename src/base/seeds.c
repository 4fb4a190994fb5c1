#include "base/seeds.h"

#include "base/entropy.h"

static cg_seed_dealer *present;

cg_seed_dealer *cg_swap_seed_dealer(cg_seed_dealer *dealer) {
  cg_seed_dealer *previous = present;
  present = dealer;
  return previous;
}

// SplitMix64.
uint64_t cg_deal_seed(void) {
  if (!present) return cg_entropy();
  uint64_t bits = present->key + ++present->dealt * 0x9E3779B97F4A7C15U;
  bits = (bits ^ bits >> 30) * 0xBF58476D1CE4E5B9U;
  bits = (bits ^ bits >> 27) * 0x94D049BB133111EBU;
  return bits ^ bits >> 31;
}
