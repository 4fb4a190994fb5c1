// What a kernel may ask of the run that it is part of.
#pragma once

#include "base/clock.h"
#include "base/interrupt.h"
#include "tensor/tensor.h"

// One call of a function.
typedef struct {
  const struct cg_function *function;

  // A handle to the function's plans and to the state of its nodes, such as their random streams. It is made
  // if it has no data; the caller keeps it from one call to the next, and releases it.
  cg_tensor *instance;

  cg_tensor *const *arguments; // one without data must not be needed by the wanted results
  const bool *given;           // for each argument, whether the function may take it away; NULL for none
  const bool *wanted;          // for each result; NULL for all
  cg_tensor *results;          // the caller owns the wanted ones, which may share their memory

  // The lists are those of the instance's last call, and the same arguments have data. A loop saves time so.
  bool repeats;
} cg_invocation;

struct cg_node;

// The script that started the run.
typedef struct cg_host {
  // Calls the function that it has registered under `token`; CG_NOT_FOUND if there is none. The results come
  // with their types and no data, and the caller owns them on success. The function may run the Session
  // again.
  bool (*call)(struct cg_host *host, const char *token, cg_tensor *const *arguments, int argument_count,
               cg_tensor *results, int result_count, cg_error *error);

  // Set in a watched run, which is planned without optimizing. It is shown `count` outputs of a node, from
  // number `first`, once they are computed or fed, and may replace each by one of the same type and shape.
  bool (*watch)(struct cg_host *host, const struct cg_node *node, int first, cg_tensor *values, int count,
                cg_error *error);
} cg_host;

typedef struct cg_runtime {
  bool (*invoke)(struct cg_runtime *runtime, const cg_invocation *invocation);
  cg_host *host;    // NULL without a script
  int64_t deadline; // on the monotonic clock, or 0
} cg_runtime;

// Fails after Ctrl-C, or once the run's time is up. A kernel that may go on for long polls it.
static inline bool cg_may_go_on(const cg_runtime *runtime, cg_error *error) {
  if (runtime->deadline && cg_monotonic_nanos() > runtime->deadline)
    return cg_fail(error, CG_DEADLINE_EXCEEDED, "the run took longer than its timeout");
  return cg_check_interrupt(error);
}
