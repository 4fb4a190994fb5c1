// Sessions, and the run that takes lists of keys. session_known.c has the faster one.
#include "bind/session.h"

#include "base/entropy.h"
#include "base/parallel.h"
#include "bind/array.h"
#include "bind/graph.h"
#include "bind/module.h"
#include "bind/session_run.h"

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
  if (!object->session) cg_lua_raise_memory(L);
  return 1;
}

enum { SESSION = 1, FETCHES, FEEDS, FEED_VALUES, TRACE, TIMEOUT, DISPATCHER };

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

static int push_results(lua_State *L, const cg_run *run) {
  lua_createtable(L, run->fetch_count, 0);
  for (int k = 0; k < run->fetch_count; k++) {
    cg_lua_push_result(L, &run->results[k]);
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

// run(session, fetch keys, feed keys, feed values, trace, timeout in milliseconds or 0, dispatcher)
//   -> a list of results, and if traced a list of { id, start_micros, nanos, live_bytes, shape... }
//   -> or nil, code, message, the kind of fault, and the names of the nodes at fault
//   -> or nil, code, message, "feed", and the position of a feed that does not fit
static int run(lua_State *L) {
  lua_settop(L, DISPATCHER);
  cg_lua_collect_if_due(L);
  cg_scratch *scratch = cg_lua_push_scratch(L);
  cg_session_object *object = cg_lua_check_session(L);
  cg_error error;
  cg_lua_host host = cg_lua_host_at(L, DISPATCHER);
  cg_run run = cg_lua_new_run(L, object, &host, TIMEOUT, scratch, &error);
  run.trace = lua_toboolean(L, TRACE);
  run.fetches = cg_lua_check_endpoints(L, FETCHES, object->graph, false, scratch, &run.fetch_count);
  cg_lua_check_fetchable(L, &run);
  const cg_endpoint *fed = cg_lua_check_endpoints(L, FEEDS, object->graph, true, scratch, &run.feed_count);
  luaL_checktype(L, FEED_VALUES, LUA_TTABLE);
  run.results = scratch->tensors = CG_SCRATCH_LIST(L, scratch, cg_tensor, run.fetch_count + run.feed_count);
  scratch->tensor_count = run.fetch_count + run.feed_count;
  cg_feed *feeds = CG_SCRATCH_LIST(L, scratch, cg_feed, run.feed_count);
  for (int k = 0; k < run.feed_count; k++) {
    feeds[k] = (cg_feed){fed[k], &scratch->tensors[run.fetch_count + k]};
    lua_rawgeti(L, FEED_VALUES, k + 1);
    if (!cg_lua_take_feed(L, fed[k], feeds[k].value, &error)) {
      cg_scratch_clear(scratch);
      cg_lua_push_failure(L, &error);
      lua_pushliteral(L, "feed");
      lua_pushinteger(L, k + 1);
      return 5;
    }
    lua_pop(L, 1);
  }
  cg_lua_set_feeds(L, scratch, feeds, &run);
  int count = cg_lua_run_session(object, &run) ? push_results(L, &run) : cg_lua_push_run_failure(L, &run);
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
    {"new_session", new_session}, {"close_session", close_session},   {"run", run},
    {"plans_made", plans_made},   {"watch_next_run", watch_next_run}, {NULL, NULL},
};
