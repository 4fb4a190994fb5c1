// Lets kernels call Lua in the middle of a run.
#pragma once

#include "base/float_mode.h"
#include "bind/bind.h"
#include "graph/node.h"
#include "graph/runtime.h"

// The Lua function at `dispatcher` on the stack takes a token and the arguments, as Arrays or scalars. It
// returns true and the results, or false, a code and a message.
typedef struct {
  cg_host host;
  lua_State *L;
  int dispatcher;
  cg_float_mode float_mode; // the script's
} cg_lua_host;

// Call before any run: making a Lua function can raise, which nothing may do during one.
void cg_lua_prepare_host(lua_State *L);

cg_lua_host cg_lua_host_at(lua_State *L, int dispatcher);

// A host's `watch`. It calls the dispatcher with this token, the node's name, and a table with a copy of each
// output at its number + 1. The result may be such a table of replacements.
#define CG_WATCH_TOKEN "<watcher>"
bool cg_lua_watch(cg_host *host, const cg_node *node, int first, cg_tensor *values, int count,
                  cg_error *error);
