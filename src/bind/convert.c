#include "bind/convert.h"

#include "bind/array.h"
#include "kernels/elementwise.h"

#include <math.h>
#include <stdio.h>

typedef struct {
  lua_State *L;
  cg_tensor *tensor;
  int64_t next;
  int depth, path[CG_MAX_RANK]; // where the value on top of the stack lies in the nesting
  cg_error *error;
} converter;

static bool is_list(lua_State *L) {
  if (!lua_istable(L, -1)) return false;
  if (lua_getmetatable(L, -1)) { // an LSTM's state is a list all the same
    lua_pushliteral(L, "__is_list");
    lua_rawget(L, -2);
    bool is_marked = lua_toboolean(L, -1);
    lua_pop(L, 2);
    if (!is_marked) return false;
  }
  if (lua_objlen(L, -1) > 0) return true;
  lua_pushnil(L);
  if (!lua_next(L, -2)) return true;
  lua_pop(L, 2);
  return false;
}

// Follows the first elements down. Consumes the value on top of the stack.
static bool find_layout(lua_State *L, cg_tensor *tensor, cg_error *error) {
  cg_shape *shape = &tensor->shape;
  while (is_list(L) && shape->rank < CG_MAX_RANK) {
    shape->dims[shape->rank++] = (int64_t)lua_objlen(L, -1);
    lua_rawgeti(L, -1, 1);
    lua_remove(L, -2);
  }
  const cg_tensor *array = cg_lua_test_array(L, -1);
  bool too_deep = is_list(L) || (array && shape->rank + array->shape.rank > CG_MAX_RANK);
  for (int axis = 0; array && !too_deep && axis < array->shape.rank; axis++)
    shape->dims[shape->rank++] = array->shape.dims[axis];
  int type = lua_type(L, -1);
  if (tensor->dtype == CG_NO_DTYPE)
    tensor->dtype = array                  ? array->dtype
                    : type == LUA_TBOOLEAN ? CG_BOOL
                    : type == LUA_TSTRING  ? CG_STRING
                                           : CG_FLOAT32;
  lua_pop(L, 1);
  return !too_deep || cg_fail(error, CG_VALUE_ERROR, "the lists are nested more than %d deep", CG_MAX_RANK);
}

// "the value" or "element [2][1]", in Lua's own counting.
static const char *place(const converter *c, char text[128]) {
  int used = snprintf(text, 128, c->depth == 0 ? "the value" : "element ");
  for (int k = 0; k < c->depth; k++) used += snprintf(text + used, 128 - (size_t)used, "[%d]", c->path[k]);
  return text;
}
#define PLACE(c) place(c, (char[128]){0})

static bool holds(cg_dtype dtype, double value) {
  switch (dtype) {
  case CG_INT32: return value >= INT32_MIN && value <= INT32_MAX;
  case CG_INT64: return value >= -0x1p63 && value < 0x1p63;
  case CG_INT16: return value >= INT16_MIN && value <= INT16_MAX;
  case CG_UINT8: return value >= 0 && value <= UINT8_MAX;
  default: return value == 0 || value == 1;
  }
}

static bool put_number(converter *c, double value, const char *verb) {
  cg_dtype dtype = c->tensor->dtype;
  if (!cg_is_floating(dtype) && value != floor(value))
    return cg_fail(c->error, CG_TYPE_ERROR, "%s %s %.9g, but %s holds only whole numbers", PLACE(c), verb,
                   value, cg_dtype_name(dtype));
  if (!cg_is_floating(dtype) && !holds(dtype, value))
    return cg_fail(c->error, CG_TYPE_ERROR, "%s %s %.17g, which does not fit %s", PLACE(c), verb, value,
                   cg_dtype_name(dtype));
  cg_tensor_set_double(c->tensor, c->next++, value);
  return true;
}

static bool wrong_kind(const converter *c, const char *kind) {
  return cg_fail(c->error, CG_TYPE_ERROR, "%s is %s, which cannot become %s", PLACE(c), kind,
                 cg_dtype_name(c->tensor->dtype));
}

