#include "ranks/world.h"

#include "base/clock.h"
#include "base/cpu.h"
#include "base/interrupt.h"
#include "base/parallel.h"
#include "ranks/launch.h"

#include <limits.h>
#include <sched.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

enum { MOST_BYTES_AT_ONCE = 1 << 30, PATIENT_SECONDS = 60 };

// What each rank brings to a meeting.
typedef struct {
  uint64_t hash;
  int64_t stage, value;
} ticket;

static struct {
  cg_place place;
  bool is_joined, is_broken;
  const cg_transport *transport;
  pid_t process;

  // With an entry for each rank. MPI may still write tickets after a meeting has been given up.
  ticket own, *tickets;
  int64_t *values;
  char (*subjects)[CG_SUBJECT_SIZE];
  int *sizes, *offsets, *sent_sizes, *sent_offsets;
} world = {.place = {0, 1, 0, 1}};

bool cg_world_is_joined(void) { return world.is_joined; }
const cg_place *cg_world_place(void) { return &world.place; }

bool cg_world_break(void) {
  world.is_broken = world.place.size > 1;
  return false;
}

static bool succeeded(int code, cg_error *error) {
  if (code == 0) return true;
  cg_error_set(error, CG_UNAVAILABLE, "MPI failed on rank %d: %s", world.place.rank,
               world.transport->explain(code));
  return cg_world_break();
}

// It spins at first, as the others are usually near. Later it sleeps, and leaves the core to ranks that work.
static bool await_tickets(const cg_meeting *meeting, cg_error *error) {
  enum { SPIN_NANOS = 5000000, LONGEST_SLEEP_NANOS = 1000000 };
  int64_t start = cg_monotonic_nanos();
  bool is_done = false, has_warned = meeting->stage != CG_AT_WORK;
  while (succeeded(world.transport->poll_gather(&is_done), error)) {
    if (is_done) return true;
    int64_t now = cg_monotonic_nanos(), waited = now - start;
    if (!cg_check_interrupt(error)) break;
    if (meeting->deadline && now > meeting->deadline) {
      cg_error_set(error, CG_DEADLINE_EXCEEDED, "the other ranks did not come within the run's timeout");
      break;
    }
    if (!has_warned && waited / 1000000000 >= PATIENT_SECONDS) {
      fprintf(stderr, "warning: rank %d has waited %d seconds for the others, at %s\n", world.place.rank,
              PATIENT_SECONDS, meeting->subject);
      has_warned = true;
    }
    if (waited < SPIN_NANOS)
      sched_yield();
    else
      nanosleep(&(struct timespec){.tv_nsec = cg_min(waited / 128, LONGEST_SLEEP_NANOS)}, NULL);
  }
  return cg_world_break();
}

// Fills in sizes and offsets for `counts[k]` items from each rank; NULL stands for one from each.
static bool lay_out(const int64_t *counts, int64_t item_size, int *sizes, int *offsets, cg_error *error) {
  int64_t total = 0;
  for (int k = 0; k < world.place.size; k++) {
    int64_t count = counts ? counts[k] : 1;
    if (item_size > 0 && count > (INT_MAX - total) / item_size)
      return cg_fail(error, CG_RESOURCE_EXHAUSTED, "the ranks can gather at most 2 GB at once");
    sizes[k] = (int)(count * item_size);
    offsets[k] = (int)total;
    total += sizes[k];
  }
  return true;
}

bool cg_world_gather(const void *own, const int64_t *counts, int64_t item_size, void *all, cg_error *error) {
  return lay_out(counts, item_size, world.sizes, world.offsets, error) &&
         succeeded(world.transport->gather(own, all, world.sizes, world.offsets), error);
}

static void explain_difference(int other, cg_error *error) {
  int rank = world.place.rank, first = (int)cg_min(rank, other), second = (int)cg_max(rank, other);
  const char *own = world.subjects[rank];
  if (world.tickets[other].stage == CG_AT_EXIT)
    cg_error_set(error, CG_UNAVAILABLE,
                 "rank %d has ended, while rank %d waits for it at %s. Every rank must make the same runs",
                 other, rank, own);
  else if (world.tickets[other].stage == CG_AT_END_OF_TRAINING)
    cg_error_set(error, CG_OUT_OF_RANGE, "rank %d has ended its training", other);
  else
    cg_error_set(
        error, CG_FAILED_PRECONDITION,
        "the ranks' graphs differ, or the order of their runs:\n  rank %d is at %s\n  rank %d is at %s\n"
        "  All must run the same ops of cg.distribute, also those that only a summary needs",
        first, world.subjects[first], second, world.subjects[second]);
}

// A rank whose ticket differs from ours, at the latest stage among those; or -1.
static int find_other(void) {
  int other = -1;
  for (int k = 0; k < world.place.size; k++)
    if (world.tickets[k].hash != world.own.hash &&
        (other < 0 || world.tickets[k].stage > world.tickets[other].stage))
      other = k;
  return other;
}

static bool agree(const cg_meeting *meeting, cg_error *error) {
  uint64_t hash = cg_hash_mix(meeting->details, meeting->stage);
  for (const char *at = meeting->subject; *at; at++) hash = cg_hash_mix(hash, (unsigned char)*at);
  world.own = (ticket){hash, meeting->stage, meeting->value};
  for (;;) {
    if (!succeeded(world.transport->begin_gather(&world.own, sizeof(ticket), world.tickets), error) ||
        !await_tickets(meeting, error))
      return false;
    int other = find_other();
    if (other < 0) return true;
    if (!cg_world_gather(meeting->subject, NULL, CG_SUBJECT_SIZE, world.subjects, error)) return false;
    if (world.tickets[other].stage < meeting->stage) continue;
    explain_difference(other, error);
    return false;
  }
}

