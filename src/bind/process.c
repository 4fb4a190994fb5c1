// Other processes, and this one's surroundings, for the grader.
#include "bind/bind.h"
#include "bind/module.h"

#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <poll.h>
#include <spawn.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

static const char process_type[] = "cg.Process";

// end_process(process): kills it, if it still runs, and all that it has started in its group
static int end_process(lua_State *L) {
  pid_t *id = luaL_checkudata(L, 1, process_type);
  if (*id <= 0) return 0;
  kill(-*id, SIGKILL); // until it is waited for, no other process can have this id
  while (waitpid(*id, NULL, 0) < 0 && errno == EINTR) continue;
  *id = 0;
  return 0;
}

// start_cglua(arguments, the path for its output) -> a process of this program, and its id. It has a session
// of its own, no input, and no other open file.
static int start_cglua(lua_State *L) {
  luaL_checktype(L, 1, LUA_TTABLE);
  const char *output = cg_lua_check_text(L, 2, "a path");
  int count = (int)lua_objlen(L, 1);
  const char **words = lua_newuserdata(L, (size_t)(count + 2) * sizeof *words);
  luaL_checkstack(L, count + LUA_MINSTACK, "arguments");
  words[0] = "cglua";
  for (int k = 1; k <= count; k++) {
    lua_rawgeti(L, 1, k);
    words[k] = cg_lua_check_text(L, lua_gettop(L), "an argument");
  }
  words[count + 1] = NULL;
  pid_t *id = cg_lua_new_object(L, sizeof *id, process_type, end_process);

  posix_spawn_file_actions_t actions;
  posix_spawnattr_t attributes;
  posix_spawn_file_actions_init(&actions);
  posix_spawnattr_init(&attributes);
  posix_spawn_file_actions_addopen(&actions, STDIN_FILENO, "/dev/null", O_RDONLY, 0);
  posix_spawn_file_actions_addopen(&actions, STDOUT_FILENO, output, O_WRONLY | O_CREAT | O_APPEND, 0600);
  posix_spawn_file_actions_adddup2(&actions, STDOUT_FILENO, STDERR_FILENO);
  posix_spawn_file_actions_addclosefrom_np(&actions, STDERR_FILENO + 1);
  posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETSID);
  int failure = posix_spawn(id, "/proc/self/exe", &actions, &attributes, (char *const *)words, environ);
  posix_spawn_file_actions_destroy(&actions);
  posix_spawnattr_destroy(&attributes);
  if (failure) cg_lua_raise_errno(L, failure, "start", "cglua");
  lua_pushinteger(L, *id);
  return 2;
}

// process_ending(process) -> nothing while it runs; else its exit status, or the name of the signal that
// ended it
static int process_ending(lua_State *L) {
  const pid_t *id = luaL_checkudata(L, 1, process_type);
  siginfo_t found = {0};
  if (*id <= 0) cg_lua_raisef(L, CG_FAILED_PRECONDITION, "the process has been ended");
  if (waitid(P_PID, (id_t)*id, &found, WEXITED | WNOHANG | WNOWAIT) != 0)
    cg_lua_raise_errno(L, errno, "wait for", "cglua");
  if (found.si_pid == 0) return 0;
  if (found.si_code == CLD_EXITED)
    lua_pushinteger(L, found.si_status);
  else
    lua_pushstring(L, strsignal(found.si_status));
  return 1;
}

// confine(the most bytes in a file): also leaves no core dump, ends with its parent, and is the first to go
// when memory runs out
static int confine(lua_State *L) {
  rlim_t bytes = (rlim_t)cg_lua_check_int(L, 1, 0, INT64_MAX, "a size");
  setrlimit(RLIMIT_FSIZE, &(struct rlimit){bytes, bytes}); // fails only if it is lower already
  setrlimit(RLIMIT_CORE, &(struct rlimit){0, 0});
  prctl(PR_SET_PDEATHSIG, SIGKILL);
  int score = open("/proc/self/oom_score_adj", O_WRONLY | O_CLOEXEC);
  if (score < 0) return 0;
  (void)!write(score, "1000", 4);
  close(score);
  return 0;
}

// sleep(milliseconds): raises at Ctrl-C
static int sleep_a_while(lua_State *L) {
  poll(NULL, 0, (int)cg_lua_check_int(L, 1, 0, INT32_MAX, "a time"));
  cg_lua_check_interrupt(L);
  return 0;
}

// change_directory(path)
static int change_directory(lua_State *L) {
  const char *path = cg_lua_check_text(L, 1, "a path");
  if (chdir(path) != 0) cg_lua_raise_errno(L, errno, "enter", path);
  return 0;
}

// make_temporary_directory() -> the absolute path of a new folder, which only its owner can enter
static int make_temporary_directory(lua_State *L) {
  const char *parent = getenv("TMPDIR");
  if (!parent || parent[0] != '/') parent = "/tmp";
  char path[PATH_MAX];
  snprintf(path, sizeof path, "%s/cglua-XXXXXX", parent);
  if (!mkdtemp(path)) cg_lua_raise_errno(L, errno, "create a folder in", parent);
  lua_pushstring(L, path);
  return 1;
}

const luaL_Reg cg_process_functions[] = {
    {"start_cglua", start_cglua},
    {"process_ending", process_ending},
    {"end_process", end_process},
    {"confine", confine},
    {"sleep", sleep_a_while},
    {"change_directory", change_directory},
    {"make_temporary_directory", make_temporary_directory},
    {NULL, NULL},
};
