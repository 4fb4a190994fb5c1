#include "bind/host_call.h"

#include "bind/array.h"
#include "bind/convert.h"

typedef struct {
  const char *token;
  cg_tensor *const *arguments, *results;
  int argument_count, result_count;
  cg_error *error;
  bool succeeded;
} request;

// The script may write to an Array, and the graph's value must not change with it.
static void push_argument(lua_State *L, const cg_tensor *argument) {
  cg_error error;
  if (argument->shape.rank == 0)
    cg_lua_push_element(L, argument, 0);
  else if (!cg_tensor_clone(cg_lua_new_array(L), argument, &error))
    cg_lua_raise(L, &error);
}

// serve(request, dispatcher), in protected mode
static int serve(lua_State *L) {
  enum { REQUEST = 1, STATUS, FIRST_RESULT };
  request *r = lua_touserdata(L, REQUEST);
  luaL_checkstack(L, r->argument_count + r->result_count + 8, "too many values");
  cg_lua_collect_if_due(L);
  lua_pushstring(L, r->token);
  for (int k = 0; k < r->argument_count; k++) push_argument(L, r->arguments[k]);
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

static bool call_lua(cg_host *host, const char *token, cg_tensor *const *arguments, int argument_count,
                     cg_tensor *results, int result_count, cg_error *error) {
  enum { DEEPEST = 64 }; // each level takes a run's worth of the C stack
  static int depth;
  const cg_lua_host *self = (cg_lua_host *)host;
  lua_State *L = self->L;
  if (depth >= DEEPEST)
    return cg_fail(error, CG_RESOURCE_EXHAUSTED, "runs are nested more than %d deep", DEEPEST);
  request r = {token, arguments, results, argument_count, result_count, error};
  cg_float_mode kernel_mode = cg_float_mode_get();
  cg_float_mode_set(self->float_mode);
  lua_getfield(L, LUA_REGISTRYINDEX, "cg.serve");
  lua_pushlightuserdata(L, &r);
  lua_pushvalue(L, self->dispatcher);
  depth++;
  if (lua_pcall(L, 2, 0, 0) != 0) {
    r.succeeded = cg_fail(error, CG_RESOURCE_EXHAUSTED, "there was no memory or stack left to call Lua");
    lua_pop(L, 1);
  }
  depth--;
  cg_float_mode_set(kernel_mode);
  for (int k = 0; !r.succeeded && k < result_count; k++) cg_tensor_release(&results[k]);
  return r.succeeded;
}

void cg_lua_prepare_host(lua_State *L) {
  lua_pushcfunction(L, serve);
  lua_setfield(L, LUA_REGISTRYINDEX, "cg.serve");
}

cg_lua_host cg_lua_host_at(lua_State *L, int dispatcher) {
  return (cg_lua_host){{call_lua}, L, dispatcher, cg_float_mode_get()};
}
