// The Array userdata: its memory, fields and square brackets. Its methods are in cg.core.array.
#include "bind/array.h"

#include "base/memory.h"
#include "bind/convert.h"
#include "bind/module.h"
#include "kernels/copy.h"

#include <string.h>

static const char array_type[] = "cg.Array";

static size_t native_bytes(void) { return cg_buffer_statistics().live_bytes + cg_string_live_bytes(); }

void cg_lua_collect_if_due(lua_State *L) {
  // A collection costs in proportion to the Lua heap, so the allowance grows with that.
  enum { ALLOWANCE_BYTES = 16 << 20 };
  static size_t fewest_live_bytes;
  size_t live = native_bytes();
  if (live < fewest_live_bytes) fewest_live_bytes = live;
  size_t grown = live - fewest_live_bytes;
  bool has_grown =
      grown >= ALLOWANCE_BYTES && grown - ALLOWANCE_BYTES >= (size_t)lua_gc(L, LUA_GCCOUNT, 0) * 1024;
  if (!cg_memory_take_refusal() && !has_grown) return; // what the refused code has dropped may be in the way
  lua_gc(L, LUA_GCCOLLECT, 0);
  fewest_live_bytes = native_bytes();
}

cg_tensor *cg_lua_new_array(lua_State *L) {
  cg_tensor *array = memset(lua_newuserdata(L, sizeof(cg_tensor)), 0, sizeof(cg_tensor));
  luaL_setmetatable(L, array_type);
  return array;
}

cg_tensor *cg_lua_allocate_array(lua_State *L, cg_dtype dtype, cg_shape shape) {
  cg_error error;
  cg_lua_collect_if_due(L);
  cg_tensor *array = cg_lua_new_array(L);
  if (!cg_tensor_new(array, dtype, shape, &error)) cg_lua_raise(L, &error);
  return array;
}

cg_tensor *cg_lua_test_array(lua_State *L, int index) {
  cg_tensor *array = lua_type(L, index) == LUA_TUSERDATA ? luaL_testudata(L, index, array_type) : NULL;
  return array && array->data ? array : NULL;
}

cg_tensor *cg_lua_check_array(lua_State *L, int index) {
  cg_tensor *array = cg_lua_test_array(L, index);
  if (!array) cg_lua_raisef(L, CG_TYPE_ERROR, "an Array is needed, not %s", luaL_typename(L, index));
  return array;
}

void cg_lua_push_element(lua_State *L, const cg_tensor *tensor, int64_t at) {
  if (tensor->dtype == CG_STRING) {
    const cg_string *string = cg_tensor_strings(tensor)[at];
    cg_lua_push_bytes(L, cg_string_data(string), cg_string_size(string));
  } else if (tensor->dtype == CG_BOOL) {
    lua_pushboolean(L, ((const uint8_t *)tensor->data)[at]);
  } else {
    lua_pushnumber(L, cg_tensor_get_double(tensor, at));
  }
}

void cg_lua_push_value(lua_State *L, const cg_tensor *tensor) {
  if (tensor->shape.rank == 0) {
    cg_lua_push_element(L, tensor, 0);
    return;
  }
  cg_tensor *array = cg_lua_new_array(L);
  *array = cg_tensor_share(tensor);
}

// The row that the number at index 2 selects, counting from 1. It borrows the array's buffer.
static cg_tensor row_at(lua_State *L, const cg_tensor *array) {
  if (array->shape.rank == 0)
    cg_lua_raisef(L, CG_VALUE_ERROR, "an Array of shape [] has no rows; use a:item()");
  if (lua_type(L, 2) != LUA_TNUMBER)
    cg_lua_raisef(L, CG_TYPE_ERROR,
                  "square brackets take one number; to pick several rows write a:take(indices, 0)");
  double index = lua_tonumber(L, 2);
  long long rows = array->shape.dims[0];
  if (index == 0)
    cg_lua_raisef(L, CG_VALUE_ERROR, "square brackets count from 1: the first row is a[1], or a:slice(0)");
  if (index < 0)
    cg_lua_raisef(L, CG_VALUE_ERROR,
                  "square brackets take no negative index: the last row is a[#a], or a:slice(-1)");
  if (index > (double)rows)
    cg_lua_raisef(L, CG_VALUE_ERROR, "index %.0f is past the end of an Array with %lld rows", index, rows);
  return cg_tensor_row(array, cg_lua_check_int(L, 2, 1, rows, "an index") - 1);
}

static int array_index(lua_State *L) {
  const cg_tensor *array = cg_lua_check_array(L, 1);
  if (lua_type(L, 2) != LUA_TSTRING) {
    cg_tensor row = row_at(L, array);
    cg_lua_push_value(L, &row);
    return 1;
  }
  const char *field = lua_tostring(L, 2);
  if (strcmp(field, "shape") == 0) {
    cg_lua_push_shape(L, &array->shape);
  } else if (strcmp(field, "size") == 0) {
    lua_pushnumber(L, (double)cg_tensor_count(array));
  } else if (strcmp(field, "ndim") == 0) {
    lua_pushinteger(L, array->shape.rank);
  } else if (strcmp(field, "dtype") == 0) {
    cg_lua_push_shared(L, "dtypes");
    lua_pushinteger(L, array->dtype);
    lua_gettable(L, -2);
  } else {
    cg_lua_push_shared(L, "array_member");
    lua_insert(L, 1);
    lua_call(L, 2, 1);
  }
  return 1;
}

