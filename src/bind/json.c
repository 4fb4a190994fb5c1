// JSON, read strictly: a key given twice or a missing comma is an error.
#include "bind/bind.h"
#include "bind/module.h"

#include <jansson.h>

enum { NULL_VALUE = 2, DEEPEST = 100 };

static int release(lua_State *L) {
  json_decref(*(json_t **)lua_touserdata(L, 1));
  return 0;
}

static void push_value(lua_State *L, json_t *value, int depth) {
  if (depth > DEEPEST) cg_lua_raisef(L, CG_VALUE_ERROR, "the JSON is nested more than %d deep", DEEPEST);
  luaL_checkstack(L, 3, "JSON");
  if (json_is_object(value)) {
    lua_newtable(L);
    for (void *at = json_object_iter(value); at; at = json_object_iter_next(value, at)) {
      push_value(L, json_object_iter_value(at), depth + 1);
      lua_setfield(L, -2, json_object_iter_key(at));
    }
  } else if (json_is_array(value)) {
    lua_newtable(L);
    for (size_t k = 0; k < json_array_size(value); k++) {
      push_value(L, json_array_get(value, k), depth + 1);
      lua_rawseti(L, -2, (int)k + 1);
    }
  } else if (json_is_string(value)) {
    lua_pushstring(L, json_string_value(value));
  } else if (json_is_null(value)) {
    lua_pushvalue(L, NULL_VALUE);
  } else if (json_is_boolean(value)) {
    lua_pushboolean(L, json_is_true(value));
  } else {
    lua_pushnumber(L, json_number_value(value));
  }
}

// parse_json(UTF-8 text, what stands for null) -> a table; or nil, the problem, its line and its column
static int parse_json(lua_State *L) {
  size_t size;
  const char *text = luaL_checklstring(L, 1, &size);
  luaL_checkany(L, NULL_VALUE);
  json_t **root = cg_lua_new_object(L, sizeof(json_t *), "cg.json", release);
  json_error_t error;
  *root = json_loadb(text, size, JSON_REJECT_DUPLICATES | JSON_DECODE_INT_AS_REAL, &error);
  if (*root) {
    push_value(L, *root, 0);
    return 1;
  }
  lua_pushnil(L);
  lua_pushstring(L, error.text);
  lua_pushinteger(L, error.line);
  lua_pushinteger(L, error.column);
  return 4;
}

const luaL_Reg cg_json_functions[] = {{"parse_json", parse_json}, {NULL, NULL}};
