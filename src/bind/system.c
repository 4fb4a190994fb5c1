// The process and the machine: clocks, the terminal, the script's line, threads, kernels and memory.
#include "base/clock.h"
#include "base/cpu.h"
#include "base/parallel.h"
#include "bind/bind.h"
#include "bind/module.h"
#include "kernels/blas.h"

#include <stdio.h>
#include <stdio_ext.h>
#include <string.h>
#include <unistd.h>

// epoch_micros() -> the time of day
static int epoch_micros(lua_State *L) {
  int64_t micros = cg_epoch_nanos() / 1000;
  lua_pushnumber(L, (double)micros);
  return 1;
}

// monotonic_seconds() -> a time for measuring with
static int monotonic_seconds(lua_State *L) {
  lua_pushnumber(L, (double)cg_monotonic_nanos() * 1e-9);
  return 1;
}

// identity() -> the host's name and the process id
static int identity(lua_State *L) {
  char name[256] = "";
  lua_pushstring(L, gethostname(name, sizeof name - 1) == 0 ? name : "localhost");
  lua_pushinteger(L, getpid());
  return 2;
}

// is_terminal(descriptor) -> boolean
static int is_terminal(lua_State *L) {
  lua_pushboolean(L, isatty((int)cg_lua_check_int(L, 1, 0, 2, "a descriptor")));
  return 1;
}

// show_status(text or nil): shows a line on the terminal of standard error, behind the cursor.
//
// The code that erases it is left waiting in the buffers of both streams, so whatever the script writes next
// takes the line's place, and needs to know nothing of it.
static int show_status(lua_State *L) {
  static const char erase[] = "\033[K";
  static char buffer[BUFSIZ];
  const char *text = luaL_optstring(L, 1, NULL);
  bool output_waits = isatty(STDOUT_FILENO) && fputs(erase, stdout) >= 0 && __fpending(stdout) > 0;
  if (output_waits) fflush(stdout);
  fflush(stderr);
  setvbuf(stderr, text ? buffer : NULL, text ? _IOLBF : _IONBF, text ? sizeof buffer : 0);
  if (!text) return 0;
  fprintf(stderr, "\0337\033[?7l%s\033[?7h\0338", text); // without wrapping, and back to where the cursor was
  fflush(stderr);
  fputs(erase, stderr);
  if (output_waits) fputs(erase, stdout);
  return 0;
}

// user_line(how the library's sources start) -> the "file:line" of the innermost call from any other source
static int user_line(lua_State *L) {
  size_t length;
  const char *library = luaL_checklstring(L, 1, &length);
  lua_Debug frame;
  for (int level = 1; lua_getstack(L, level, &frame); level++) {
    if (!lua_getinfo(L, "S", &frame) || strncmp(frame.source, library, length) == 0) continue;
    if (!lua_getinfo(L, "l", &frame) || frame.currentline <= 0) continue;
    lua_pushfstring(L, "%s:%d", frame.source[0] == '@' ? frame.source + 1 : frame.short_src,
                    frame.currentline);
    return 1;
  }
  lua_pushnil(L);
  return 1;
}

// threads(count or nil) -> the count in use
static int threads(lua_State *L) {
  if (!lua_isnoneornil(L, 1))
    cg_set_thread_count((int)cg_lua_check_int(L, 1, 1, CG_MAX_THREADS, "the number of threads"));
  lua_pushinteger(L, cg_thread_count());
  return 1;
}

// isa(name or nil) -> the instruction set in use, and the best that the CPU has
static int isa(lua_State *L) {
  cg_error error;
  if (!lua_isnoneornil(L, 1) && !cg_isa_select(luaL_checkstring(L, 1), &error)) cg_lua_raise(L, &error);
  lua_pushstring(L, cg_isa_name(cg_isa_current()));
  lua_pushstring(L, cg_isa_name(cg_isa_best()));
  return 2;
}

// blas_kernel() -> its name; loads OpenBLAS
static int blas_kernel(lua_State *L) {
  cg_error error;
  if (!cg_blas_load(&error)) cg_lua_raise(L, &error);
  lua_pushstring(L, cg_blas_kernel());
  return 1;
}

// cache_buffers(enabled)
static int cache_buffers(lua_State *L) {
  cg_buffer_set_caching(lua_toboolean(L, 1));
  return 0;
}

// memory() -> { live_bytes, cached_bytes, system_allocations }
static int memory(lua_State *L) {
  cg_buffer_stats stats = cg_buffer_statistics();
  lua_newtable(L);
  cg_lua_set_number(L, "live_bytes", (double)stats.live_bytes);
  cg_lua_set_number(L, "cached_bytes", (double)stats.cached_bytes);
  cg_lua_set_number(L, "system_allocations", (double)stats.system_allocations);
  return 1;
}

const luaL_Reg cg_system_functions[] = {
    {"epoch_micros", epoch_micros},
    {"monotonic_seconds", monotonic_seconds},
    {"identity", identity},
    {"is_terminal", is_terminal},
    {"show_status", show_status},
    {"user_line", user_line},
    {"threads", threads},
    {"isa", isa},
    {"blas_kernel", blas_kernel},
    {"cache_buffers", cache_buffers},
    {"memory", memory},
    {NULL, NULL},
};
