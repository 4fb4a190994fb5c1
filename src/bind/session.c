// Sessions, and the one call that runs them.
#include "bind/session.h"

#include "base/clock.h"
#include "base/entropy.h"
#include "base/parallel.h"
#include "bind/array.h"
#include "bind/convert.h"
#include "bind/graph.h"
#include "bind/host_call.h"
#include "bind/module.h"

#include <stdlib.h>

static const char session_type[] = "cg.Session";

cg_session_object *cg_lua_check_session(lua_State *L) {
  cg_session_object *object = luaL_checkudata(L, 1, session_type);
  if (!object->session) cg_lua_raisef(L, CG_FAILED_PRECONDITION, "the Session is closed");
  return object;
}

// close_session(session)
static int close_session(lua_State *L) {
  cg_session_object *object = luaL_checkudata(L, 1, session_type);
  if (object->runs_in_progress > 0)
    cg_lua_raisef(L, CG_FAILED_PRECONDITION, "a Session cannot be closed from inside its own run");
  cg_session_free(object->session);
  object->session = NULL;
  cg_buffer_trim();
  return 0;
}

// new_session(graph, optimize, threads or 0, check_numerics) -> a session
static int new_session(lua_State *L) {
  cg_graph *graph = cg_lua_check_graph(L, 1);
  int threads = (int)cg_lua_check_int(L, 3, 0, CG_MAX_THREADS, "the number of threads");
  bool optimize = lua_toboolean(L, 2), check_numerics = lua_toboolean(L, 4);
  cg_lua_collect_if_due(L);
  cg_session_object *object = cg_lua_new_object(L, sizeof *object, session_type, close_session);
  *object = (cg_session_object){cg_session_new(graph, optimize), graph, threads, check_numerics,
                                .seeds.key = cg_entropy()};
  if (!object->session) cg_lua_raisef(L, CG_RESOURCE_EXHAUSTED, "out of memory");
  return 1;
}

enum { SESSION = 1, FETCHES, FEEDS, FEED_VALUES, TRACE, TIMEOUT, DISPATCHER };

typedef struct {
  cg_endpoint tensor;
  cg_tensor *value;
} feed;

static int by_tensor(const void *a, const void *b) {
  cg_endpoint x = ((const feed *)a)->tensor, y = ((const feed *)b)->tensor;
  return x.node != y.node ? x.node->id - y.node->id : x.index - y.index;
}

// Takes the Lua value on top of the stack as the value of a tensor. An Array of the right type is not copied.
static bool take_feed(lua_State *L, cg_endpoint tensor, cg_tensor *value, cg_error *error) {
  const cg_tensor *declared = &tensor.node->outputs[tensor.index], *array = cg_lua_test_array(L, -1);
  if (array && array->dtype == declared->dtype)
    *value = cg_tensor_share(array);
  else if (!cg_lua_to_tensor(L, -1, declared->dtype, value, error))
    return false;
  return cg_shape_compatible(&value->shape, &declared->shape) ||
         cg_fail(error, CG_VALUE_ERROR, "the shapes differ");
}