// Strings are released before they are overwritten, and retained after.
static void broadcast_into(cg_tensor *row, const cg_tensor *value) {
  for (int64_t at = row->dtype == CG_STRING ? cg_tensor_count(row) - 1 : -1; at >= 0; at--)
    cg_string_release(cg_tensor_strings(row)[at]);
  cg_copy_broadcast(row, value);
  cg_tensor_retain_strings(row);
}

static int array_newindex(lua_State *L) {
  const cg_tensor *array = cg_lua_check_array(L, 1);
  if (lua_type(L, 2) == LUA_TSTRING)
    cg_lua_raisef(L, CG_TYPE_ERROR, "an Array's field '%s' cannot be set", lua_tostring(L, 2));
  cg_tensor row = row_at(L, array), value;
  if (row.shape.rank == 0 && cg_is_floating(row.dtype) && lua_type(L, 3) == LUA_TNUMBER) {
    cg_tensor_set_double(&row, 0, lua_tonumber(L, 3));
    return 0;
  }
  cg_error error;
  if (!cg_lua_to_tensor(L, 3, row.dtype, &value, &error)) cg_lua_raise(L, &error);
  cg_shape both;
  bool fits = cg_shape_broadcast(&row.shape, &value.shape, &both) && cg_shape_equal(&both, &row.shape);
  if (fits) broadcast_into(&row, &value);
  cg_tensor_release(&value);
  if (!fits)
    cg_lua_raisef(L, CG_VALUE_ERROR, "a value of shape %s does not fit a row of shape %s",
                  CG_SHAPE_TEXT(&value.shape), CG_SHAPE_TEXT(&row.shape));
  return 0;
}

static int array_length(lua_State *L) {
  const cg_tensor *array = cg_lua_check_array(L, 1);
  if (array->shape.rank == 0) cg_lua_raisef(L, CG_TYPE_ERROR, "an Array of shape [] has no length");
  lua_pushnumber(L, (double)array->shape.dims[0]);
  return 1;
}

static int array_finalize(lua_State *L) {
  cg_tensor_release(luaL_checkudata(L, 1, array_type));
  return 0;
}

void cg_lua_push_array_metatable(lua_State *L) {
  static const luaL_Reg metamethods[] = {{"__index", array_index},
                                         {"__newindex", array_newindex},
                                         {"__len", array_length},
                                         {"__gc", array_finalize},
                                         {NULL, NULL}};
  if (luaL_newmetatable(L, array_type)) luaL_register(L, NULL, metamethods);
}

// array(value, dtype number or nil) -> a new Array, or nil, code, message
static int make_array(lua_State *L) {
  cg_dtype dtype = lua_isnoneornil(L, 2) ? CG_NO_DTYPE : cg_lua_check_dtype(L, 2);
  lua_settop(L, 2);
  cg_lua_collect_if_due(L);
  cg_error error;
  return cg_lua_to_tensor(L, 1, dtype, cg_lua_new_array(L), &error) ? 1 : cg_lua_push_failure(L, &error);
}

static void push_nested(lua_State *L, const cg_tensor *array, int axis, int64_t *next) {
  if (axis == array->shape.rank) {
    cg_lua_push_element(L, array, (*next)++);
    return;
  }
  lua_createtable(L, (int)array->shape.dims[axis], 0);
  for (int k = 1; k <= array->shape.dims[axis]; k++) {
    push_nested(L, array, axis + 1, next);
    lua_rawseti(L, -2, k);
  }
}

// array_to_table(array) -> nested lists, or the element of a scalar
static int array_to_table(lua_State *L) {
  enum { LONGEST_LIST = 1 << 27 }; // LuaJIT's limit
  const cg_tensor *array = cg_lua_check_array(L, 1);
  int64_t next = 0, entries = 1;
  for (int axis = 0; axis < array->shape.rank; axis++) {
    entries *= array->shape.dims[axis];
    if (entries > LONGEST_LIST)
      cg_lua_raisef(L, CG_VALUE_ERROR, "an Array of shape %s is too large for Lua's tables",
                    CG_SHAPE_TEXT(&array->shape));
  }
  if (!cg_memory_claim((size_t)entries * sizeof(lua_Number)))
    cg_lua_raisef(L, CG_RESOURCE_EXHAUSTED, "out of memory for tables of shape %s",
                  CG_SHAPE_TEXT(&array->shape));
  push_nested(L, array, 0, &next);
  return 1;
}

const luaL_Reg cg_array_functions[] = {
    {"array", make_array}, {"array_to_table", array_to_table}, {NULL, NULL}};
