// Example messages, as maps from keys to Arrays. `false` stands for a feature that has no list.
#include "formats/example.h"

#include "base/utf8.h"
#include "bind/array.h"
#include "bind/module.h"

enum { KEYS = 1, VALUES = 2 };

// Raises for a key or value that cannot be written, so that the message can then be built without raising.
static void check_feature(lua_State *L, int position) {
  lua_rawgeti(L, KEYS, position);
  luaL_checktype(L, -1, LUA_TSTRING);
  if (!cg_is_utf8(lua_tostring(L, -1), lua_objlen(L, -1)))
    cg_lua_raisef(L, CG_VALUE_ERROR, "the key of a feature must be UTF-8 text");
  lua_rawgeti(L, VALUES, position);
  cg_dtype dtype = lua_toboolean(L, -1) ? cg_lua_check_array(L, -1)->dtype : CG_STRING;
  luaL_argcheck(L, dtype == CG_STRING || dtype == CG_INT64 || dtype == CG_FLOAT32, VALUES, "of a wrong type");
  lua_pop(L, 2);
}

// encode_example(list of keys, list of Arrays) -> bytes
static int encode_example(lua_State *L) {
  luaL_checktype(L, KEYS, LUA_TTABLE);
  luaL_checktype(L, VALUES, LUA_TTABLE);
  int count = (int)lua_objlen(L, KEYS);
  for (int k = 1; k <= count; k++) check_feature(L, k);
  cg_scratch *scratch = cg_lua_push_scratch(L);
  cg_builder builder = {0};
  Tf__Example example = TF__EXAMPLE__INIT;
  Tf__Features features = TF__FEATURES__INIT;
  example.features = &features;
  features.n_feature = (size_t)count;
  features.feature = CG_BUILD_LIST(&builder, Tf__Features__Entry *, count);
  for (int k = 0; k < count; k++) {
    Tf__Features__Entry *entry = cg_builder_message(&builder, &tf__features__entry__descriptor);
    if (!entry) break;
    lua_rawgeti(L, KEYS, k + 1);
    lua_rawgeti(L, VALUES, k + 1);
    entry->key = (ProtobufCBinaryData){lua_objlen(L, -2), (uint8_t *)lua_tostring(L, -2)};
    entry->value = cg_build_feature(&builder, cg_lua_test_array(L, -1));
    features.feature[k] = entry;
    lua_pop(L, 2);
  }
  cg_error error;
  scratch->string = cg_builder_finish(&builder, &example, &error);
  return cg_lua_return_string(L, scratch, &error);
}

// decode_example(bytes) -> { key = Array, ... }
static int decode_example(lua_State *L) {
  size_t size;
  const char *bytes = luaL_checklstring(L, 1, &size);
  cg_lua_collect_if_due(L);
  cg_scratch *scratch = cg_lua_push_scratch(L);
  cg_error error;
  const Tf__Features *features = cg_example_unpack(bytes, size, &scratch->arena, &error);
  if (!features) cg_lua_raise(L, &error);
  lua_newtable(L);
  for (size_t k = 0; k < features->n_feature; k++) {
    const Tf__Features__Entry *entry = features->feature[k];
    cg_lua_push_bytes(L, entry->key.data, entry->key.len);
    cg_dtype dtype = cg_feature_dtype(entry->value);
    if (dtype == CG_NO_DTYPE) {
      lua_pushboolean(L, false);
    } else {
      cg_tensor *values = cg_lua_allocate_array(L, dtype, cg_vector_shape(cg_feature_count(entry->value)));
      if (!cg_feature_copy(entry->value, NULL, values, 0, &error)) cg_lua_raise(L, &error);
    }
    lua_rawset(L, -3);
  }
  cg_scratch_clear(scratch);
  return 1;
}

const luaL_Reg cg_example_functions[] = {
    {"encode_example", encode_example}, {"decode_example", decode_example}, {NULL, NULL}};
