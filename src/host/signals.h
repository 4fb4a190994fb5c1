// Ctrl-C, and the Lua module cg.host through which the command line controls it.
#pragma once

#include <lua.h>

enum { CG_EXIT_INTERRUPTED = 130 };

void cg_install_signal_handlers(lua_State *L);

// Call before the state is closed.
void cg_remove_signal_handlers(void);

int luaopen_cg_host(lua_State *L);
