// Ctrl-C, as the Lua library sees it. See base/interrupt.h.
#include "base/interrupt.h"

#include "bind/bind.h"
#include "bind/module.h"

#include <unistd.h>

// hold_interrupt(whether a run is starting) -> whether a Ctrl-C waits
static int hold_interrupt(lua_State *L) {
  cg_hold_interrupt(lua_toboolean(L, 1) ? CG_HOLD_IN_RUN : CG_HOLD_BETWEEN_RUNS);
  lua_pushboolean(L, cg_interrupt_waits);
  return 1;
}

// interrupt_waits() -> boolean
static int interrupt_waits(lua_State *L) {
  lua_pushboolean(L, cg_interrupt_waits);
  return 1;
}

// release_interrupt() -> whether a Ctrl-C waited, which now takes effect
static int release_interrupt(lua_State *L) {
  cg_hold_interrupt(CG_HOLD_NONE);
  bool waited = cg_interrupt_waits;
  if (waited) raise(SIGINT);
  lua_pushboolean(L, waited);
  return 1;
}

void cg_lua_forget_interrupt(lua_State *L) {
  alarm(0);
  lua_sethook(L, NULL, 0, 0);
  cg_interrupted = cg_interrupt_waits = 0;
}

void cg_lua_check_interrupt(lua_State *L) {
  cg_error error;
  if (!cg_check_interrupt(&error)) cg_lua_raise(L, &error);
}

const luaL_Reg cg_interrupt_functions[] = {
    {"hold_interrupt", hold_interrupt},
    {"interrupt_waits", interrupt_waits},
    {"release_interrupt", release_interrupt},
    {NULL, NULL},
};
