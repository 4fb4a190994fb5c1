// Ctrl-C sets a flag that runs poll, and a hook that raises an error in the user's Lua code. The hook stays
// armed, so a pcall in a loop cannot swallow it, and it spares the library's code, so scopes are left and
// files closed. A loop that the JIT has compiled never calls a hook: a script that has not reacted after a
// second, or a second Ctrl-C, ends the process. That loses nothing, since events are written as they are
// added.
#include "host/signals.h"

#include "base/interrupt.h"
#include "bind/bind.h"
#include "host/embedded.h"

#include <stdio.h>
#include <string.h>
#include <unistd.h>

static lua_State *main_state;
static volatile sig_atomic_t interactive;

static void stop_user_code(lua_State *L, lua_Debug *frame) {
  if (!lua_getinfo(L, "S", frame) ||
      strncmp(frame->source, CG_LIBRARY_SOURCE, strlen(CG_LIBRARY_SOURCE)) == 0)
    return;
  alarm(0);
  cg_lua_raisef(L, CG_CANCELLED, "interrupted");
}

static void give_up(int signal_number) {
  (void)signal_number;
  fflush(NULL); // not safe in general, but a thread stuck in a compiled loop or a kernel is not inside stdio
  _exit(CG_EXIT_INTERRUPTED);
}

// Without SA_RESTART, so that a blocked read returns.
static void handle(int signal_number, void (*handler)(int)) {
  struct sigaction action = {.sa_handler = handler};
  sigaction(signal_number, &action, NULL);
}

static void on_interrupt(int signal_number) {
  if (cg_interrupted && !interactive) give_up(signal_number);
  cg_interrupted = 1;
  lua_sethook(main_state, stop_user_code, LUA_MASKCOUNT, 1);
  if (interactive) return;
  handle(SIGALRM, give_up);
  alarm(1);
}

static void do_nothing(int signal_number) { (void)signal_number; }

void cg_install_signal_handlers(lua_State *L) {
  main_state = L;
  handle(SIGINT, on_interrupt);
  handle(SIGXFSZ, do_nothing); // the write then fails with a reason, instead of killing the process
}

void cg_remove_signal_handlers(void) { handle(SIGINT, give_up); }

// take_interrupt() -> whether Ctrl-C was pressed; forgets it
static int take_interrupt(lua_State *L) {
  bool interrupted = cg_interrupted;
  if (interrupted) {
    alarm(0);
    lua_sethook(main_state, NULL, 0, 0);
    cg_interrupted = 0;
  }
  lua_pushboolean(L, interrupted);
  return 1;
}

// set_interactive(): from now on Ctrl-C never ends the process. The JIT must be off.
static int set_interactive(lua_State *L) {
  (void)L;
  interactive = 1;
  return 0;
}

// read_line() -> a line of standard input, or nothing at its end or after Ctrl-C
static int read_line(lua_State *L) {
  luaL_Buffer line;
  luaL_buffinit(L, &line);
  int character, count = 0;
  clearerr(stdin);
  while ((character = getchar()) != EOF && character != '\n') {
    luaL_addchar(&line, character);
    count++;
  }
  luaL_pushresult(&line);
  return character != EOF || (count > 0 && !cg_interrupted);
}

int luaopen_cg_host(lua_State *L) {
  static const luaL_Reg functions[] = {{"take_interrupt", take_interrupt},
                                       {"set_interactive", set_interactive},
                                       {"read_line", read_line},
                                       {NULL, NULL}};
  lua_newtable(L);
  luaL_register(L, NULL, functions);
  return 1;
}
