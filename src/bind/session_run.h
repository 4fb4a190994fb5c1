// The parts of a run that `run` (session.c) and `run_known` (session_known.c) share, in the order of their
// use.
#pragma once

#include "bind/host_call.h"
#include "bind/session.h"

// A run without fetches or feeds. Its timeout is at `timeout_index`, in milliseconds or 0.
cg_run cg_lua_new_run(lua_State *L, const cg_session_object *object, cg_lua_host *host, int timeout_index,
                      cg_scratch *scratch, cg_error *error);

// Raises if the run fetches a handle.
void cg_lua_check_fetchable(lua_State *L, const cg_run *run);

typedef struct {
  cg_endpoint tensor;
  cg_tensor *value;
} cg_feed;

// Takes the Lua value on top of the stack as the value of a tensor. An Array of the right type is not copied.
bool cg_lua_take_feed(lua_State *L, cg_endpoint tensor, cg_tensor *value, cg_error *error);

// Gives the run its `feed_count` feeds, and reorders the list. Raises for a tensor that is fed twice.
void cg_lua_set_feeds(lua_State *L, cg_scratch *scratch, cg_feed *feeds, cg_run *run);

// Runs with the Session's threads, seeds and watcher. Never raises. It also fails for a result that
// cannot go to Lua, so the caller must release the results in any case.
bool cg_lua_run_session(cg_session_object *object, cg_run *run);

// As cg_lua_push_value, but `true` for a fetched node.
void cg_lua_push_result(lua_State *L, const cg_tensor *result);

// Pushes nil, the code, the message, the kind of fault, and the names of the nodes at fault. Returns 5.
int cg_lua_push_run_failure(lua_State *L, const cg_run *run);
