#include "bind/message.h"

#include <inttypes.h>
#include <stdio.h>

static void push_integer(lua_State *L, uint64_t magnitude, bool is_negative) {
  char digits[24];
  if (magnitude <= (uint64_t)1 << 53) {
    lua_pushnumber(L, is_negative ? -(double)magnitude : (double)magnitude);
    return;
  }
  snprintf(digits, sizeof digits, "%s%" PRIu64, is_negative ? "-" : "", magnitude);
  lua_pushstring(L, digits);
}

static void push_value(lua_State *L, const ProtobufCFieldDescriptor *field, const void *value) {
  double number;
  switch (field->type) {
  case PROTOBUF_C_TYPE_MESSAGE: cg_lua_push_message(L, *(const ProtobufCMessage *const *)value); return;
  case PROTOBUF_C_TYPE_STRING: lua_pushstring(L, *(const char *const *)value); return;
  case PROTOBUF_C_TYPE_BOOL: lua_pushboolean(L, *(const protobuf_c_boolean *)value); return;
  case PROTOBUF_C_TYPE_BYTES: {
    const ProtobufCBinaryData *bytes = value;
    cg_lua_push_bytes(L, bytes->data, bytes->len);
    return;
  }
  case PROTOBUF_C_TYPE_INT64: {
    uint64_t bits = *(const uint64_t *)value;
    push_integer(L, (int64_t)bits < 0 ? -bits : bits, (int64_t)bits < 0);
    return;
  }
  case PROTOBUF_C_TYPE_UINT64: push_integer(L, *(const uint64_t *)value, false); return;
  case PROTOBUF_C_TYPE_DOUBLE: number = *(const double *)value; break;
  case PROTOBUF_C_TYPE_FLOAT: number = *(const float *)value; break;
  case PROTOBUF_C_TYPE_UINT32: number = *(const uint32_t *)value; break;
  default: number = *(const int32_t *)value;
  }
  lua_pushnumber(L, number);
}

// The last entry of a key wins, and one without a value removes it.
static void push_map(lua_State *L, const ProtobufCMessage *const *entries, size_t count) {
  lua_createtable(L, 0, (int)cg_min((int64_t)count, 64));
  for (size_t at = 0; at < count; at++) {
    const ProtobufCFieldDescriptor *fields = entries[at]->descriptor->fields;
    push_value(L, &fields[0], (const char *)entries[at] + fields[0].offset);
    push_value(L, &fields[1], (const char *)entries[at] + fields[1].offset);
    lua_rawset(L, -3);
  }
}

static void push_list(lua_State *L, const ProtobufCFieldDescriptor *field, const char *items, size_t count) {
  lua_createtable(L, (int)count, 0);
  for (size_t at = 0; at < count; at++) {
    push_value(L, field, items + at * cg_field_value_size(field));
    lua_rawseti(L, -2, (int)at + 1);
  }
}

static void push_unknown_fields(lua_State *L, const ProtobufCMessage *message) {
  lua_createtable(L, (int)message->n_unknown_fields, 0);
  for (unsigned k = 0; k < message->n_unknown_fields; k++) {
    const ProtobufCMessageUnknownField *field = &message->unknown_fields[k];
    lua_createtable(L, 3, 0);
    lua_pushnumber(L, field->tag);
    lua_rawseti(L, -2, 1);
    lua_pushnumber(L, field->wire_type);
    lua_rawseti(L, -2, 2);
    cg_lua_push_bytes(L, field->data, field->len);
    lua_rawseti(L, -2, 3);
    lua_rawseti(L, -2, (int)k + 1);
  }
}

void cg_lua_push_message(lua_State *L, const ProtobufCMessage *message) {
  luaL_checkstack(L, 6, "a message");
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
    if (field->label != PROTOBUF_C_LABEL_REPEATED)
      push_value(L, field, value);
    else if (cg_field_is_map(field))
      push_map(L, *(const ProtobufCMessage *const *const *)value, *(const size_t *)quantity);
    else
      push_list(L, field, *(const char *const *)value, *(const size_t *)quantity);
    lua_setfield(L, -2, field->name);
  }
  if (message->n_unknown_fields == 0) return;
  push_unknown_fields(L, message);
  lua_setfield(L, -2, "_unknown");
}
