// Single draws from a stream, for the ops that take one number after another.
#pragma once

#include "kernels/random.h"

// Set `stream`, and leave the rest zeroed.
typedef struct {
  cg_stream stream;
  uint32_t words[4];
  int left;
} cg_draws;

static inline uint32_t cg_draw_word(cg_draws *draws) {
  if (draws->left == 0) {
    cg_philox_block(draws->stream, draws->words);
    draws->stream.block++;
    draws->left = 4;
  }
  return draws->words[4 - draws->left--];
}

static inline uint64_t cg_draw_pair(cg_draws *draws) {
  uint64_t low = cg_draw_word(draws);
  return low | (uint64_t)cg_draw_word(draws) << 32;
}

// From [0, 1).
static inline double cg_draw_fraction(cg_draws *draws) {
  uint64_t high = cg_draw_word(draws) & 0xFFFFF;
  return (double)(high << 32 | cg_draw_word(draws)) * 0x1p-52;
}
