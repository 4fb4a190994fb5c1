// What one run is asked for, and what it reports.
#pragma once

#include "graph/call.h"

// One executed node, in a traced run. Times are nanoseconds since the epoch.
typedef struct {
  const cg_node *node;
  int64_t start, end;
  cg_tensor *outputs; // types and shapes only
  size_t live_bytes;  // of all tensors, once the node has run
} cg_trace_entry;

typedef enum {
  CG_FAULT_NODE,          // the culprit, if there is one, failed
  CG_FAULT_MISSING_FEEDS, // the culprits are placeholders
  CG_FAULT_UNINITIALIZED, // the culprits are variables
  CG_FAULT_NUMERICS,      // the culprit made the first NaN or infinity
} cg_fault;

typedef struct {
  cg_runtime runtime; // first, so that cg_run_of finds the run; the session sets `invoke`
  int fetch_count, feed_count;
  const cg_endpoint *fetches;
  const cg_endpoint *feeds;      // no tensor twice; plans are shared between runs that list them in one order
  cg_tensor *const *feed_values; // of the tensors' own types
  const bool *feeds_given;       // for each, whether the run may take the value away; NULL for none
  bool trace;
  bool check_numerics;    // fail at the first op that turns finite inputs into NaN or infinity
  bool may_share_results; // the caller will not write to them
  bool optimized;         // set by the session
  bool session_optimizes; // likewise: whether its runs are, unless they are watched

  // On success the caller owns these values, one for each fetch, and nothing else shares their memory.
  // A fetched node has no data.
  cg_tensor *results;

  cg_arena *arena; // the caller's; it holds the lists below
  cg_trace_entry *entries;
  int entry_count;

  cg_error *error;
  cg_fault fault;
  const cg_node **culprits;
  int culprit_count;
} cg_run;

static inline cg_run *cg_run_of(cg_runtime *runtime) { return (cg_run *)runtime; }

static inline bool cg_run_is_watched(const cg_run *run) {
  return run->runtime.host && run->runtime.host->watch;
}

// Adds a culprit; `most` bounds how many this failure will have. Evaluates to false, as cg_fail does.
static inline bool cg_run_blame(cg_run *run, const cg_node *node, int most) {
  if (!run->culprits) run->culprits = CG_NEW(run->arena, const cg_node *, most);
  if (run->culprits) run->culprits[run->culprit_count++] = node;
  return false;
}
