#include "input/queue_demand.h"

#include <inttypes.h>

// How many runs in a row may add nothing, as when they filter, before the runners are given up on.
enum { PATIENCE = 1000000, PATIENCE_WHEN_TOPPING_UP = 1000 };

// The script answers whether it did or allows what was asked, or raises the reason why it never can.
static bool ask_script(const cg_queue *queue, bool needs_room, int64_t count, cg_runtime *runtime,
                       bool *answer, cg_error *error) {
  if (!runtime->host)
    return cg_fail(error, CG_FAILED_PRECONDITION, "'%s' is %s, and without a script nothing can change that",
                   queue->spec.name, needs_room ? "full" : "short of elements");
  int64_t held = cg_queue_held(queue);
  int64_t timeout_ms =
      runtime->deadline ? cg_max(cg_ceil_div(runtime->deadline - cg_monotonic_nanos(), 1000000), 1) : 0;
  cg_tensor *arguments[] = {
      &(cg_tensor){.dtype = CG_BOOL, .data = &needs_room}, &(cg_tensor){.dtype = CG_INT64, .data = &count},
      &(cg_tensor){.dtype = CG_INT64, .data = &held}, &(cg_tensor){.dtype = CG_INT64, .data = &timeout_ms}};
  cg_tensor result = {.dtype = CG_BOOL};
  if (!runtime->host->call(runtime->host, queue->spec.name, arguments, CG_COUNT(arguments), &result, 1,
                           error))
    return false;
  *answer = cg_tensor_get_int(&result, 0);
  cg_tensor_release(&result);
  return true;
}

// Runs enqueue ops until the queue holds `target` elements or is closed. If those are not `needed`, it is no
// error that they do not come.
static bool produce(cg_queue *queue, int64_t target, bool needed, cg_runtime *runtime, cg_error *error) {
  int64_t most_held = cg_queue_held(queue), idle_runs = 0;
  for (bool went_on = true; went_on && !queue->closed && cg_queue_held(queue) < target;) {
    if (!needed && (idle_runs == PATIENCE_WHEN_TOPPING_UP || !runtime->host)) return true;
    if (idle_runs == PATIENCE)
      return cg_fail(
          error, runtime->deadline ? CG_DEADLINE_EXCEEDED : CG_FAILED_PRECONDITION,
          "the runners that start_queue_runners started for '%s' ran %d times in a row, and added nothing",
          queue->spec.name, PATIENCE);
    queue->producers_running++;
    bool succeeded = cg_may_go_on(runtime, error) &&
                     ask_script(queue, false, needed ? target : 0, runtime, &went_on, error);
    queue->producers_running--;
    if (!succeeded) return false;
    idle_runs = cg_queue_held(queue) > most_held ? 0 : idle_runs + 1;
    most_held = cg_max(most_held, cg_queue_held(queue));
  }
  return true;
}

bool cg_queue_top_up(cg_queue *queue, cg_runtime *runtime, cg_error *error) {
  return (queue->producers_running > 0 || produce(queue, queue->spec.capacity, false, runtime, error)) &&
         cg_queue_admit(queue, 0, error);
}

bool cg_queue_await(cg_queue *queue, int64_t wanted, int64_t least, cg_runtime *runtime, cg_error *error) {
  if (wanted == 0) return true;
  // Always drawing from a full queue shuffles best, and gives one order whether or not its size was asked
  // for.
  if (queue->spec.kind == CG_SHUFFLE_QUEUE && !cg_queue_top_up(queue, runtime, error)) return false;
  int64_t target = wanted + queue->spec.min_after_dequeue;
  if (!produce(queue, target, true, runtime, error) || !cg_queue_admit(queue, target, error)) return false;
  return queue->count >= least ||
         cg_fail(error, CG_OUT_OF_RANGE,
                 "%s '%s' is closed and has insufficient elements (requested %" PRId64
                 ", current size %" PRId64 ")",
                 cg_queue_kind_name(queue), queue->spec.name, wanted, queue->count);
}

bool cg_queue_await_room(cg_queue *queue, int64_t count, cg_runtime *runtime, cg_error *error) {
  if (queue->closed)
    return cg_fail(error, CG_CANCELLED, "%s '%s' is closed.", cg_queue_kind_name(queue), queue->spec.name);
  bool fits = queue->spec.capacity < 0 || count == 0 || cg_queue_held(queue) + count <= queue->spec.capacity;
  return fits || queue->producers_running > 0 || ask_script(queue, true, count, runtime, &fits, error);
}
