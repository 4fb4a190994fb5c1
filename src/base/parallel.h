// The thread pool. Where the cut into tasks decides the order of a sum, callers cut by the shape alone,
// never by the thread count, so that results have the same bits however many threads run them.
//
// Only the thread that runs Lua may start a job. Tasks must not allocate or release tensors.
#pragma once

#include "base/common.h"

enum { CG_MAX_THREADS = 256 };

// `worker` is below cg_thread_count(), and no two tasks run on one worker at once: use it to pick scratch
// memory. Tasks inherit the caller's floating-point mode.
typedef void cg_task(void *context, int64_t task, int worker);

// Runs tasks 0 .. count-1 and waits for them. Inside a task it runs them serially, as that task's worker.
void cg_parallel_tasks(int64_t count, cg_task *task, void *context);

typedef void cg_range_task(void *context, int64_t begin, int64_t end);

// Covers [0, size) with ranges that start at multiples of `grain`, one task each.
void cg_parallel_for(int64_t size, int64_t grain, cg_range_task *task, void *context);

// A grain that gives each task enough to pay for waking a thread, when an item costs about as much as
// `cost` element-wise operations.
static inline int64_t cg_grain(int64_t cost) { return cg_ceil_div(1 << 14, cg_max(cost, 1)); }

// How many threads share a job, the caller's included. The default is cg_cpu_count().
int cg_thread_count(void);
void cg_set_thread_count(int count);
