// Seeds for the random ops and shuffles that were given none. A Session deals them from one random key, so
// its saved state also fixes the seeds of those that have not run yet.
#pragma once

#include "base/common.h"

typedef struct {
  uint64_t key, dealt;
} cg_seed_dealer;

// Makes cg_deal_seed use this dealer, or entropy for NULL. Returns the one that it used before.
cg_seed_dealer *cg_swap_seed_dealer(cg_seed_dealer *dealer);

// Only for the thread that runs Lua.
uint64_t cg_deal_seed(void);
