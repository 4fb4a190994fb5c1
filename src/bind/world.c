// The ranks of a job, outside any graph.
#include "ranks/world.h"
#include "bind/bind.h"
#include "bind/module.h"

#include <stdio.h>

// join_world(whether it may set the number of threads)
static int join_world(lua_State *L) {
  cg_error error;
  if (!cg_world_join(lua_toboolean(L, 1), &error)) cg_lua_raise(L, &error);
  return 0;
}

// place_in_world() -> { is_joined, rank, size, local_rank, local_size }
static int place_in_world(lua_State *L) {
  const cg_place *place = cg_world_place();
  lua_newtable(L);
  cg_lua_set_boolean(L, "is_joined", cg_world_is_joined());
  cg_lua_set_number(L, "rank", place->rank);
  cg_lua_set_number(L, "size", place->size);
  cg_lua_set_number(L, "local_rank", place->local_rank);
  cg_lua_set_number(L, "local_size", place->local_size);
  return 1;
}

static const int64_t *meet_about(lua_State *L, int64_t value, cg_stage stage) {
  cg_error error;
  cg_meeting meeting = {.stage = stage, .value = value};
  snprintf(meeting.subject, CG_SUBJECT_SIZE, "%s", luaL_checkstring(L, 1));
  const int64_t *values = cg_world_meet(&meeting, &error);
  if (!values) cg_lua_raise(L, &error);
  return values;
}

// meet_ranks(subject, a number, whether this ends training) -> the number of each rank, in a list
static int meet_ranks(lua_State *L) {
  const int64_t *values = meet_about(L, cg_lua_check_int(L, 2, INT32_MIN, INT32_MAX, "a value"),
                                     lua_toboolean(L, 3) ? CG_AT_END_OF_TRAINING : CG_AT_WORK);
  lua_newtable(L);
  for (int k = 0; k < cg_world_place()->size; k++) {
    lua_pushnumber(L, (double)values[k]);
    lua_rawseti(L, -2, k + 1);
  }
  return 1;
}

// exchange_with_ranks(subject, a list with a string for each rank) -> a list with the string from each
static int exchange_with_ranks(lua_State *L) {
  int count = cg_world_place()->size;
  luaL_checktype(L, 2, LUA_TTABLE);
  luaL_argcheck(L, count > 1, 2, "there is no other rank");
  cg_scratch *scratch = cg_lua_push_scratch(L);
  int64_t *sent_sizes = CG_SCRATCH_LIST(L, scratch, int64_t, count),
          *sizes = CG_SCRATCH_LIST(L, scratch, int64_t, count);
  cg_error error;
  size_t sent_total = 0;
  luaL_Buffer sent;
  luaL_buffinit(L, &sent);
  for (int k = 0; k < count; k++) {
    lua_rawgeti(L, 2, k + 1);
    luaL_argcheck(L, lua_type(L, -1) == LUA_TSTRING, 2, "each rank needs a string");
    sent_sizes[k] = (int64_t)lua_objlen(L, -1);
    sent_total += lua_objlen(L, -1);
    if (!cg_lua_check_string_size(sent_total, &error)) cg_lua_raise(L, &error);
    luaL_addvalue(&sent);
  }
  luaL_pushresult(&sent);
  meet_about(L, 0, CG_AT_WORK);
  if (!cg_world_exchange_sizes(sent_sizes, sizes, &error)) cg_lua_raise(L, &error);
  size_t total = 0;
  for (int k = 0; k < count; k++) total += (size_t)sizes[k];
  char *received = CG_NEW(&scratch->arena, char, total + 1);
  if (!received && !cg_world_break()) cg_lua_raise_memory(L);
  if (!cg_world_exchange(lua_tostring(L, -1), sent_sizes, received, sizes, &error)) cg_lua_raise(L, &error);
  lua_newtable(L);
  for (int k = 0; k < count; received += sizes[k++]) {
    cg_lua_push_bytes(L, received, (size_t)sizes[k]);
    lua_rawseti(L, -2, k + 1);
  }
  cg_scratch_clear(scratch);
  return 1;
}

const luaL_Reg cg_world_functions[] = {
    {"join_world", join_world},
    {"place_in_world", place_in_world},
    {"meet_ranks", meet_ranks},
    {"exchange_with_ranks", exchange_with_ranks},
    {NULL, NULL},
};
