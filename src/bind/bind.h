// What the files of the binding share. Together they make the Lua module cg.native, which only lua/cg uses.
//
// Raising a Lua error unwinds the C stack and frees nothing. So whatever must be freed belongs to a userdata,
// made before it is filled, and the core is only ever asked for a status.
#pragma once

#include "base/arena.h"
#include "tensor/tensor.h"

#include <lauxlib.h>
#include <lua.h>

// Raises the error as an object of cg.errors, on the user's line.
_Noreturn void cg_lua_raise(lua_State *L, const cg_error *error);
_Noreturn void cg_lua_raisef(lua_State *L, cg_code code, const char *format, ...)
    __attribute__((format(printf, 3, 4)));
_Noreturn void cg_lua_raise_errno(lua_State *L, int number, const char *action, const char *path);
_Noreturn void cg_lua_raise_memory(lua_State *L);

// Pushes nil, the code's name and the message, for Lua code that adds to the message. Returns 3.
int cg_lua_push_failure(lua_State *L, const cg_error *error);

// Raises once Ctrl-C has been pressed.
void cg_lua_check_interrupt(lua_State *L);

// Undoes what the host did at Ctrl-C: its flags, its alarm and its hook.
void cg_lua_forget_interrupt(lua_State *L);

// Pushes a field of native.shared, the table that outlives a reload of the Lua modules.
void cg_lua_push_shared(lua_State *L, const char *field);

// A number that is whole and in [low, high]; `what` names it in the error.
int64_t cg_lua_check_int(lua_State *L, int index, int64_t low, int64_t high, const char *what);

// A string without a NUL; `what` names it in the error.
const char *cg_lua_check_text(lua_State *L, int index, const char *what);

// Fails with CG_RESOURCE_EXHAUSTED if Lua can have no string of this size.
bool cg_lua_check_string_size(size_t size, cg_error *error);

// Pushes a string of any size, or raises that failure.
void cg_lua_push_bytes(lua_State *L, const void *bytes, size_t size);

cg_dtype cg_lua_check_dtype(lua_State *L, int index); // by its number

// A list of sizes, with -1 for unknown ones; nil for an unknown rank.
cg_shape cg_lua_check_shape(lua_State *L, int index);
void cg_lua_push_shape(lua_State *L, const cg_shape *shape);

// Pushes a zeroed userdata of the type `name`, whose metatable calls `finalize`.
void *cg_lua_new_object(lua_State *L, size_t size, const char *name, lua_CFunction finalize);

// Temporary memory and values that are freed even if an error is raised.
typedef struct {
  cg_arena arena;
  cg_tensor *tensors; // in the arena
  int tensor_count;
  cg_string *string;
  bool in_use;
} cg_scratch;

cg_scratch *cg_lua_push_scratch(lua_State *L); // it must stay on the stack while it is used
void cg_scratch_clear(cg_scratch *scratch);    // ends its use
void *cg_lua_scratch_alloc(lua_State *L, cg_scratch *scratch, size_t count, size_t size);
#define CG_SCRATCH_LIST(L, scratch, type, count) \
  ((type *)cg_lua_scratch_alloc(L, scratch, (size_t)(count), sizeof(type)))

// Pushes the scratch's string, or raises `error` if it has none, and clears the scratch.
int cg_lua_return_string(lua_State *L, cg_scratch *scratch, const cg_error *error);

static inline void cg_lua_set_number(lua_State *L, const char *field, double value) {
  lua_pushnumber(L, value);
  lua_setfield(L, -2, field);
}

static inline void cg_lua_set_string(lua_State *L, const char *field, const char *value) {
  lua_pushstring(L, value);
  lua_setfield(L, -2, field);
}

static inline void cg_lua_set_boolean(lua_State *L, const char *field, bool value) {
  lua_pushboolean(L, value);
  lua_setfield(L, -2, field);
}
