// Sessions, as Lua holds them.
#pragma once

#include "base/seeds.h"
#include "bind/bind.h"
#include "session/session.h"

typedef struct {
  cg_session *session; // NULL once closed
  const cg_graph *graph;
  int threads; // 0 for all
  bool check_numerics;
  int runs_in_progress;
  bool watches_next_run;
  cg_seed_dealer seeds;
} cg_session_object;

// The first argument, which must be an open session.
cg_session_object *cg_lua_check_session(lua_State *L);
