#include "bind/op.h"

#include "bind/array.h"
#include "bind/module.h"
#include "graph/graph.h"
#include "ops/support/registry.h"

const cg_op *cg_lua_check_op(lua_State *L, int index) {
  const char *name = cg_lua_check_text(L, index, "an op's name");
  luaL_newmetatable(L, "cg.ops"); // a cache, by name
  lua_getfield(L, -1, name);
  const cg_op *op = lua_touserdata(L, -1);
  if (!op) {
    cg_error error;
    op = cg_find_op(name, &error);
    if (!op) cg_lua_raise(L, &error);
    lua_pushlightuserdata(L, (void *)op);
    lua_setfield(L, -3, name);
  }
  lua_pop(L, 2);
  return op;
}

static const char function_type[] = "cg.Function";

static int finalize_function(lua_State *L) {
  cg_function **function = luaL_checkudata(L, 1, function_type);
  cg_function_release(*function);
  *function = NULL;
  return 0;
}

cg_function **cg_lua_new_function(lua_State *L) {
  return cg_lua_new_object(L, sizeof(cg_function *), function_type, finalize_function);
}

static cg_function *check_function(lua_State *L, int index) {
  cg_function **function = luaL_checkudata(L, index, function_type);
  if (!*function) cg_lua_raisef(L, CG_FAILED_PRECONDITION, "the function has been collected");
  return *function;
}

static bool suits_kind(cg_attr_kind kind, const cg_tensor *values) {
  int rank = values->shape.rank;
  switch (kind) {
  case CG_ATTR_STRING: return values->dtype == CG_STRING && rank == 0;
  case CG_ATTR_STRINGS: return values->dtype == CG_STRING && rank == 1;
  case CG_ATTR_FLOATS: return values->dtype == CG_FLOAT32 && rank == 1;
  case CG_ATTR_SHAPE: return values->dtype == CG_INT64 && rank <= 1 && cg_tensor_count(values) <= CG_MAX_RANK;
  case CG_ATTR_TENSOR: return true;
  default: return values->dtype == CG_INT64 && rank == 1;
  }
}

static cg_attr read_attr(lua_State *L, const cg_attr_spec *spec) {
  cg_attr attr = {.is_set = true};
  switch (spec->kind) {
  case CG_ATTR_INT: attr.integer = cg_lua_check_int(L, -1, INT64_MIN, INT64_MAX, spec->name); return attr;
  case CG_ATTR_TYPE: attr.integer = cg_lua_check_dtype(L, -1); return attr;
  case CG_ATTR_FUNCTION: attr.function = check_function(L, -1); return attr;
  case CG_ATTR_BOOL:
    attr.integer = lua_toboolean(L, -1);
    if (lua_isboolean(L, -1)) return attr;
    break;
  case CG_ATTR_FLOAT:
    attr.real = (float)lua_tonumber(L, -1);
    if (lua_type(L, -1) == LUA_TNUMBER) return attr;
    break;
  default:
    attr.values = cg_lua_test_array(L, -1);
    if (attr.values && suits_kind(spec->kind, attr.values)) return attr;
  }
  cg_lua_raisef(L, CG_TYPE_ERROR, "'%s' must be of the kind '%s'", spec->name, cg_attr_kind_name(spec->kind));
}

void cg_lua_read_attrs(lua_State *L, int index, const cg_op *op, cg_attr attrs[CG_MAX_ATTRS]) {
  if (lua_isnoneornil(L, index)) return;
  luaL_checktype(L, index, LUA_TTABLE);
  for (lua_pushnil(L); lua_next(L, index); lua_pop(L, 1)) {
    const char *name = cg_lua_check_text(L, -2, "an attribute's name");
    int position = cg_find_attr(op->signature, name);
    if (position == CG_NO_ATTR) cg_lua_raisef(L, CG_TYPE_ERROR, "%s has no attribute '%s'", op->name, name);
    attrs[position] = read_attr(L, &op->signature->attrs[position]);
  }
}

void cg_lua_push_attr(lua_State *L, cg_attr_kind kind, const cg_attr *attr) {
  cg_error error;
  if (attr->values) {
    if (!cg_tensor_clone(cg_lua_new_array(L), attr->values, &error)) cg_lua_raise(L, &error);
  } else if (attr->function) {
    cg_function **function = cg_lua_new_function(L);
    *function = cg_function_retain(attr->function);
  } else if (kind == CG_ATTR_BOOL) {
    lua_pushboolean(L, (int)attr->integer);
  } else {
    lua_pushnumber(L, kind == CG_ATTR_FLOAT ? attr->real : (double)attr->integer);
  }
}

