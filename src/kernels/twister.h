// The host's random numbers: the Mersenne Twister, used as NumPy's np.random uses it, so that a seed gives
// the same batches and samples as there.
#pragma once

#include "base/common.h"

enum { CG_TWISTER_WORDS = 624 };

typedef struct {
  uint32_t words[CG_TWISTER_WORDS];
  int next;
  bool has_spare_normal;
  double spare_normal;
} cg_twister;

void cg_twister_seed(cg_twister *twister, uint32_t seed);
uint64_t cg_twister_up_to(cg_twister *twister, uint64_t largest); // 0 .. largest, both included
double cg_twister_uniform(cg_twister *twister);                   // [0, 1)
double cg_twister_normal(cg_twister *twister);
void cg_twister_permutation(cg_twister *twister, int64_t *order, int64_t count);
