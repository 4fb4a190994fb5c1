#include "bind/bind.h"

#include <math.h>
#include <stdarg.h>
#include <string.h>

void cg_lua_push_shared(lua_State *L, const char *field) {
  lua_getfield(L, LUA_REGISTRYINDEX, "cg.shared");
  if (lua_isnil(L, -1)) return;
  lua_getfield(L, -1, field);
  lua_remove(L, -2);
}

static char last_scratch; // its address is a key in the registry

// The error may leave that scratch full, and it must then be collected.
static void forget_last_scratch(lua_State *L) {
  lua_pushlightuserdata(L, &last_scratch);
  lua_pushnil(L);
  lua_rawset(L, LUA_REGISTRYINDEX);
}

void cg_lua_raise(lua_State *L, const cg_error *error) {
  forget_last_scratch(L);
  cg_lua_push_shared(L, "make_error");
  bool has_maker = lua_isfunction(L, -1);
  lua_pushstring(L, cg_code_name(error->code));
  lua_pushstring(L, error->message);
  if (has_maker) lua_call(L, 2, 1);
  lua_error(L);
  __builtin_unreachable();
}

void cg_lua_raisef(lua_State *L, cg_code code, const char *format, ...) {
  cg_error error;
  va_list arguments;
  va_start(arguments, format);
  cg_error_set_from_list(&error, code, format, arguments);
  va_end(arguments);
  cg_lua_raise(L, &error);
}

void cg_lua_raise_errno(lua_State *L, int number, const char *action, const char *path) {
  cg_error error;
  cg_error_set_errno(&error, number, action, path);
  cg_lua_raise(L, &error);
}

void cg_lua_raise_memory(lua_State *L) { cg_lua_raisef(L, CG_RESOURCE_EXHAUSTED, "out of memory"); }

int cg_lua_push_failure(lua_State *L, const cg_error *error) {
  lua_pushnil(L);
  lua_pushstring(L, cg_code_name(error->code));
  lua_pushstring(L, error->message);
  return 3;
}

int64_t cg_lua_check_int(lua_State *L, int index, int64_t low, int64_t high, const char *what) {
  if (lua_type(L, index) != LUA_TNUMBER)
    cg_lua_raisef(L, CG_TYPE_ERROR, "%s must be a number, not %s", what, luaL_typename(L, index));
  double value = lua_tonumber(L, index);
  if (value == floor(value) && value >= (double)low && value <= (double)high && value < 0x1p63)
    return (int64_t)value;
  lua_pushvalue(L, index);
  const char *text = lua_tostring(L, -1);
  if (value != floor(value)) cg_lua_raisef(L, CG_TYPE_ERROR, "%s must be a whole number, not %s", what, text);
  cg_lua_raisef(L, CG_VALUE_ERROR, "%s must be from %lld to %lld, not %s", what, (long long)low,
                (long long)high, text);
}

const char *cg_lua_check_text(lua_State *L, int index, const char *what) {
  if (lua_type(L, index) != LUA_TSTRING)
    cg_lua_raisef(L, CG_TYPE_ERROR, "%s must be a string, not %s", what, luaL_typename(L, index));
  size_t size;
  const char *text = lua_tolstring(L, index, &size);
  if (strlen(text) != size)
    cg_lua_raisef(L, CG_VALUE_ERROR, "%s must not contain a NUL byte: '%s\\0...'", what, text);
  return text;
}

bool cg_lua_check_string_size(size_t size, cg_error *error) {
  enum { LONGEST_STRING = 0x7FFFFEFF }; // LuaJIT's limit
  return size <= LONGEST_STRING ||
         cg_fail(error, CG_RESOURCE_EXHAUSTED,
                 "a string of %zu bytes cannot go to Lua, whose strings stay under 2 GB", size);
}

void cg_lua_push_bytes(lua_State *L, const void *bytes, size_t size) {
  cg_error error;
  if (!cg_lua_check_string_size(size, &error)) cg_lua_raise(L, &error);
  lua_pushlstring(L, size > 0 ? bytes : "", size);
}

