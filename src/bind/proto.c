// Protocol buffers as Lua tables, driven by protobuf-c's descriptors. A message is a table keyed by field
// name, a repeated field a list, and a map a list of { key, value }. None of our messages holds its own kind,
// so the depth of recursion is fixed.
#include "bind/bind.h"

#include "base/utf8.h"
#include "bind/module.h"
#include "event.pb-c.h"
#include "formats/message.h"
#include "graph.pb-c.h"
#include "run_metadata.pb-c.h"
#include "summary.pb-c.h"

#include <math.h>
#include <string.h>

static const ProtobufCMessageDescriptor *check_message_type(lua_State *L) {
  static const ProtobufCMessageDescriptor *const types[] = {
      &tf__event__descriptor, &tf__graph_def__descriptor, &tf__run_metadata__descriptor,
      &tf__summary__descriptor, &tf__summary_metadata__descriptor};
  const char *name = luaL_checkstring(L, 1);
  for (int k = 0; k < CG_COUNT(types); k++)
    if (strcmp(types[k]->short_name, name) == 0) return types[k];
  cg_lua_raisef(L, CG_VALUE_ERROR, "there is no message named '%s'", name);
}

static size_t value_size(const ProtobufCFieldDescriptor *field) {
  switch (field->type) {
  case PROTOBUF_C_TYPE_BYTES: return sizeof(ProtobufCBinaryData);
  case PROTOBUF_C_TYPE_STRING:
  case PROTOBUF_C_TYPE_MESSAGE: return sizeof(void *);
  case PROTOBUF_C_TYPE_INT64:
  case PROTOBUF_C_TYPE_DOUBLE: return 8;
  default: return 4;
  }
}

static void push_message(lua_State *L, const ProtobufCMessage *message);

static void push_field_value(lua_State *L, const ProtobufCFieldDescriptor *field, const void *value) {
  double number;
  switch (field->type) {
  case PROTOBUF_C_TYPE_MESSAGE: push_message(L, *(const ProtobufCMessage *const *)value); return;
  case PROTOBUF_C_TYPE_STRING: lua_pushstring(L, *(const char *const *)value); return;
  case PROTOBUF_C_TYPE_BOOL: lua_pushboolean(L, *(const protobuf_c_boolean *)value); return;
  case PROTOBUF_C_TYPE_BYTES: {
    const ProtobufCBinaryData *bytes = value;
    lua_pushlstring(L, bytes->len > 0 ? (const char *)bytes->data : "", bytes->len);
    return;
  }
  case PROTOBUF_C_TYPE_DOUBLE: number = *(const double *)value; break;
  case PROTOBUF_C_TYPE_FLOAT: number = *(const float *)value; break;
  case PROTOBUF_C_TYPE_INT64: number = (double)*(const int64_t *)value; break;
  default: number = *(const int32_t *)value;
  }
  lua_pushnumber(L, number == number ? number : NAN); // LuaJIT keeps its own types in other NaNs
}

static void push_message(lua_State *L, const ProtobufCMessage *message) {
  luaL_checkstack(L, 4, "a message");
  if (!message) {
    lua_pushnil(L);
    return;
  }
  lua_newtable(L);
  for (unsigned k = 0; k < message->descriptor->n_fields; k++) {
    const ProtobufCFieldDescriptor *field = &message->descriptor->fields[k];
    const char *value = (const char *)message + field->offset,
               *quantity = (const char *)message + field->quantifier_offset;
    if (field->flags & PROTOBUF_C_FIELD_FLAG_ONEOF && *(const uint32_t *)quantity != field->id) continue;
    if (field->label == PROTOBUF_C_LABEL_REPEATED) {
      lua_createtable(L, (int)*(const size_t *)quantity, 0);
      for (size_t at = 0; at < *(const size_t *)quantity; at++) {
        push_field_value(L, field, *(const char *const *)value + at * value_size(field));
        lua_rawseti(L, -2, (int)at + 1);
      }
    } else {
      push_field_value(L, field, value);
    }
    lua_setfield(L, -2, field->name);
  }
}

// decode(message name, bytes) -> a table
static int decode(lua_State *L) {
  const ProtobufCMessageDescriptor *type = check_message_type(L);
  size_t size;
  const char *bytes = luaL_checklstring(L, 2, &size);
  cg_scratch *scratch = cg_lua_push_scratch(L);
  cg_error error;
  const ProtobufCMessage *message = cg_message_unpack(type, bytes, size, &scratch->arena, &error);
  if (!message) cg_lua_raise(L, &error);
  push_message(L, message);
  cg_scratch_clear(scratch);
  return 1;
}

static ProtobufCMessage *read_message(lua_State *L, cg_scratch *scratch,
                                      const ProtobufCMessageDescriptor *type);

static void check_lua_type(lua_State *L, const char *name, int type) {
  if (lua_type(L, -1) != type)
    cg_lua_raisef(L, CG_TYPE_ERROR, "'%s' must be a %s, not %s", name, lua_typename(L, type),
                  luaL_typename(L, -1));
}

