#include "bind/session_run.h"

#include "base/clock.h"
#include "base/parallel.h"
#include "bind/array.h"
#include "bind/convert.h"

#include <stdlib.h>

static int by_tensor(const void *a, const void *b) {
  cg_endpoint x = ((const cg_feed *)a)->tensor, y = ((const cg_feed *)b)->tensor;
  return x.node != y.node ? x.node->id - y.node->id : x.index - y.index;
}

bool cg_lua_take_feed(lua_State *L, cg_endpoint tensor, cg_tensor *value, cg_error *error) {
  const cg_tensor *declared = &tensor.node->outputs[tensor.index], *array = cg_lua_test_array(L, -1);
  if (array && array->dtype == declared->dtype)
    *value = cg_tensor_share(array);
  else if (!cg_lua_to_tensor(L, -1, declared->dtype, value, error))
    return false;
  return cg_shape_compatible(&value->shape, &declared->shape) ||
         cg_fail(error, CG_VALUE_ERROR, "the shapes differ");
}

// Sorted, since Lua's `pairs` has no fixed order and plans are found by the order of their feeds.
void cg_lua_set_feeds(lua_State *L, cg_scratch *scratch, cg_feed *feeds, cg_run *run) {
  if (run->feed_count > 2 || (run->feed_count == 2 && by_tensor(&feeds[0], &feeds[1]) > 0))
    qsort(feeds, (size_t)run->feed_count, sizeof *feeds, by_tensor);
  cg_endpoint *tensors = CG_SCRATCH_LIST(L, scratch, cg_endpoint, run->feed_count);
  cg_tensor **values = CG_SCRATCH_LIST(L, scratch, cg_tensor *, run->feed_count);
  for (int k = 0; k < run->feed_count; k++) {
    if (k > 0 && by_tensor(&feeds[k - 1], &feeds[k]) == 0)
      cg_lua_raisef(L, CG_VALUE_ERROR, "'%s:%d' is fed twice", feeds[k].tensor.node->name,
                    feeds[k].tensor.index);
    tensors[k] = feeds[k].tensor;
    values[k] = feeds[k].value;
  }
  run->feeds = tensors;
  run->feed_values = values;
}

int cg_lua_push_run_failure(lua_State *L, const cg_run *run) {
  static const char *const faults[] = {"node", "missing_feeds", "uninitialized", "numerics"};
  cg_lua_push_failure(L, run->error);
  lua_pushstring(L, faults[run->fault]);
  lua_createtable(L, run->culprit_count, 0);
  for (int k = 0; k < run->culprit_count; k++) {
    lua_pushstring(L, run->culprits[k]->name);
    lua_rawseti(L, -2, k + 1);
  }
  return 5;
}

void cg_lua_push_result(lua_State *L, const cg_tensor *result) {
  if (result->data)
    cg_lua_push_value(L, result);
  else
    lua_pushboolean(L, true);
}

void cg_lua_check_fetchable(lua_State *L, const cg_run *run) {
  for (const cg_endpoint *fetch = run->fetches; fetch < run->fetches + run->fetch_count; fetch++)
    if (fetch->index != CG_WHOLE_NODE && cg_is_handle(fetch->node->outputs[fetch->index].dtype))
      cg_lua_raisef(L, CG_TYPE_ERROR,
                    "'%s:%d' is a handle, which has no value in Lua; fetch an op that reads from it",
                    fetch->node->name, fetch->index);
}

cg_run cg_lua_new_run(lua_State *L, const cg_session_object *object, cg_lua_host *host, int timeout_index,
                      cg_scratch *scratch, cg_error *error) {
  int64_t timeout = cg_lua_check_int(L, timeout_index, 0, INT32_MAX, "a timeout in milliseconds");
  return (cg_run){.runtime = {.host = &host->host,
                              .deadline = timeout > 0 ? cg_monotonic_nanos() + timeout * 1000000 : 0},
                  .check_numerics = object->check_numerics,
                  .arena = &scratch->arena,
                  .error = error};
}

// A watched run has no time limit, since it may wait at a prompt.
static bool start_watching(cg_session_object *object, cg_run *run) {
  cg_host *host = run->runtime.host;
  object->watches_next_run = false;
  host->watch = cg_lua_watch;
  run->runtime.deadline = 0;
  for (int k = 0; k < run->feed_count; k++)
    if (!host->watch(host, run->feeds[k].node, run->feeds[k].index, run->feed_values[k], 1, run->error))
      return false;
  return true;
}

static bool check_results(cg_run *run) {
  for (int k = 0; k < run->fetch_count; k++)
    if (!cg_lua_check_pushable(&run->results[k], run->error))
      return cg_run_blame(run, run->fetches[k].node, 1);
  return true;
}

bool cg_lua_run_session(cg_session_object *object, cg_run *run) {
  int all_threads = cg_thread_count();
  if (object->threads > 0) cg_set_thread_count(object->threads);
  object->runs_in_progress++;
  cg_seed_dealer *outer = cg_swap_seed_dealer(&object->seeds);
  bool succeeded =
      (!object->watches_next_run || start_watching(object, run)) && cg_session_run(object->session, run);
  cg_swap_seed_dealer(outer);
  object->runs_in_progress--;
  cg_set_thread_count(all_threads);
  return succeeded && check_results(run);
}
