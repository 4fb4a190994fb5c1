// Reading and writing checkpoints, and the variables' values that go into and come out of them.
#include "bind/array.h"
#include "bind/graph.h"
#include "bind/module.h"
#include "bind/session.h"
#include "formats/bundle.h"
#include "formats/stored_type.h"

static const char bundle_type[] = "cg.Bundle";

static int close_bundle(lua_State *L) {
  cg_bundle_close(luaL_checkudata(L, 1, bundle_type));
  return 0;
}

static void push_description(lua_State *L, const Tf__BundleEntryProto *entry) {
  const cg_stored_type *type = cg_stored_type_of(entry->dtype);
  lua_createtable(L, 0, 4);
  cg_lua_set_number(L, "type_number", entry->dtype);
  cg_lua_set_string(L, "type_name", type->name);
  cg_lua_set_string(L, "enum_name", type->enum_name);
  lua_createtable(L, (int)entry->shape->n_dim, 0);
  for (size_t axis = 0; axis < entry->shape->n_dim; axis++) {
    lua_pushnumber(L, (double)entry->shape->dim[axis]->size);
    lua_rawseti(L, -2, (int)axis + 1);
  }
  lua_setfield(L, -2, "shape");
}

// open_checkpoint(prefix) -> a bundle, and by key { type_number, type_name, enum_name, shape }
static int open_checkpoint(lua_State *L) {
  const char *prefix = cg_lua_check_text(L, 1, "a path");
  cg_bundle *bundle = cg_lua_new_object(L, sizeof *bundle, bundle_type, close_bundle);
  cg_error error;
  if (!cg_bundle_open(bundle, prefix, &error)) {
    cg_bundle_close(bundle);
    cg_lua_raise(L, &error);
  }
  lua_newtable(L);
  for (const cg_bundle_entry *entry = bundle->entries; entry < bundle->entries + bundle->entry_count;
       entry++) {
    if (entry->key.data[0] == '\0') continue;
    cg_lua_push_bytes(L, entry->key.data, entry->key.size);
    push_description(L, entry->proto);
    lua_rawset(L, -3);
  }
  return 2;
}

static cg_span check_key(lua_State *L, int index) {
  luaL_checktype(L, index, LUA_TSTRING);
  return (cg_span){lua_tostring(L, index), lua_objlen(L, index)};
}

// read_checkpoint(bundle, key) -> an Array
static int read_checkpoint(lua_State *L) {
  const cg_bundle *bundle = luaL_checkudata(L, 1, bundle_type);
  const cg_bundle_entry *entry = bundle->entries ? cg_bundle_find(bundle, check_key(L, 2)) : NULL;
  luaL_argcheck(L, entry, 2, "no such key");
  cg_lua_collect_if_due(L);
  cg_error error;
  if (!cg_bundle_read(bundle, entry, cg_lua_new_array(L), &error)) cg_lua_raise(L, &error);
  return 1;
}

enum { VARIABLES = 2, ARRAYS, KEYS, SLICES, PREFIX };

// Where the Session keeps the value of each of the variables.
static cg_tensor **check_variables(lua_State *L, cg_scratch *scratch, cg_endpoint **variables, int *count) {
  const cg_session_object *object = cg_lua_check_session(L);
  luaL_checktype(L, ARRAYS, LUA_TTABLE);
  *variables = cg_lua_check_endpoints(L, VARIABLES, object->graph, true, scratch, count);
  cg_tensor **values = CG_SCRATCH_LIST(L, scratch, cg_tensor *, *count);
  for (int k = 0; k < *count; k++) {
    luaL_argcheck(L, (*variables)[k].node->op->flags & CG_OP_VARIABLE, VARIABLES, "not a variable");
    cg_node_state *state = cg_session_state(object->session, (*variables)[k].node);
    if (!state) cg_lua_raise_memory(L);
    values[k] = &state->value;
  }
  return values;
}

// The list keeps it alive.
static cg_tensor *array_in_list(lua_State *L, int position) {
  lua_rawgeti(L, ARRAYS, position + 1);
  cg_tensor *array = cg_lua_check_array(L, -1);
  lua_pop(L, 1);
  return array;
}