const int64_t *cg_world_meet(const cg_meeting *meeting, cg_error *error) {
  static int64_t only_value;
  if (!world.is_joined && cg_launched_ranks() != 1)
    return (void)cg_fail(error, CG_FAILED_PRECONDITION, "call cg.distribute.init() first"), NULL;
  if (world.is_broken)
    return (void)cg_fail(error, CG_UNAVAILABLE, "an earlier failure has cut this rank off from the others"),
           NULL;
  if (world.place.size == 1) {
    only_value = meeting->value;
    return &only_value;
  }
  if (!agree(meeting, error)) return NULL;
  for (int k = 0; k < world.place.size; k++) world.values[k] = world.tickets[k].value;
  return world.values;
}

bool cg_world_reduce(void *data, int64_t count, cg_dtype dtype, cg_rank_reduction reduction,
                     cg_error *error) {
  int64_t size = (int64_t)cg_dtype_size(dtype), most = MOST_BYTES_AT_ONCE / size;
  for (int64_t at = 0; at < count; at += most) {
    int code =
        world.transport->reduce((char *)data + at * size, (int)cg_min(count - at, most), dtype, reduction);
    if (!succeeded(code, error)) return false;
  }
  return true;
}

bool cg_world_broadcast(void *data, size_t size, int root, cg_error *error) {
  for (size_t at = 0; at < size; at += MOST_BYTES_AT_ONCE) {
    int part = (int)cg_min((int64_t)(size - at), MOST_BYTES_AT_ONCE);
    if (!succeeded(world.transport->broadcast((char *)data + at, part, root), error)) return false;
  }
  return true;
}

static bool exchange(const void *sent, const int64_t *sent_counts, void *received, const int64_t *counts,
                     int64_t item_size, cg_error *error) {
  if (!lay_out(sent_counts, item_size, world.sent_sizes, world.sent_offsets, error) ||
      !lay_out(counts, item_size, world.sizes, world.offsets, error))
    return cg_world_break();
  return succeeded(world.transport->exchange(sent, world.sent_sizes, world.sent_offsets, received,
                                             world.sizes, world.offsets),
                   error);
}

bool cg_world_exchange_sizes(const int64_t *sent_sizes, int64_t *sizes, cg_error *error) {
  return exchange(sent_sizes, NULL, sizes, NULL, sizeof *sizes, error);
}

bool cg_world_exchange(const void *sent, const int64_t *sent_sizes, void *received, const int64_t *sizes,
                       cg_error *error) {
  return exchange(sent, sent_sizes, received, sizes, 1, error);
}

static void leave(int status, void *unused) {
  (void)unused;
  if (getpid() != world.process) return;
  cg_error error;
  fflush(NULL); // the job may be ended while this rank waits
  if (world.place.size == 1 ||
      (status == 0 && cg_world_meet(&(cg_meeting){"its end", .stage = CG_AT_EXIT}, &error))) {
    world.transport->stop();
    return;
  }
  fprintf(stderr, "cglua: rank %d of %d has failed, which ends the job\n", world.place.rank,
          world.place.size);
  world.transport->abort(status % 256 ? status : EXIT_FAILURE);
}

static bool allocate_lists(void) {
  size_t count = (size_t)world.place.size;
  world.tickets = calloc(count, sizeof *world.tickets);
  world.values = calloc(count, sizeof *world.values);
  world.subjects = calloc(count, sizeof *world.subjects);
  world.sizes = calloc(4 * count, sizeof *world.sizes);
  if (!world.tickets || !world.values || !world.subjects || !world.sizes) return false;
  world.offsets = world.sizes + count;
  world.sent_sizes = world.offsets + count;
  world.sent_offsets = world.sent_sizes + count;
  return true;
}

// Kernels may round differently on another instruction set, and the ranks' variables would drift apart.
static bool agree_on_kernels(cg_error *error) {
  const int64_t *sets =
      cg_world_meet(&(cg_meeting){"the start of cglua " CG_VERSION, .value = cg_isa_current()}, error);
  if (!sets) return false;
  int64_t narrowest = cg_isa_current();
  for (int k = 0; k < world.place.size; k++) narrowest = cg_min(narrowest, sets[k]);
  return cg_isa_select(cg_isa_name((cg_isa)narrowest), error);
}

static bool start_mpi(cg_error *error) {
  if (world.transport) return cg_fail(error, CG_UNAVAILABLE, "MPI has failed to start before");
  world.transport = cg_load_transport(error);
  if (!world.transport || !succeeded(world.transport->start(&world.place), error)) return false;
  world.process = getpid();
  if (!allocate_lists() || on_exit(leave, NULL) != 0) world.transport->abort(EXIT_FAILURE);
  int launched = cg_launched_ranks();
  if (launched == 0 || launched == world.place.size) return true;
  return cg_fail(
      error, CG_UNAVAILABLE,
      "%d ranks were started, but MPI joins only %d. The launcher must be of the MPI that cglua was "
      "built with; srun needs --mpi=pmix or --mpi=pmi2",
      launched, world.place.size);
}

bool cg_world_join(bool shares_cores, cg_error *error) {
  if (world.is_joined) return true;
  if (cg_launched_ranks() != 1 && !start_mpi(error)) return false;
  int threads;
  if (!succeeded(cg_share_of_cores(world.transport, &world.place, &threads), error)) return false;
  if (shares_cores) cg_set_thread_count(threads);
  world.is_joined = true;
  return agree_on_kernels(error);
}
