// The cglua program: a LuaJIT state with the library built in. The command line is read in cg.cli.main.
#include "host/embedded.h"
#include "host/signals.h"

#include <errno.h>
#include <lauxlib.h>
#include <lualib.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

typedef struct {
  int count;
  char **words;
  int status;
} command;

#ifdef __SANITIZE_ADDRESS__
#include <sanitizer/lsan_interface.h>

// LuaJIT's own allocator hides userdata from the sanitizers. Its compiler keeps only an offset pointer to
// some blocks, which after os.exit would pass for leaks; at any other exit, closing the state frees them all.
static void *allocate(void *context, void *memory, size_t old_size, size_t size) {
  (void)context;
  (void)old_size;
  if (size == 0) {
    free(memory);
    return NULL;
  }
  memory = realloc(memory, size);
  if (memory) __lsan_ignore_object(memory);
  return memory;
}
static lua_State *new_state(void) { return lua_newstate(allocate, NULL); }
#else
static lua_State *new_state(void) { return luaL_newstate(); }
#endif

static void preload(lua_State *L, const char *name, lua_CFunction open) {
  lua_getglobal(L, "package");
  lua_getfield(L, -1, "preload");
  lua_pushcfunction(L, open);
  lua_setfield(L, -2, name);
  lua_pop(L, 2);
}

static int run_command(lua_State *L) {
  command *line = lua_touserdata(L, 1);
  luaL_openlibs(L);
  preload(L, "cg.host", luaopen_cg_host);
  cg_add_embedded_searcher(L);
  cg_install_signal_handlers(L);
  lua_getglobal(L, "require");
  lua_pushliteral(L, "cg.cli.main");
  lua_call(L, 1, 1);
  lua_newtable(L);
  for (int k = 0; k < line->count; k++) {
    lua_pushstring(L, line->words[k]);
    lua_rawseti(L, -2, k);
  }
  lua_call(L, 1, 1);
  line->status = (int)lua_tointeger(L, -1);
  return 0;
}

// Runs at every exit, os.exit included: output that a full disk swallowed must not pass for success.
static void check_output(void) {
  errno = 0;
  bool lost = fflush(NULL) != 0 || ferror(stdout);
  if (!lost) return;
  fprintf(stderr, "cglua: some output could not be written%s%s\n", errno ? ": " : "",
          errno ? strerrordesc_np(errno) : "");
  _exit(EXIT_FAILURE);
}

int main(int count, char **words) {
  command line = {count, words, EXIT_FAILURE};
  atexit(check_output);
  struct stat output; // so that `cglua train.lua | tee log` shows progress as it happens
  if (fstat(STDOUT_FILENO, &output) == 0 && S_ISFIFO(output.st_mode)) setvbuf(stdout, NULL, _IOLBF, 0);
  lua_State *L = new_state();
  if (!L) {
    fputs("cglua: out of memory\n", stderr);
    return EXIT_FAILURE;
  }
  if (lua_cpcall(L, run_command, &line) != 0)
    fprintf(stderr, "cglua: %s\n", lua_isstring(L, -1) ? lua_tostring(L, -1) : "cannot start");
  cg_remove_signal_handlers();
  check_output(); // before closing the state closes files, which would hide their failures
  lua_close(L);
  return line.status;
}
