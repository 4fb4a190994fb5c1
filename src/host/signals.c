// Ctrl-C sets a flag that runs poll, and a hook that raises an error in the user's Lua code. The hook stays
// armed, so a pcall in a loop cannot swallow it, and it spares the library's code, so scopes are left and
// files closed. A loop that the JIT has compiled never calls a hook: a script that has not reacted after a
// second, or a second Ctrl-C, ends the process. That loses nothing, since events are written as they are
// added.
//
// Training that saves on Ctrl-C holds the first one back (base/interrupt.h). It then takes effect when the
// training lets it through, when a second one comes, or when the script has made no run for a while.
#include "host/signals.h"

#include "base/interrupt.h"
#include "bind/bind.h"
#include "host/embedded.h"

#include <errno.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

enum { MOST_IDLE_SECONDS = 5 };

static lua_State *main_state;
static volatile sig_atomic_t interactive, has_explained_wait;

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

static void interrupt(void) {
  cg_interrupted = 1;
  cg_interrupt_waits = 0;
  cg_hold_interrupt(CG_HOLD_NONE);
  lua_sethook(main_state, stop_user_code, LUA_MASKCOUNT, 1);
  handle(SIGALRM, give_up);
  alarm(interactive ? 0 : 1);
}

static void say(const char *line) {
  int saved_errno = errno;
  if (isatty(STDERR_FILENO)) (void)!write(STDERR_FILENO, "\r\033[K", 4);
  (void)!write(STDERR_FILENO, line, strlen(line));
  errno = saved_errno;
}

static void on_second_of_waiting(int signal_number) {
  (void)signal_number;
  if (!cg_interrupt_waits) return;
  if (!has_explained_wait) say("Waiting for the step to end, to save it. Ctrl-C again stops at once.\n");
  has_explained_wait = 1;
  if (cg_interrupt_hold != CG_HOLD_IN_RUN) cg_interrupt_idle_seconds++;
  if (cg_interrupt_idle_seconds >= MOST_IDLE_SECONDS) {
    say("No step came, so nothing more is saved.\n");
    interrupt();
    return;
  }
  bool is_last = cg_interrupt_idle_seconds == MOST_IDLE_SECONDS - 1; // which must end a blocked read
  struct sigaction action = {.sa_handler = on_second_of_waiting, .sa_flags = is_last ? 0 : SA_RESTART};
  sigaction(SIGALRM, &action, NULL);
  alarm(1);
}

static void on_interrupt(int signal_number) {
  if (cg_interrupted && !interactive) give_up(signal_number);
  if (cg_interrupt_hold == CG_HOLD_NONE || cg_interrupt_waits || cg_interrupted) {
    interrupt();
    return;
  }
  cg_interrupt_waits = 1;
  signal(SIGPIPE, SIG_IGN); // Ctrl-C has also ended a `tee` that reads the output
  cg_interrupt_idle_seconds = has_explained_wait = 0;
  cg_restart_after_interrupt(false);
  struct sigaction action = {.sa_handler = on_second_of_waiting, .sa_flags = SA_RESTART};
  sigaction(SIGALRM, &action, NULL);
  alarm(1);
}

static void do_nothing(int signal_number) { (void)signal_number; }

void cg_install_signal_handlers(lua_State *L) {
  main_state = L;
  handle(SIGINT, on_interrupt);
  handle(SIGXFSZ, do_nothing); // the write then fails with a reason, instead of killing the process
}

void cg_remove_signal_handlers(void) { handle(SIGINT, give_up); }

// take_interrupt() -> whether Ctrl-C was pressed; forgets it, and holds back none from now on
static int take_interrupt(lua_State *L) {
  cg_hold_interrupt(CG_HOLD_NONE);
  bool interrupted = cg_interrupted || cg_interrupt_waits;
  if (interrupted) cg_lua_forget_interrupt(L);
  lua_pushboolean(L, interrupted);
  return 1;
}

// set_interactive(): from now on Ctrl-C never ends the process. The JIT must be off.
static int set_interactive(lua_State *L) {
  (void)L;
  interactive = 1;
  return 0;
}

int luaopen_cg_host(lua_State *L) {
  static const luaL_Reg functions[] = {{"take_interrupt", take_interrupt},
                                       {"set_interactive", set_interactive},
                                       {"page_files", cg_push_page_files},
                                       {"lab_files", cg_push_lab_files},
                                       {NULL, NULL}};
  lua_newtable(L);
  luaL_register(L, NULL, functions);
  return 1;
}