// Reads the top of the stack. Strings are borrowed from the tables, which outlive the message.
static void read_field_value(lua_State *L, cg_scratch *scratch, const ProtobufCFieldDescriptor *field,
                             void *value) {
  size_t size;
  switch (field->type) {
  case PROTOBUF_C_TYPE_MESSAGE:
    *(ProtobufCMessage **)value = read_message(L, scratch, field->descriptor);
    break;
  case PROTOBUF_C_TYPE_STRING:
    check_lua_type(L, field->name, LUA_TSTRING);
    *(const char **)value = lua_tolstring(L, -1, &size);
    if (!cg_is_utf8(*(const char **)value, size))
      cg_lua_raisef(L, CG_VALUE_ERROR, "'%s' must be UTF-8 text", field->name);
    break;
  case PROTOBUF_C_TYPE_BYTES:
    check_lua_type(L, field->name, LUA_TSTRING);
    *(ProtobufCBinaryData *)value = (ProtobufCBinaryData){lua_objlen(L, -1), (uint8_t *)lua_tostring(L, -1)};
    break;
  case PROTOBUF_C_TYPE_BOOL:
    check_lua_type(L, field->name, LUA_TBOOLEAN);
    *(protobuf_c_boolean *)value = lua_toboolean(L, -1);
    break;
  case PROTOBUF_C_TYPE_DOUBLE:
    check_lua_type(L, field->name, LUA_TNUMBER);
    *(double *)value = lua_tonumber(L, -1);
    break;
  case PROTOBUF_C_TYPE_FLOAT:
    check_lua_type(L, field->name, LUA_TNUMBER);
    *(float *)value = (float)lua_tonumber(L, -1);
    break;
  case PROTOBUF_C_TYPE_INT64:
    *(int64_t *)value = cg_lua_check_int(L, -1, INT64_MIN, INT64_MAX, field->name);
    break;
  default: *(int32_t *)value = (int32_t)cg_lua_check_int(L, -1, INT32_MIN, INT32_MAX, field->name);
  }
}

static void read_field(lua_State *L, cg_scratch *scratch, const ProtobufCFieldDescriptor *field,
                       char *message) {
  char *value = message + field->offset, *quantity = message + field->quantifier_offset;
  if (field->flags & PROTOBUF_C_FIELD_FLAG_ONEOF) {
    if (*(uint32_t *)quantity != 0)
      cg_lua_raisef(L, CG_VALUE_ERROR, "'%s' excludes another field that is set", field->name);
    *(uint32_t *)quantity = field->id;
  }
  if (field->label != PROTOBUF_C_LABEL_REPEATED) {
    read_field_value(L, scratch, field, value);
    return;
  }
  check_lua_type(L, field->name, LUA_TTABLE);
  size_t count = *(size_t *)quantity = lua_objlen(L, -1);
  lua_pushnil(L);
  if (count == 0 && lua_next(L, -2)) cg_lua_raisef(L, CG_TYPE_ERROR, "'%s' must be a list", field->name);
  if (count > 0) lua_pop(L, 1);
  char *items = *(char **)value = cg_lua_scratch_alloc(L, scratch, count, value_size(field));
  for (size_t at = 0; at < count; at++) {
    lua_rawgeti(L, -1, (int)at + 1);
    read_field_value(L, scratch, field, items + at * value_size(field));
    lua_pop(L, 1);
  }
}

static ProtobufCMessage *read_message(lua_State *L, cg_scratch *scratch,
                                      const ProtobufCMessageDescriptor *type) {
  luaL_checkstack(L, 6, "a message");
  check_lua_type(L, type->short_name, LUA_TTABLE);
  ProtobufCMessage *message = cg_lua_scratch_alloc(L, scratch, 1, type->sizeof_message);
  protobuf_c_message_init(type, message);
  for (lua_pushnil(L); lua_next(L, -2); lua_pop(L, 1)) {
    const char *name = cg_lua_check_text(L, -2, "the name of a field");
    const ProtobufCFieldDescriptor *field = protobuf_c_message_descriptor_get_field_by_name(type, name);
    if (!field) cg_lua_raisef(L, CG_VALUE_ERROR, "a %s has no field '%s'", type->short_name, name);
    read_field(L, scratch, field, (char *)message);
  }
  return message;
}

// encode(message name, table) -> bytes
static int encode(lua_State *L) {
  const ProtobufCMessageDescriptor *type = check_message_type(L);
  lua_settop(L, 2);
  cg_scratch *scratch = cg_lua_push_scratch(L);
  lua_pushvalue(L, 2);
  cg_error error;
  scratch->string = cg_builder_finish(&(cg_builder){0}, read_message(L, scratch, type), &error);
  return cg_lua_return_string(L, scratch, &error);
}

const luaL_Reg cg_proto_functions[] = {{"decode", decode}, {"encode", encode}, {NULL, NULL}};