// Sorted, since Lua's `pairs` has no fixed order and plans are found by the order of their feeds.
static void set_feeds(lua_State *L, cg_scratch *scratch, feed *feeds, cg_run *run) {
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

static int push_run_failure(lua_State *L, const cg_run *run) {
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

static void push_trace_entry(lua_State *L, const cg_trace_entry *entry) {
  int64_t start_micros = entry->start / 1000;
  lua_createtable(L, entry->node->output_count, 5);
  cg_lua_set_number(L, "id", entry->node->id);
  cg_lua_set_number(L, "start_micros", (double)start_micros);
  cg_lua_set_number(L, "nanos", (double)(entry->end - entry->start));

  cg_lua_set_number(L, "live_bytes", (double)entry->live_bytes);
  for (int k = 0; k < entry->node->output_count; k++) {
    cg_lua_push_shape(L, &entry->outputs[k].shape);
    lua_rawseti(L, -2, k + 1);
  }
}

static void push_result(lua_State *L, const cg_tensor *result) {
  if (result->data)
    cg_lua_push_value(L, result);
  else
    lua_pushboolean(L, true);
}

static int push_results(lua_State *L, const cg_run *run) {
  lua_createtable(L, run->fetch_count, 0);
  for (int k = 0; k < run->fetch_count; k++) {
    push_result(L, &run->results[k]);
    lua_rawseti(L, -2, k + 1);
  }
  if (!run->trace) return 1;
  lua_createtable(L, run->entry_count, 0);
  for (int k = 0; k < run->entry_count; k++) {
    push_trace_entry(L, &run->entries[k]);
    lua_rawseti(L, -2, k + 1);
  }
  return 2;
}

static void check_fetchable(lua_State *L, const cg_run *run) {
  for (const cg_endpoint *fetch = run->fetches; fetch < run->fetches + run->fetch_count; fetch++)
    if (fetch->index != CG_WHOLE_NODE && cg_is_handle(fetch->node->outputs[fetch->index].dtype))
      cg_lua_raisef(L, CG_TYPE_ERROR,
                    "'%s:%d' is a handle, which has no value in Lua; fetch an op that reads from it",
                    fetch->node->name, fetch->index);
}

static cg_run new_run(lua_State *L, const cg_session_object *object, cg_lua_host *host, int timeout_index,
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

static bool run_session(cg_session_object *object, cg_run *run) {
  int all_threads = cg_thread_count();
  if (object->threads > 0) cg_set_thread_count(object->threads);
  object->runs_in_progress++;
  cg_seed_dealer *outer = cg_swap_seed_dealer(&object->seeds);
  bool succeeded =
      (!object->watches_next_run || start_watching(object, run)) && cg_session_run(object->session, run);
  cg_swap_seed_dealer(outer);
  object->runs_in_progress--;
  cg_set_thread_count(all_threads);
  return succeeded;
}

// run(session, fetch keys, feed keys, feed values, trace, timeout in milliseconds or 0, dispatcher)
//   -> a list of results, and if traced a list of { id, start_micros, nanos, live_bytes, shape... }
//   -> or nil, code, message, the kind of fault, and the names of the nodes at fault; for "feed", its
//   position
static int run(lua_State *L) {
  lua_settop(L, DISPATCHER);
  cg_lua_collect_if_due(L);
  cg_scratch *scratch = cg_lua_push_scratch(L);
  cg_session_object *object = cg_lua_check_session(L);
  cg_error error;
  cg_lua_host host = cg_lua_host_at(L, DISPATCHER);
  cg_run run = new_run(L, object, &host, TIMEOUT, scratch, &error);
  run.trace = lua_toboolean(L, TRACE);
  run.fetches = cg_lua_check_endpoints(L, FETCHES, object->graph, false, scratch, &run.fetch_count);
  check_fetchable(L, &run);
  const cg_endpoint *fed = cg_lua_check_endpoints(L, FEEDS, object->graph, true, scratch, &run.feed_count);
  luaL_checktype(L, FEED_VALUES, LUA_TTABLE);
  run.results = scratch->tensors = CG_SCRATCH_LIST(L, scratch, cg_tensor, run.fetch_count + run.feed_count);
  scratch->tensor_count = run.fetch_count + run.feed_count;
  feed *feeds = CG_SCRATCH_LIST(L, scratch, feed, run.feed_count);
  for (int k = 0; k < run.feed_count; k++) {
    feeds[k] = (feed){fed[k], &scratch->tensors[run.fetch_count + k]};
    lua_rawgeti(L, FEED_VALUES, k + 1);
    if (!take_feed(L, fed[k], feeds[k].value, &error)) {
      cg_lua_push_failure(L, &error);
      lua_pushliteral(L, "feed");
      lua_pushinteger(L, k + 1);
      return 5;
    }
    lua_pop(L, 1);
  }
  set_feeds(L, scratch, feeds, &run);
  int count = run_session(object, &run) ? push_results(L, &run) : push_run_failure(L, &run);
  cg_scratch_clear(scratch);
  return count;
}

enum { KEYS = 2, GIVEN_FETCHES, GIVEN_FEEDS, GIVEN_TIMEOUT, GIVEN_DISPATCHER, MOST_GIVEN = 16 };

// Replaces the value on top of the stack by its key, if the Session has met it.
static bool find_known(lua_State *L, const cg_graph *graph, cg_endpoint *endpoint) {
  lua_rawget(L, KEYS);
  if (lua_type(L, -1) != LUA_TNUMBER) return false;
  *endpoint = cg_lua_check_endpoint(L, -1, graph, false);
  return true;
}

static bool is_plain_table(lua_State *L, int index) {
  bool has_metatable = lua_getmetatable(L, index);
  lua_pop(L, has_metatable);
  return !has_metatable && lua_istable(L, index);
}

// Up to MOST_GIVEN.
static int count_entries(lua_State *L, int index) {
  int count = 0, top = lua_gettop(L);
  for (lua_pushnil(L); count < MOST_GIVEN && lua_istable(L, index) && lua_next(L, index); lua_pop(L, 1))
    count++;
  lua_settop(L, top);
  return count;
}

// For a list or a map, leaves its keys on the stack, in the order of the fetches.
static bool find_fetches(lua_State *L, const cg_graph *graph, cg_endpoint *fetches, int *count) {
  if (!is_plain_table(L, GIVEN_FETCHES)) {
    lua_pushvalue(L, GIVEN_FETCHES);
    return find_known(L, graph, &fetches[(*count)++]);
  }
  for (lua_pushnil(L); lua_next(L, GIVEN_FETCHES); lua_pushvalue(L, -1)) {
    bool is_in_order = lua_type(L, -2) == LUA_TSTRING ||
                       (lua_type(L, -2) == LUA_TNUMBER && lua_tonumber(L, -2) == *count + 1);
    if (!is_in_order || *count == MOST_GIVEN || !find_known(L, graph, &fetches[(*count)++])) return false;
    lua_pop(L, 1);
  }
  return true;
}

static bool find_feeds(lua_State *L, const cg_graph *graph, cg_scratch *scratch, cg_run *run) {
  feed feeds[MOST_GIVEN];
  if (lua_isnil(L, GIVEN_FEEDS)) return true;
  if (!is_plain_table(L, GIVEN_FEEDS)) return false;
  for (lua_pushnil(L); lua_next(L, GIVEN_FEEDS); lua_pop(L, 1)) {
    lua_pushvalue(L, -2);
    cg_endpoint tensor;
    if (run->feed_count == MOST_GIVEN || !find_known(L, graph, &tensor) || tensor.index == CG_WHOLE_NODE)
      return false;
    lua_pop(L, 1);
    cg_tensor *value = &scratch->tensors[scratch->tensor_count++];
    feeds[run->feed_count++] = (feed){tensor, value};
    if (!take_feed(L, tensor, value, run->error)) return false;
  }
  set_feeds(L, scratch, feeds, run);
  return true;
}

static int push_known_results(lua_State *L, const cg_run *run, int first_key, bool is_single) {
  lua_pushboolean(L, true);
  bool is_list = run->fetch_count > 0 && lua_type(L, first_key) == LUA_TNUMBER;
  if (!is_single) lua_createtable(L, is_list ? run->fetch_count : 0, is_list ? 0 : run->fetch_count);
  for (int k = 0; k < run->fetch_count; k++) {
    if (!is_single) lua_pushvalue(L, first_key + k);
    push_result(L, &run->results[k]);
    if (!is_single) lua_rawset(L, -3);
  }
  return 2;
}

// The usual run, which makes no Lua value but its results. It takes the fetches and feeds as the script gave
// them, if they are not nested and `keys` has them all.
//
// run_known(session, keys, fetches, feeds, timeout, dispatcher)
//   -> true and the results, in the form of the fetches
//   -> or a failure as from `run`; or nothing, if `run` is needed
static int run_known(lua_State *L) {
  lua_settop(L, GIVEN_DISPATCHER);
  luaL_checktype(L, KEYS, LUA_TTABLE);
  luaL_checkstack(L, MOST_GIVEN + 16, "too many fetches");
  cg_lua_collect_if_due(L);
  cg_scratch *scratch = cg_lua_push_scratch(L);
  cg_session_object *object = cg_lua_check_session(L);
  cg_error error;
  cg_lua_host host = cg_lua_host_at(L, GIVEN_DISPATCHER);
  cg_endpoint fetches[MOST_GIVEN];
  cg_run run = new_run(L, object, &host, GIVEN_TIMEOUT, scratch, &error);
  run.fetches = fetches;
  int first_key = lua_gettop(L) + 1, count = 0;
  bool is_single = !is_plain_table(L, GIVEN_FETCHES);
  if (find_fetches(L, object->graph, fetches, &run.fetch_count)) {
    check_fetchable(L, &run);
    run.results = scratch->tensors =
        CG_SCRATCH_LIST(L, scratch, cg_tensor, run.fetch_count + count_entries(L, GIVEN_FEEDS));
    scratch->tensor_count = run.fetch_count;
    if (find_feeds(L, object->graph, scratch, &run))
      count = run_session(object, &run) ? push_known_results(L, &run, first_key, is_single)
                                        : push_run_failure(L, &run);
  }
  cg_scratch_clear(scratch);
  return count;
}

// watch_next_run(session, whether): see cg_lua_watch. The runs that a watched one starts are not watched.
static int watch_next_run(lua_State *L) {
  cg_lua_check_session(L)->watches_next_run = lua_toboolean(L, 2);
  return 0;
}

// plans_made(session) -> how many times it has had to plan
static int plans_made(lua_State *L) {
  lua_pushnumber(L, (double)cg_session_plans_made(cg_lua_check_session(L)->session));
  return 1;
}

const luaL_Reg cg_session_functions[] = {
    {"new_session", new_session}, {"close_session", close_session},   {"run", run}, {"run_known", run_known},
    {"plans_made", plans_made},   {"watch_next_run", watch_next_run}, {NULL, NULL},
};
