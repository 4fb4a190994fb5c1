// The random stream of a node with the attributes `seed` and `seed2`.
#pragma once

#include "base/seeds.h"
#include "kernels/random.h"
#include "ops/support/infer.h"

#define CG_SEED_ATTRS "seed:int=0 seed2:int=0 "

// Returns the stream's present position, and moves it on by `blocks` for the next run.
static inline cg_stream cg_reserve_stream(const cg_call *call, uint64_t blocks) {
  cg_node_state *state = call->state;
  if (!state->started) {
    state->seeds[0] = (uint64_t)cg_int_attr(call, "seed");
    state->seeds[1] = (uint64_t)cg_int_attr(call, "seed2");
    bool unseeded = state->seeds[0] == 0 && state->seeds[1] == 0;
    for (int k = 0; k < 2 && unseeded; k++) state->seeds[k] = cg_deal_seed();
    state->started = true;
  }
  state->position += blocks;
  return (cg_stream){state->seeds[0], state->seeds[1], state->position - blocks};
}
