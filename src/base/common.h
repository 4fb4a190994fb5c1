// The standard types and the few arithmetic helpers that every layer uses.
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#define CG_COUNT(array) ((int)(sizeof(array) / sizeof((array)[0])))

static inline int64_t cg_min(int64_t a, int64_t b) { return a < b ? a : b; }
static inline int64_t cg_max(int64_t a, int64_t b) { return a > b ? a : b; }
static inline int64_t cg_ceil_div(int64_t a, int64_t b) { return a / b + (a % b > 0); }
static inline int64_t cg_round_up(int64_t a, int64_t multiple) { return cg_ceil_div(a, multiple) * multiple; }

// One step of FNV-1a over whole words. Start from 0.
static inline uint64_t cg_hash_mix(uint64_t hash, uint64_t word) {
  hash = (hash ^ word) * 0x100000001B3U;
  return hash ^ (hash >> 29);
}
