// The ranks of a job, and how they meet.
//
// MPI hangs, or mixes up data, if the ranks do not make the same calls. So before any transfer they meet:
// each says what it is about to do, and unless all say the same, all get an error. Only a meeting waits for
// long, and it heeds Ctrl-C and timeouts.
#pragma once

#include "base/error.h"
#include "ranks/transport.h"

// Joins the job that a launcher has started, or without one makes a job of one rank and loads no MPI. The
// process's exit then waits for the other ranks, or with a status other than 0 ends them.
bool cg_world_join(bool shares_cores, cg_error *error);

bool cg_world_is_joined(void);
const cg_place *cg_world_place(void); // rank 0 of 1 before the join

// A rank that is at a later stage than the others waits for them there, while their meetings fail: with
// CG_OUT_OF_RANGE at the end of training, as at the end of input.
typedef enum { CG_AT_WORK, CG_AT_END_OF_TRAINING, CG_AT_EXIT } cg_stage;

enum { CG_SUBJECT_SIZE = 400 };

typedef struct {
  char subject[CG_SUBJECT_SIZE]; // follows "rank 0 is at"
  uint64_t details;              // a hash of what else must agree
  cg_stage stage;
  int64_t value;    // for the others to see
  int64_t deadline; // on the monotonic clock, or 0
} cg_meeting;

// The value of each rank, valid until the next meeting; NULL is a failure.
const int64_t *cg_world_meet(const cg_meeting *meeting, cg_error *error);

// The transfers. They follow a meeting, and need at least two ranks.
bool cg_world_reduce(void *data, int64_t count, cg_dtype dtype, cg_rank_reduction reduction, cg_error *error);
bool cg_world_broadcast(void *data, size_t size, int root, cg_error *error);

// Joins `counts[k]` items from each rank k.
bool cg_world_gather(const void *own, const int64_t *counts, int64_t item_size, void *all, cg_error *error);

// Sends each rank its part of `sent`, in two steps: first the sizes, then the bytes.
bool cg_world_exchange_sizes(const int64_t *sent_sizes, int64_t *sizes, cg_error *error);
bool cg_world_exchange(const void *sent, const int64_t *sent_sizes, void *received, const int64_t *sizes,
                       cg_error *error);

// For a rank that fails between a meeting and its transfer, where the others wait: it can meet them no more,
// and its exit ends the job. Returns false.
bool cg_world_break(void);