static bool ragged(const converter *c, const char *found) {
  cg_shape rest = c->tensor->shape;
  for (int k = 0; k < c->depth; k++) cg_shape_remove(&rest, 0);
  return cg_fail(c->error, CG_VALUE_ERROR,
                 "the lists are not rectangular: %s is %s, but the first of its kind has shape %s", PLACE(c),
                 found, CG_SHAPE_TEXT(&rest));
}

static bool put_array(converter *c, const cg_tensor *array) {
  cg_tensor part = *c->tensor;
  for (int k = 0; k < c->depth; k++) cg_shape_remove(&part.shape, 0);
  if (!cg_shape_equal(&part.shape, &array->shape)) return ragged(c, "an Array of another shape");
  if ((array->dtype == CG_STRING) != (part.dtype == CG_STRING))
    return wrong_kind(c, array->dtype == CG_STRING ? "an Array of strings" : "an Array of numbers");
  int64_t count = cg_tensor_count(array);
  if (array->dtype != part.dtype && !cg_is_floating(part.dtype)) {
    for (int64_t at = 0; at < count; at++)
      if (!put_number(c, cg_tensor_get_double(array, at), "holds")) return false;
    return true;
  }
  part.data = (char *)part.data + (size_t)c->next * cg_dtype_size(part.dtype);
  if (array->dtype == part.dtype)
    cg_tensor_overwrite(&part, 0, array);
  else
    cg_cast(array, &part);
  c->next += count;
  return true;
}

static bool put_scalar(converter *c) {
  lua_State *L = c->L;
  bool wants_string = c->tensor->dtype == CG_STRING;
  switch (lua_type(L, -1)) {
  case LUA_TNUMBER:
    return wants_string ? wrong_kind(c, "a number") : put_number(c, lua_tonumber(L, -1), "is");
  case LUA_TBOOLEAN:
    return wants_string ? wrong_kind(c, "a boolean") : put_number(c, lua_toboolean(L, -1), "is");
  default: break;
  }
  if (!wants_string) return wrong_kind(c, "a string");
  size_t size;
  const char *text = lua_tolstring(L, -1, &size);
  cg_string *string = cg_tensor_strings(c->tensor)[c->next++] = cg_string_new(text, size);
  return string || cg_fail_memory(c->error);
}

// Copies the value on top of the stack, and leaves it there.
static bool put_value(converter *c) {
  lua_State *L = c->L;
  int type = lua_type(L, -1);
  bool at_elements = c->depth == c->tensor->shape.rank;
  if (type == LUA_TNUMBER || type == LUA_TBOOLEAN || type == LUA_TSTRING)
    return at_elements ? put_scalar(c) : ragged(c, "a single value");
  const cg_tensor *array = cg_lua_test_array(L, -1);
  if (array) return put_array(c, array);
  if (!is_list(L))
    return wrong_kind(c, type == LUA_TNIL     ? "nil"
                         : type == LUA_TTABLE ? "a table that is no list"
                                              : "no number, string, list or Array");
  if (at_elements || (int64_t)lua_objlen(L, -1) != c->tensor->shape.dims[c->depth]) {
    char found[64];
    snprintf(found, sizeof found, "a list of %zu", lua_objlen(L, -1));
    return ragged(c, found);
  }
  int64_t length = c->tensor->shape.dims[c->depth];
  int *position = &c->path[c->depth++];
  for (*position = 1; *position <= length; ++*position) {
    lua_rawgeti(L, -1, *position);
    if (!put_value(c)) return false;
    lua_pop(L, 1);
  }
  c->depth--;
  return true;
}

bool cg_lua_to_tensor(lua_State *L, int index, cg_dtype dtype, cg_tensor *tensor, cg_error *error) {
  int top = lua_gettop(L);
  *tensor = (cg_tensor){.dtype = dtype};
  if (!lua_checkstack(L, CG_MAX_RANK + 8)) return cg_fail_memory(error);
  lua_pushvalue(L, index);
  lua_pushvalue(L, -1);
  converter c = {.L = L, .tensor = tensor, .error = error};
  bool succeeded = find_layout(L, tensor, error) && cg_tensor_allocate(tensor, error) && put_value(&c);
  if (!succeeded) cg_tensor_release(tensor);
  lua_settop(L, top);
  return succeeded;
}
