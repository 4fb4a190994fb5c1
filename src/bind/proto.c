// Protocol buffers to and from tables, in the form that message.h describes.
#include "bind/array.h"
#include "bind/message.h"
#include "bind/module.h"
#include "event.pb-c.h"
#include "formats/tensor_proto.h"
#include "meta_graph.pb-c.h"
#include "run_metadata.pb-c.h"
#include "summary.pb-c.h"

static const ProtobufCMessageDescriptor *check_message_type(lua_State *L) {
  static const ProtobufCMessageDescriptor *const types[] = {&tf__attr_value__descriptor,
                                                            &tf__checkpoint_state__descriptor,
                                                            &tf__event__descriptor,
                                                            &tf__graph_def__descriptor,
                                                            &tf__meta_graph_def__descriptor,
                                                            &tf__node_def__descriptor,
                                                            &tf__queue_runner_def__descriptor,
                                                            &tf__run_metadata__descriptor,
                                                            &tf__saver_def__descriptor,
                                                            &tf__summary__descriptor,
                                                            &tf__summary_metadata__descriptor,
                                                            &tf__tensor_proto__descriptor,
                                                            &tf__variable_def__descriptor,
                                                            &tf__cond_context_def__descriptor,
                                                            &tf__while_context_def__descriptor,
                                                            &tf__control_flow_context_def__descriptor};
  const char *name = luaL_checkstring(L, 1);
  for (int k = 0; k < CG_COUNT(types); k++)
    if (strcmp(types[k]->short_name, name) == 0) return types[k];
  cg_lua_raisef(L, CG_VALUE_ERROR, "there is no message named '%s'", name);
}

// decode(message name, bytes) -> a table
static int decode(lua_State *L) {
  const ProtobufCMessageDescriptor *type = check_message_type(L);
  size_t size;
  const char *bytes = luaL_checklstring(L, 2, &size);
  cg_scratch *scratch = cg_lua_push_scratch(L);
  cg_error error;
  const ProtobufCMessage *message = cg_message_unpack(type, bytes, size, &scratch->arena, &error);
  if (message) cg_lua_push_message(L, message);
  cg_scratch_clear(scratch);
  if (!message) cg_lua_raise(L, &error);
  return 1;
}

// encode(message name, table) -> bytes
static int encode(lua_State *L) {
  const ProtobufCMessageDescriptor *type = check_message_type(L);
  lua_settop(L, 2);
  cg_scratch *scratch = cg_lua_push_scratch(L);
  lua_pushvalue(L, 2);
  cg_error error;
  scratch->string = cg_builder_finish(&(cg_builder){0}, cg_lua_read_message(L, scratch, type), &error);
  return cg_lua_return_string(L, scratch, &error);
}

static const char *kind_of(const ProtobufCFieldDescriptor *field) {
  switch (field->type) {
  case PROTOBUF_C_TYPE_MESSAGE: return cg_field_is_map(field) ? "map" : "message";
  case PROTOBUF_C_TYPE_STRING: return "string";
  case PROTOBUF_C_TYPE_BYTES: return "bytes";
  case PROTOBUF_C_TYPE_BOOL: return "bool";
  case PROTOBUF_C_TYPE_ENUM: return "enum";
  case PROTOBUF_C_TYPE_FLOAT: return "float";
  case PROTOBUF_C_TYPE_DOUBLE: return "double";
  default: return "integer";
  }
}

static void push_enum(lua_State *L, const ProtobufCEnumDescriptor *type) {
  lua_newtable(L);
  for (unsigned k = 0; k < type->n_values; k++)
    cg_lua_set_number(L, type->values[k].name, type->values[k].value);
}

static void push_schema(lua_State *L, const ProtobufCMessageDescriptor *type) {
  luaL_checkstack(L, 4, "a message");
  lua_newtable(L);
  cg_lua_set_string(L, "name", type->short_name);
  for (unsigned k = 0; k < type->n_fields; k++) {
    const ProtobufCFieldDescriptor *field = &type->fields[k];
    lua_newtable(L);
    cg_lua_set_string(L, "name", field->name);
    cg_lua_set_string(L, "kind", kind_of(field));
    cg_lua_set_boolean(L, "is_repeated", field->label == PROTOBUF_C_LABEL_REPEATED);
    cg_lua_set_boolean(L, "is_oneof", field->flags & PROTOBUF_C_FIELD_FLAG_ONEOF);
    if (field->type == PROTOBUF_C_TYPE_MESSAGE) push_schema(L, field->descriptor);
    if (field->type == PROTOBUF_C_TYPE_ENUM) push_enum(L, field->descriptor);
    if (field->descriptor) lua_setfield(L, -2, field->type == PROTOBUF_C_TYPE_ENUM ? "values" : "schema");
    lua_rawseti(L, -2, (int)k + 1);
  }
}

// message_schema(message name) -> a cg.Schema; see lua/cg/core/proto/schema.lua
static int message_schema(lua_State *L) {
  push_schema(L, check_message_type(L));
  return 1;
}

// array_from_proto(a TensorProto's table) -> an Array
static int array_from_proto(lua_State *L) {
  lua_settop(L, 1);
  cg_lua_collect_if_due(L);
  cg_scratch *scratch = cg_lua_push_scratch(L);
  lua_pushvalue(L, 1);
  const ProtobufCMessage *proto = cg_lua_read_message(L, scratch, &tf__tensor_proto__descriptor);
  cg_error error;
  bool succeeded = cg_tensor_from_proto((const Tf__TensorProto *)proto, cg_lua_new_array(L), &error);
  cg_scratch_clear(scratch);
  if (!succeeded) cg_lua_raise(L, &error);
  return 1;
}

// serialize_array(Array) -> the bytes of a TensorProto
static int serialize_array(lua_State *L) {
  const cg_tensor *array = cg_lua_check_array(L, 1);
  if (cg_tensor_bytes(array) > CG_MAX_MESSAGE_BYTES)
    cg_lua_raisef(L, CG_VALUE_ERROR, "a TensorProto cannot be larger than 2 GB");
  cg_scratch *scratch = cg_lua_push_scratch(L);
  cg_builder builder = {0};
  cg_error error;
  scratch->string = cg_builder_finish(&builder, cg_build_tensor(&builder, array), &error);
  return cg_lua_return_string(L, scratch, &error);
}

const luaL_Reg cg_proto_functions[] = {
    {"decode", decode},
    {"encode", encode},
    {"message_schema", message_schema},
    {"array_from_proto", array_from_proto},
    {"serialize_array", serialize_array},
    {NULL, NULL},
};
