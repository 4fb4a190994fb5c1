#include "bind/host_call.h"

#include "bind/array.h"
#include "bind/convert.h"

typedef struct {
  const char *token;
  cg_tensor *const *arguments, *results;
  int argument_count, result_count;
  cg_error *error;
  int first_output; // of the node that a watcher is shown
  bool succeeded;
} request;

// The script may write to an Array, and the graph's value must not change with it.
static bool push_argument(lua_State *L, const cg_tensor *argument, cg_error *error) {
  if (argument->shape.rank > 0) return cg_tensor_clone(cg_lua_new_array(L), argument, error);
  if (!cg_lua_check_pushable(argument, error)) return false;
  cg_lua_push_element(L, argument, 0);
  return true;
}

// serve(request, dispatcher), in protected mode
static int serve(lua_State *L) {
  enum { REQUEST = 1, STATUS, FIRST_RESULT };
  request *r = lua_touserdata(L, REQUEST);
  luaL_checkstack(L, r->argument_count + r->result_count + 8, "too many values");
  cg_lua_collect_if_due(L);
  lua_pushstring(L, r->token);
  for (int k = 0; k < r->argument_count; k++)
    if (!push_argument(L, r->arguments[k], r->error)) return 0;
  lua_call(L, 1 + r->argument_count, LUA_MULTRET);
  int count = lua_gettop(L) - STATUS;
  if (!lua_toboolean(L, STATUS)) {
    cg_error_set(r->error, cg_code_named(luaL_checkstring(L, FIRST_RESULT)), "%s",
                 luaL_checkstring(L, FIRST_RESULT + 1));
  } else if (count < r->result_count) {
    cg_error_set(r->error, CG_INVALID_ARGUMENT, "the Lua function gave %d values, where %d are needed", count,
                 r->result_count);
  } else {
    r->succeeded = true;
    for (int k = 0; r->succeeded && k < r->result_count; k++)
      r->succeeded = cg_lua_to_tensor(L, FIRST_RESULT + k, r->results[k].dtype, &r->results[k], r->error);
  }
  return 0;
}

static bool replace(lua_State *L, int index, cg_tensor *value, cg_error *error) {
  cg_tensor other = {0};
  if (!cg_lua_to_tensor(L, index, value->dtype, &other, error)) return false;
  bool fits = cg_shape_equal(&other.shape, &value->shape) ||
              cg_fail(error, CG_VALUE_ERROR, "a value of shape %s cannot be replaced by one of shape %s",
                      CG_SHAPE_TEXT(&value->shape), CG_SHAPE_TEXT(&other.shape));
  cg_tensor_release(fits ? value : &other);
  if (fits) *value = other;
  return fits;
}

static bool is_shown(const cg_tensor *value) { return value->data && !cg_is_handle(value->dtype); }

// serve_watcher(request, dispatcher), in protected mode
static int serve_watcher(lua_State *L) {
  enum { REQUEST = 1, STATUS, REPLACEMENTS, MESSAGE };
  request *r = lua_touserdata(L, REQUEST);
  cg_lua_collect_if_due(L);
  lua_pushliteral(L, CG_WATCH_TOKEN);
  lua_pushstring(L, r->token);
  lua_newtable(L);
  for (int k = 0; k < r->result_count; k++) {
    if (!is_shown(&r->results[k])) continue;
    if (!cg_tensor_clone(cg_lua_new_array(L), &r->results[k], r->error)) return 0;
    lua_rawseti(L, -2, r->first_output + k + 1);
  }
  lua_call(L, 3, 3);
  r->succeeded = lua_toboolean(L, STATUS);
  if (!r->succeeded)
    cg_error_set(r->error, cg_code_named(luaL_checkstring(L, REPLACEMENTS)), "%s",
                 luaL_checkstring(L, MESSAGE));
  for (int k = 0; r->succeeded && lua_istable(L, REPLACEMENTS) && k < r->result_count; k++) {
    lua_rawgeti(L, REPLACEMENTS, r->first_output + k + 1);
    if (!lua_isnil(L, -1) && is_shown(&r->results[k]))
      r->succeeded = replace(L, lua_gettop(L), &r->results[k], r->error);
    lua_pop(L, 1);
  }
  return 0;
}

// `server` is the name of one of the functions above in the registry.
static bool send(const cg_lua_host *self, const char *server, request *r) {
  enum { DEEPEST = 64 }; // each level takes a run's worth of the C stack
  static int depth;
  lua_State *L = self->L;
  if (depth >= DEEPEST)
    return cg_fail(r->error, CG_RESOURCE_EXHAUSTED, "runs are nested more than %d deep", DEEPEST);
  cg_float_mode kernel_mode = cg_float_mode_get();
  cg_float_mode_set(self->float_mode);
  lua_getfield(L, LUA_REGISTRYINDEX, server);
  lua_pushlightuserdata(L, r);
  lua_pushvalue(L, self->dispatcher);
  depth++;
  if (lua_pcall(L, 2, 0, 0) != 0) {
    r->succeeded = cg_fail(r->error, CG_RESOURCE_EXHAUSTED, "there was no memory or stack left to call Lua");
    lua_pop(L, 1);
  }
  depth--;
  cg_float_mode_set(kernel_mode);
  return r->succeeded;
}

static bool call_lua(cg_host *host, const char *token, cg_tensor *const *arguments, int argument_count,
                     cg_tensor *results, int result_count, cg_error *error) {
  request r = {token, arguments, results, argument_count, result_count, error};
  if (send((cg_lua_host *)host, "cg.serve", &r)) return true;
  for (int k = 0; k < result_count; k++) cg_tensor_release(&results[k]);
  return false;
}

bool cg_lua_watch(cg_host *host, const cg_node *node, int first, cg_tensor *values, int count,
                  cg_error *error) {
  request r = {
      .token = node->name, .results = values, .result_count = count, .error = error, .first_output = first};
  return send((cg_lua_host *)host, "cg.serve_watcher", &r);
}

void cg_lua_prepare_host(lua_State *L) {
  lua_pushcfunction(L, serve);
  lua_setfield(L, LUA_REGISTRYINDEX, "cg.serve");
  lua_pushcfunction(L, serve_watcher);
  lua_setfield(L, LUA_REGISTRYINDEX, "cg.serve_watcher");
}

cg_lua_host cg_lua_host_at(lua_State *L, int dispatcher) {
  return (cg_lua_host){{call_lua}, L, dispatcher, cg_float_mode_get()};
}