cg_dtype cg_lua_check_dtype(lua_State *L, int index) {
  int dtype = (int)cg_lua_check_int(L, index, 1, CG_DTYPE_COUNT - 1, "a type's number");
  if (!cg_dtype_name(dtype)) cg_lua_raisef(L, CG_TYPE_ERROR, "there is no type with the number %d", dtype);
  return (cg_dtype)dtype;
}

cg_shape cg_lua_check_shape(lua_State *L, int index) {
  if (lua_isnoneornil(L, index)) return CG_ANY_SHAPE;
  luaL_checktype(L, index, LUA_TTABLE);
  size_t rank = lua_objlen(L, index);
  if (rank > CG_MAX_RANK)
    cg_lua_raisef(L, CG_VALUE_ERROR, "a tensor has at most %d axes, not %zu", CG_MAX_RANK, rank);
  cg_shape shape = {.rank = (int)rank};
  for (int axis = 0; axis < shape.rank; axis++) {
    lua_rawgeti(L, index, axis + 1);
    shape.dims[axis] = cg_lua_check_int(L, -1, CG_ANY, CG_MAX_ELEMENTS, "a size");
    lua_pop(L, 1);
  }
  if (!cg_shape_is_within_limit(&shape))
    cg_lua_raisef(L, CG_VALUE_ERROR, "a tensor of shape %s would have more than 2^48 elements",
                  CG_SHAPE_TEXT(&shape));
  return shape;
}

void cg_lua_push_shape(lua_State *L, const cg_shape *shape) {
  if (shape->rank == CG_ANY) {
    lua_pushnil(L);
    return;
  }
  lua_createtable(L, shape->rank, 0);
  for (int axis = 0; axis < shape->rank; axis++) {
    lua_pushnumber(L, (double)shape->dims[axis]);
    lua_rawseti(L, -2, axis + 1);
  }
}

void *cg_lua_new_object(lua_State *L, size_t size, const char *name, lua_CFunction finalize) {
  void *object = memset(lua_newuserdata(L, size), 0, size);
  if (luaL_newmetatable(L, name)) {
    lua_pushcfunction(L, finalize);
    lua_setfield(L, -2, "__gc");
    cg_lua_set_string(L, "__metatable", name);
  }
  lua_setmetatable(L, -2);
  return object;
}

void cg_scratch_clear(cg_scratch *scratch) {
  for (int k = 0; k < scratch->tensor_count; k++) cg_tensor_release(&scratch->tensors[k]);
  cg_string_release(scratch->string);
  cg_arena_free(&scratch->arena);
  *scratch = (cg_scratch){0};
}

static int finalize_scratch(lua_State *L) {
  cg_scratch_clear(luaL_checkudata(L, 1, "cg.Scratch"));
  return 0;
}

// A userdata with a finalizer is dear, so the last one is used again if its call has cleared it.
cg_scratch *cg_lua_push_scratch(lua_State *L) {
  lua_pushlightuserdata(L, &last_scratch);
  lua_rawget(L, LUA_REGISTRYINDEX);
  cg_scratch *scratch = lua_touserdata(L, -1);
  if (!scratch || scratch->in_use) {
    lua_pop(L, 1);
    scratch = cg_lua_new_object(L, sizeof(cg_scratch), "cg.Scratch", finalize_scratch);
    lua_pushlightuserdata(L, &last_scratch);
    lua_pushvalue(L, -2);
    lua_rawset(L, LUA_REGISTRYINDEX);
  }
  scratch->in_use = true;
  return scratch;
}

void *cg_lua_scratch_alloc(lua_State *L, cg_scratch *scratch, size_t count, size_t size) {
  void *memory = cg_arena_alloc(&scratch->arena, count, size);
  if (!memory) cg_lua_raise_memory(L);
  return memory;
}

int cg_lua_return_string(lua_State *L, cg_scratch *scratch, const cg_error *error) {
  if (!scratch->string) cg_lua_raise(L, error);
  cg_lua_push_bytes(L, scratch->string->data, scratch->string->size);
  cg_scratch_clear(scratch);
  return 1;
}
