// The runs of a log folder, for the board.
#include "base/clock.h"
#include "base/parallel.h"
#include "bind/bind.h"
#include "bind/module.h"
#include "board/run.h"
#include "formats/crc32c.h"

#include <float.h>
#include <stdio.h>

static const char run_type[] = "cg.Run";

// close_run(run): it is then an empty one
static int close_run(lua_State *L) {
  cg_board_run_free(luaL_checkudata(L, 1, run_type));
  return 0;
}

// new_run(keeps_all, only_tag) -> a run without files
static int new_run(lua_State *L) {
  size_t size;
  bool keeps_all = lua_toboolean(L, 1);
  const char *only_tag = luaL_optlstring(L, 2, NULL, &size);
  cg_board_run *run = cg_lua_new_object(L, sizeof *run, run_type, close_run);
  run->keeps_all = keeps_all;
  run->only_tag = only_tag ? cg_string_new(only_tag, size) : NULL;
  if (only_tag && !run->only_tag) cg_lua_raise_memory(L);
  return 1;
}

// add_run_file(run, path)
static int add_run_file(lua_State *L) {
  if (!cg_board_run_add_file(luaL_checkudata(L, 1, run_type), cg_lua_check_text(L, 2, "a path")))
    cg_lua_raise_memory(L);
  return 0;
}

typedef struct {
  cg_board_run *run;
  int64_t deadline;
  bool has_ended;
} reading;

static void read_one(void *context, int64_t task, int worker) {
  (void)worker;
  reading *self = (reading *)context + task;
  self->has_ended = cg_board_run_read(self->run, self->deadline);
}

// read_runs(a list of different runs, seconds or nil for no limit) -> whether all are read to their ends
static int read_runs(lua_State *L) {
  luaL_checktype(L, 1, LUA_TTABLE);
  int count = (int)lua_objlen(L, 1);
  int64_t deadline =
      lua_isnoneornil(L, 2) ? INT64_MAX : cg_monotonic_nanos() + (int64_t)(luaL_checknumber(L, 2) * 1e9);
  reading *readings = lua_newuserdata(L, (size_t)count * sizeof *readings);
  for (int k = 0; k < count; k++) {
    lua_rawgeti(L, 1, k + 1);
    readings[k] = (reading){luaL_checkudata(L, -1, run_type), deadline};
    lua_pop(L, 1);
  }
  cg_crc32c(0, "", 0); // makes its table, before threads share it
  cg_parallel_tasks(count, read_one, readings);
  cg_lua_check_interrupt(L);
  bool have_ended = true;
  for (int k = 0; k < count; k++) have_ended &= readings[k].has_ended;
  lua_pushboolean(L, have_ended);
  return 1;
}

// run_changes(run) -> a number that grows whenever its contents change
static int run_changes(lua_State *L) {
  lua_pushnumber(L, (double)((cg_board_run *)luaL_checkudata(L, 1, run_type))->changes);
  return 1;
}

static void set_span(lua_State *L, const char *field, cg_wire_span text) {
  cg_lua_push_bytes(L, text.data, text.size);
  lua_setfield(L, -2, field);
}

// run_contents(run) -> its tags; for each file, what is wrong with it; its start time
static int run_contents(lua_State *L) {
  const cg_board_run *run = luaL_checkudata(L, 1, run_type);
  lua_createtable(L, (int)run->tags.list.count, 0);
  for (size_t k = 0; k < run->tags.list.count; k++) {
    const cg_tag *tag = cg_tag_at(&run->tags, k);
    lua_createtable(L, 0, 5);
    set_span(L, "name", tag->name);
    set_span(L, "plugin", tag->plugin);
    set_span(L, "description", tag->description);
    cg_lua_set_number(L, "count", (double)tag->series.count);
    cg_lua_set_number(L, "version", (double)tag->version);
    lua_rawseti(L, -2, (int)k + 1);
  }
  lua_createtable(L, (int)run->files.count, 0);
  for (size_t k = 0; k < run->files.count; k++) {
    const cg_event_file *file = cg_board_run_file(run, k);
    lua_createtable(L, 0, 3);
    cg_lua_set_string(L, "problem", cg_event_file_problem(file));
    cg_lua_set_number(L, "bad_events", (double)file->bad_events);
    cg_lua_set_number(L, "first_bad_offset", (double)file->first_bad_offset);
    lua_rawseti(L, -2, (int)k + 1);
  }
  lua_pushnumber(L, run->start_time);
  return 3;
}

// Gives the table on the stack a list with one field of each point.
#define SET_COLUMN(name, field)                   \
  do {                                            \
    lua_createtable(L, count, 0);                 \
    for (int k = 0; k < count; k++) {             \
      lua_pushnumber(L, (double)points[k].field); \
      lua_rawseti(L, -2, k + 1);                  \
    }                                             \
    lua_setfield(L, -2, name);                    \
  } while (0)

// A double rounds steps beyond 2^53, such as times in nanoseconds, so those also come as text.
static void set_exact_steps(lua_State *L, const cg_point *points, int count) {
  const int64_t most = INT64_C(1) << DBL_MANT_DIG;
  if (count == 0 || (points[0].step >= -most && points[count - 1].step <= most)) return;
  lua_createtable(L, count, 0);
  for (int k = 0; k < count; k++) {
    char digits[24];
    snprintf(digits, sizeof digits, "%lld", (long long)points[k].step);
    lua_pushstring(L, digits);
    lua_rawseti(L, -2, k + 1);
  }
  lua_setfield(L, -2, "exact_steps");
}

// run_points(run, the tag's position from 1) -> a cg.board.Points; see lua/cg/board/run.lua
static int run_points(lua_State *L) {
  const cg_board_run *run = luaL_checkudata(L, 1, run_type);
  size_t position = (size_t)cg_lua_check_int(L, 2, 1, (int64_t)run->tags.list.count, "a tag's position");
  const cg_series *series = &cg_tag_at(&run->tags, position - 1)->series;
  const cg_point *points = series->points.items;
  int count = (int)series->points.count;
  if (series->stride > 0) {
    cg_point *copy = lua_newuserdata(L, (size_t)count * sizeof *copy);
    count = (int)cg_series_copy(series, copy);
    points = copy;
  }
  lua_newtable(L);
  cg_lua_set_number(L, "count", (double)series->count);
  SET_COLUMN("steps", step);
  set_exact_steps(L, points, count);
  SET_COLUMN("wall_times", wall_time);
  if (series->keeping == CG_KEEP_SAMPLES) {
    SET_COLUMN("files", file + 1);
    SET_COLUMN("offsets", offset);
    SET_COLUMN("sizes", size);
    return 1;
  }
  SET_COLUMN("values", value);
  if (count < series->count) SET_COLUMN("means", mean);
  return 1;
}

const luaL_Reg cg_run_functions[] = {
    {"new_run", new_run},           {"close_run", close_run},
    {"add_run_file", add_run_file}, {"read_runs", read_runs},
    {"run_changes", run_changes},   {"run_contents", run_contents},
    {"run_points", run_points},     {NULL, NULL},
};
