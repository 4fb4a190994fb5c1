// Arrays: tensors that Lua holds.
#pragma once

#include "bind/bind.h"

// Pushes an Array without a value, for the caller to fill. It must not reach Lua code unfilled.
cg_tensor *cg_lua_new_array(lua_State *L);

// Pushes an Array whose numbers are uninitialized, or raises.
cg_tensor *cg_lua_allocate_array(lua_State *L, cg_dtype dtype, cg_shape shape);

// NULL if the value is no Array. Never raises.
cg_tensor *cg_lua_test_array(lua_State *L, int index);
cg_tensor *cg_lua_check_array(lua_State *L, int index);

// Pushes one element as a Lua number, boolean or string.
void cg_lua_push_element(lua_State *L, const cg_tensor *tensor, int64_t at);

// Pushes a scalar as a Lua value and anything larger as an Array, which shares the elements.
void cg_lua_push_value(lua_State *L, const cg_tensor *tensor);

// Fails for a string scalar that is too long for those two, which would raise.
static inline bool cg_lua_check_pushable(const cg_tensor *tensor, cg_error *error) {
  return tensor->dtype != CG_STRING || tensor->shape.rank > 0 ||
         cg_lua_check_string_size(cg_string_size(cg_tensor_strings(tensor)[0]), error);
}

// To Lua's collector a large Array is a small object. Call this before making Arrays: it collects once the
// tensors made since the last collection outweigh the cost of another.
void cg_lua_collect_if_due(lua_State *L);

void cg_lua_push_array_metatable(lua_State *L);
