#include "kernels/twister.h"

#include <math.h>

void cg_twister_seed(cg_twister *twister, uint32_t seed) {
  for (uint32_t k = 0; k < CG_TWISTER_WORDS; k++) {
    twister->words[k] = seed;
    seed = 1812433253U * (seed ^ seed >> 30) + k + 1;
  }
  twister->next = 0;
  twister->has_spare_normal = false;
}

// Renews one word of the state and tempers it.
static uint32_t next_word(cg_twister *twister) {
  uint32_t *words = twister->words;
  int at = twister->next;
  twister->next = (at + 1) % CG_TWISTER_WORDS;
  uint32_t joined = (words[at] & 0x80000000U) | (words[twister->next] & 0x7FFFFFFFU);
  uint32_t word = words[(at + 397) % CG_TWISTER_WORDS] ^ joined >> 1 ^ (joined & 1 ? 0x9908B0DFU : 0);
  words[at] = word;
  word ^= word >> 11;
  word ^= word << 7 & 0x9D2C5680U;
  word ^= word << 15 & 0xEFC60000U;
  return word ^ word >> 18;
}

uint64_t cg_twister_up_to(cg_twister *twister, uint64_t largest) {
  if (largest == 0) return 0;
  uint64_t mask = UINT64_MAX >> __builtin_clzll(largest);
  for (;;) {
    uint64_t bits = next_word(twister);
    if (largest > UINT32_MAX) bits = bits << 32 | next_word(twister);
    if ((bits & mask) <= largest) return bits & mask;
  }
}

double cg_twister_uniform(cg_twister *twister) {
  uint64_t high = next_word(twister) >> 5;
  return (double)(high << 26 | next_word(twister) >> 6) * 0x1p-53;
}

// Marsaglia's polar method, which makes two values at a time.
double cg_twister_normal(cg_twister *twister) {
  twister->has_spare_normal = !twister->has_spare_normal;
  if (!twister->has_spare_normal) return twister->spare_normal;
  double x, y, squared;
  do {
    x = 2 * cg_twister_uniform(twister) - 1;
    y = 2 * cg_twister_uniform(twister) - 1;
    squared = x * x + y * y;
  } while (squared >= 1 || squared == 0);
  double scale = sqrt(-2 * log(squared) / squared);
  twister->spare_normal = scale * x;
  return scale * y;
}

void cg_twister_permutation(cg_twister *twister, int64_t *order, int64_t count) {
  for (int64_t k = 0; k < count; k++) order[k] = k;
  for (int64_t k = count - 1; k > 0; k--) {
    int64_t other = (int64_t)cg_twister_up_to(twister, (uint64_t)k), moved = order[other];
    order[other] = order[k];
    order[k] = moved;
  }
}