static void push_argument(lua_State *L, const cg_signature *signature, const cg_argument *argument) {
  const cg_attr_spec *type =
      argument->type_attr == CG_NO_ATTR ? NULL : &signature->attrs[argument->type_attr];
  lua_newtable(L);
  cg_lua_set_string(L, "name", argument->name);
  cg_lua_set_boolean(L, "is_ref", argument->is_ref);
  cg_lua_set_boolean(L, "is_list",
                     argument->count_attr != CG_NO_ATTR || (type && type->kind == CG_ATTR_TYPES));
  if (argument->count_attr != CG_NO_ATTR)
    cg_lua_set_string(L, "count_attr", signature->attrs[argument->count_attr].name);
  if (!type) cg_lua_set_number(L, "dtype", argument->dtype);
  if (type && type->kind == CG_ATTR_TYPES) cg_lua_set_string(L, "types_attr", type->name);
  if (!type || type->kind != CG_ATTR_TYPE) return;
  cg_lua_set_string(L, "type_attr", type->name);
  if (type->default_value.is_set)
    cg_lua_set_number(L, "usual_dtype", (double)type->default_value.integer);
  else if (!(type->allowed_dtypes >> CG_FLOAT32 & 1))
    cg_lua_set_number(L, "usual_dtype", CG_INT32);
}

static void push_arguments(lua_State *L, const cg_signature *signature, const cg_argument *arguments,
                           int count) {
  lua_newtable(L);
  for (int k = 0; k < count; k++) {
    push_argument(L, signature, &arguments[k]);
    lua_rawseti(L, -2, k + 1);
  }
}

// op_signature(name) -> a cg.OpSignature; see lua/cg/core/attrs.lua
static int op_signature(lua_State *L) {
  const cg_signature *signature = cg_lua_check_op(L, 1)->signature;
  lua_newtable(L);
  push_arguments(L, signature, signature->inputs, signature->input_count);
  lua_setfield(L, -2, "inputs");
  push_arguments(L, signature, signature->outputs, signature->output_count);
  lua_setfield(L, -2, "outputs");
  lua_newtable(L);
  for (int k = 0; k < signature->attr_count; k++)
    cg_lua_set_string(L, signature->attrs[k].name, cg_attr_kind_name(signature->attrs[k].kind));
  lua_setfield(L, -2, "attrs");
  lua_newtable(L);
  for (int k = 0; k < signature->attr_count; k++) {
    const cg_attr_spec *spec = &signature->attrs[k];
    if (!spec->default_value.is_set) continue;
    cg_lua_push_attr(L, spec->kind, &spec->default_value);
    lua_setfield(L, -2, spec->name);
  }
  lua_setfield(L, -2, "defaults");
  return 1;
}

// op_names() -> a list
static int op_names(lua_State *L) {
  lua_newtable(L);
  for (int k = 0; cg_op_name_at(k); k++) {
    lua_pushstring(L, cg_op_name_at(k));
    lua_rawseti(L, -2, k + 1);
  }
  return 1;
}

// evaluate(op name, list of Arrays, attrs) -> an Array for each output, or nil, code, message
static int evaluate(lua_State *L) {
  cg_attr attrs[CG_MAX_ATTRS] = {0};
  cg_node draft = {.op = cg_lua_check_op(L, 1), .attrs = attrs};
  luaL_checktype(L, 2, LUA_TTABLE);
  lua_settop(L, 3);
  cg_lua_collect_if_due(L);
  cg_scratch *scratch = cg_lua_push_scratch(L);
  cg_lua_read_attrs(L, 3, draft.op, attrs);
  draft.input_count = (int)lua_objlen(L, 2);
  cg_tensor **inputs = CG_SCRATCH_LIST(L, scratch, cg_tensor *, draft.input_count);
  for (int k = 0; k < draft.input_count; k++) {
    lua_rawgeti(L, 2, k + 1);
    inputs[k] = cg_lua_check_array(L, -1);
    lua_pop(L, 1);
  }
  cg_error error;
  if (!cg_evaluate(&draft, inputs, &scratch->arena, &scratch->tensors, &scratch->tensor_count, &error)) {
    cg_scratch_clear(scratch);
    return cg_lua_push_failure(L, &error);
  }
  int count = scratch->tensor_count;
  luaL_checkstack(L, count + 2, "too many results");
  for (int k = 0; k < count; k++) {
    cg_tensor *array = cg_lua_new_array(L);
    *array = cg_tensor_share(&scratch->tensors[k]);
  }
  cg_scratch_clear(scratch);
  return count;
}

const luaL_Reg cg_op_functions[] = {
    {"op_signature", op_signature}, {"op_names", op_names}, {"evaluate", evaluate}, {NULL, NULL}};