// set_variables(session, variables' keys, Arrays): sets all or none, and leaves the Arrays without values
static int set_variables(lua_State *L) {
  lua_settop(L, ARRAYS);
  cg_scratch *scratch = cg_lua_push_scratch(L);
  cg_endpoint *variables;
  int count;
  cg_tensor **values = check_variables(L, scratch, &variables, &count);
  for (int k = 0; k < count; k++) {
    const cg_tensor *array = array_in_list(L, k), *declared = &variables[k].node->outputs[0];
    if (array->dtype != declared->dtype || !cg_shape_compatible(&array->shape, &declared->shape))
      cg_lua_raisef(L, CG_INVALID_ARGUMENT, "the variable '%s' cannot take a %s value of shape %s",
                    variables[k].node->name, cg_dtype_name(array->dtype), CG_SHAPE_TEXT(&array->shape));
  }
  for (int k = 0; k < count; k++) {
    cg_tensor *array = array_in_list(L, k);
    cg_tensor_release(values[k]);
    *values[k] = cg_tensor_share(array);
    cg_tensor_release(array);
  }
  cg_scratch_clear(scratch);
  return 0;
}

static const cg_tensor_slice *slice_in_list(lua_State *L, cg_scratch *scratch, int position,
                                            const cg_tensor *value) {
  lua_rawgeti(L, SLICES, position + 1);
  const char *notation = lua_isnil(L, -1) ? NULL : cg_lua_check_text(L, -1, "a slice");
  lua_pop(L, 1);
  if (!notation) return NULL;
  cg_tensor_slice *slice = CG_SCRATCH_LIST(L, scratch, cg_tensor_slice, 1);
  cg_error error;
  if (!cg_tensor_slice_parse_for(notation, &value->shape, slice, &error)) cg_lua_raise(L, &error);
  return slice;
}

// write_checkpoint(session, variables' keys, further Arrays, a key for each of both, slices by position,
// prefix)
//   -> true; or false, with nothing written, if a variable has no value
static int write_checkpoint(lua_State *L) {
  lua_settop(L, PREFIX);
  luaL_checktype(L, KEYS, LUA_TTABLE);
  luaL_checktype(L, SLICES, LUA_TTABLE);
  const char *prefix = cg_lua_check_text(L, PREFIX, "a path");
  cg_scratch *scratch = cg_lua_push_scratch(L);
  cg_endpoint *variables;
  int variable_count, count = (int)lua_objlen(L, KEYS);
  cg_tensor **values = check_variables(L, scratch, &variables, &variable_count);
  cg_bundle_item *items = CG_SCRATCH_LIST(L, scratch, cg_bundle_item, count);
  bool have_values = true;
  for (int k = 0; k < count && have_values; k++) {
    const cg_tensor *value = k < variable_count ? values[k] : array_in_list(L, k - variable_count);
    have_values = value->data != NULL;
    lua_rawgeti(L, KEYS, k + 1);
    if (have_values)
      items[k] = (cg_bundle_item){check_key(L, -1), value, slice_in_list(L, scratch, k, value)};
    lua_pop(L, 1);
  }
  cg_error error;
  if (have_values && !cg_bundle_write(prefix, items, (size_t)count, &error)) cg_lua_raise(L, &error);
  cg_scratch_clear(scratch);
  lua_pushboolean(L, have_values);
  return 1;
}

// remove_checkpoint_data(prefix)
static int remove_checkpoint_data(lua_State *L) {
  cg_bundle_remove_data(cg_lua_check_text(L, 1, "a path"), 0);
  return 0;
}

const luaL_Reg cg_checkpoint_functions[] = {
    {"open_checkpoint", open_checkpoint},   {"read_checkpoint", read_checkpoint},
    {"write_checkpoint", write_checkpoint}, {"remove_checkpoint_data", remove_checkpoint_data},
    {"set_variables", set_variables},       {NULL, NULL},
};
