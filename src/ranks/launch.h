// What a launcher such as mpirun or srun has arranged for this process.
#pragma once

#include "base/error.h"
#include "ranks/transport.h"

// How many ranks the launcher says it has started: 1 without a launcher, and 0 if it does not say.
int cg_launched_ranks(void);

// Loads the MPI module, from beside the program or from its library folder. NULL is a failure.
const cg_transport *cg_load_transport(cg_error *error);

// This rank's share of the cores of its host, at least 1. Every rank calls it. Returns a transport's code.
int cg_share_of_cores(const cg_transport *transport, const cg_place *place, int *share);
