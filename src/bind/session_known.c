// The usual run, which makes no Lua value but its results. It takes the fetches and feeds as the script gave
// them, if they are not nested and the Session has met them all: its table of keys then has them.
#include "bind/array.h"
#include "bind/graph.h"
#include "bind/module.h"
#include "bind/session_run.h"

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
  cg_feed feeds[MOST_GIVEN];
  if (lua_isnil(L, GIVEN_FEEDS)) return true;
  if (!is_plain_table(L, GIVEN_FEEDS)) return false;
  for (lua_pushnil(L); lua_next(L, GIVEN_FEEDS); lua_pop(L, 1)) {
    lua_pushvalue(L, -2);
    cg_endpoint tensor;
    if (run->feed_count == MOST_GIVEN || !find_known(L, graph, &tensor) || tensor.index == CG_WHOLE_NODE)
      return false;
    lua_pop(L, 1);
    cg_tensor *value = &scratch->tensors[scratch->tensor_count++];
    feeds[run->feed_count++] = (cg_feed){tensor, value};
    if (!cg_lua_take_feed(L, tensor, value, run->error)) return false;
  }
  cg_lua_set_feeds(L, scratch, feeds, run);
  return true;
}

static int push_known_results(lua_State *L, const cg_run *run, int first_key, bool is_single) {
  lua_pushboolean(L, true);
  bool is_list = run->fetch_count > 0 && lua_type(L, first_key) == LUA_TNUMBER;
  if (!is_single) lua_createtable(L, is_list ? run->fetch_count : 0, is_list ? 0 : run->fetch_count);
  for (int k = 0; k < run->fetch_count; k++) {
    if (!is_single) lua_pushvalue(L, first_key + k);
    cg_lua_push_result(L, &run->results[k]);
    if (!is_single) lua_rawset(L, -3);
  }
  return 2;
}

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
  cg_run run = cg_lua_new_run(L, object, &host, GIVEN_TIMEOUT, scratch, &error);
  run.fetches = fetches;
  int first_key = lua_gettop(L) + 1, count = 0;
  bool is_single = !is_plain_table(L, GIVEN_FETCHES);
  if (find_fetches(L, object->graph, fetches, &run.fetch_count)) {
    cg_lua_check_fetchable(L, &run);
    run.results = scratch->tensors =
        CG_SCRATCH_LIST(L, scratch, cg_tensor, run.fetch_count + count_entries(L, GIVEN_FEEDS));
    scratch->tensor_count = run.fetch_count;
    if (find_feeds(L, object->graph, scratch, &run))
      count = cg_lua_run_session(object, &run) ? push_known_results(L, &run, first_key, is_single)
                                               : cg_lua_push_run_failure(L, &run);
  }
  cg_scratch_clear(scratch);
  return count;
}

const luaL_Reg cg_known_run_functions[] = {{"run_known", run_known}, {NULL, NULL}};
