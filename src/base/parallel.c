// Each thread owns a contiguous share of a job's tasks, so that a tensor's parts stay in the same caches
// from one op to the next, and takes from the others' shares when its own is done. The caller never waits
// for a worker to wake: a job finishes even if no worker exists.
#include "base/parallel.h"

#include "base/clock.h"
#include "base/cpu_count.h"
#include "base/float_mode.h"

#include <pthread.h>
#include <sched.h>
#include <signal.h>
#include <stdatomic.h>

enum { SPIN_NANOS = 200000, WORKER_STACK_BYTES = 1 << 20 };

// `state` holds the tasks left in its low bits and the job's thread count above them, so that one atomic
// step both claims a task and proves that the job has a place for the claimer: a worker that wakes late may
// meet a newer, smaller job. A claimed task keeps the job alive; only then may the rest be read.
typedef struct {
  _Alignas(64) atomic_int_fast64_t state;
  int64_t end;
} share;

enum { LEFT_BITS = 48 };
static int64_t tasks_left(int64_t state) { return state & (((int64_t)1 << LEFT_BITS) - 1); }

static struct {
  _Alignas(64) atomic_uint serial; // idle workers spin on this
  atomic_int threads, sleepers;
  cg_float_mode float_mode;
  cg_task *task;
  void *context;
  _Alignas(64) atomic_int_fast64_t unfinished;
  share shares[CG_MAX_THREADS];
} job;

static pthread_mutex_t sleep_lock = PTHREAD_MUTEX_INITIALIZER;
static pthread_cond_t job_posted = PTHREAD_COND_INITIALIZER;
static int wanted_threads, started_threads = 1;
static bool cannot_start_more;
static _Thread_local int current_worker = -1; // -1 outside tasks

int cg_thread_count(void) {
  if (wanted_threads == 0) cg_set_thread_count(cg_cpu_count());
  return wanted_threads;
}

void cg_set_thread_count(int count) { wanted_threads = (int)cg_max(1, cg_min(count, CG_MAX_THREADS)); }

// Yields now and then, so that a spinning thread does not starve the one it waits for.
static void relax(unsigned spins) {
  if (spins % 64 == 63) sched_yield();
#ifdef __x86_64__
  __builtin_ia32_pause();
#endif
}

// A claim only acquires and a finish only releases. Were they stronger, they would order the tasks of a job
// among themselves, and ThreadSanitizer would see a race only between two that happen to overlap.
static void drain(share *from, int worker) {
  int_fast64_t state = atomic_load(&from->state);
  while (tasks_left(state) > 0 && worker < state >> LEFT_BITS) {
    if (!atomic_compare_exchange_weak_explicit(&from->state, &state, state - 1, memory_order_acquire,
                                               memory_order_relaxed))
      continue;
    if (worker > 0) cg_float_mode_set(job.float_mode);
    job.task(job.context, from->end - tasks_left(state), worker);
    atomic_fetch_sub_explicit(&job.unfinished, 1, memory_order_release);
    state = atomic_load(&from->state);
  }
}

static void take_part(int worker) {
  int threads = atomic_load(&job.threads);
  for (int k = 0; k < threads; k++) drain(&job.shares[(worker + k) % threads], worker);
}

static void await_job(unsigned seen) {
  int64_t give_up = cg_monotonic_nanos() + SPIN_NANOS;
  for (unsigned spins = 0; spins % 64 != 0 || cg_monotonic_nanos() < give_up; spins++) {
    if (atomic_load(&job.serial) != seen) return;
    relax(spins);
  }
  pthread_mutex_lock(&sleep_lock);
  atomic_fetch_add(&job.sleepers, 1);
  while (atomic_load(&job.serial) == seen) pthread_cond_wait(&job_posted, &sleep_lock);
  atomic_fetch_sub(&job.sleepers, 1);
  pthread_mutex_unlock(&sleep_lock);
}

static void *work(void *own_share) {
  current_worker = (int)((share *)own_share - job.shares);
  for (;;) {
    unsigned seen = atomic_load(&job.serial);
    take_part(current_worker);
    await_job(seen);
  }
  return NULL;
}

// Workers block every signal, so that Ctrl-C reaches the thread that runs Lua.
static void start_workers(int threads) {
  sigset_t all, previous;
  pthread_attr_t attributes;
  sigfillset(&all);
  pthread_sigmask(SIG_SETMASK, &all, &previous);
  pthread_attr_init(&attributes);
  pthread_attr_setstacksize(&attributes, WORKER_STACK_BYTES);
  pthread_attr_setdetachstate(&attributes, PTHREAD_CREATE_DETACHED);
  while (started_threads < threads && !cannot_start_more) {
    pthread_t thread;
    cannot_start_more = pthread_create(&thread, &attributes, work, &job.shares[started_threads]) != 0;
    started_threads += !cannot_start_more;
  }
  pthread_attr_destroy(&attributes);
  pthread_sigmask(SIG_SETMASK, &previous, NULL);
}

static void post(int64_t count, int threads) {
  job.float_mode = cg_float_mode_get();
  atomic_store(&job.unfinished, count);
  atomic_store(&job.threads, threads);
  for (int k = 0; k < threads; k++) {
    job.shares[k].end = count * (k + 1) / threads;
    int64_t tasks = job.shares[k].end - count * k / threads;
    atomic_store(&job.shares[k].state, (int64_t)threads << LEFT_BITS | tasks);
  }
  atomic_fetch_add(&job.serial, 1);
  if (atomic_load(&job.sleepers) == 0) return;
  pthread_mutex_lock(&sleep_lock);
  pthread_cond_broadcast(&job_posted);
  pthread_mutex_unlock(&sleep_lock);
}

void cg_parallel_tasks(int64_t count, cg_task *task, void *context) {
  int threads = count > 1 && current_worker < 0 ? (int)cg_min(cg_thread_count(), count) : 1;
  if (threads > 1 && threads > started_threads && !cannot_start_more) start_workers(threads);
  if (threads == 1 || started_threads == 1) {
    int outer_worker = current_worker;
    current_worker = (int)cg_max(outer_worker, 0);
    for (int64_t k = 0; k < count; k++) task(context, k, current_worker);
    current_worker = outer_worker;
    return;
  }
  job.task = task;
  job.context = context;
  post(count, (int)cg_min(threads, started_threads));
  current_worker = 0;
  take_part(0);
  for (unsigned spins = 0; atomic_load(&job.unfinished) > 0; spins++) relax(spins);
  current_worker = -1;
}

typedef struct {
  int64_t size, grain;
  cg_range_task *task;
  void *context;
} ranges;

static void run_range(void *context, int64_t index, int worker) {
  (void)worker;
  const ranges *all = context;
  all->task(all->context, index * all->grain, cg_min((index + 1) * all->grain, all->size));
}

void cg_parallel_for(int64_t size, int64_t grain, cg_range_task *task, void *context) {
  if (size <= 0) return;
  if (size <= grain) {
    task(context, 0, size);
    return;
  }
  ranges all = {size, grain, task, context};
  cg_parallel_tasks(cg_ceil_div(size, grain), run_range, &all);
}
