// Protocol buffers as Lua tables, driven by protobuf-c's descriptors. None of our messages holds its own
// kind, so the depth of recursion is fixed.
//
// A message is a table keyed by field name, a repeated field a list, a map a map, and an enum a number. An
// integer that a Lua number cannot hold is a string of digits. Fields that our descriptors lack are kept in
// `_unknown`, a list of { number, wire type, bytes }.
#pragma once

#include "bind/bind.h"

#include <protobuf-c/protobuf-c.h>
#include <string.h>

void cg_lua_push_message(lua_State *L, const ProtobufCMessage *message);

// Reads the table on top of the stack. The message is in the scratch, and borrows the table's strings.
ProtobufCMessage *cg_lua_read_message(lua_State *L, cg_scratch *scratch,
                                      const ProtobufCMessageDescriptor *type);

static inline bool cg_field_is_map(const ProtobufCFieldDescriptor *field) {
  const ProtobufCMessageDescriptor *entry = field->descriptor;
  return field->type == PROTOBUF_C_TYPE_MESSAGE && entry->n_fields == 2 &&
         strcmp(entry->fields[0].name, "key") == 0 && strcmp(entry->fields[1].name, "value") == 0;
}

static inline size_t cg_field_value_size(const ProtobufCFieldDescriptor *field) {
  switch (field->type) {
  case PROTOBUF_C_TYPE_BYTES: return sizeof(ProtobufCBinaryData);
  case PROTOBUF_C_TYPE_STRING:
  case PROTOBUF_C_TYPE_MESSAGE: return sizeof(void *);
  case PROTOBUF_C_TYPE_INT64:
  case PROTOBUF_C_TYPE_UINT64:
  case PROTOBUF_C_TYPE_DOUBLE: return 8;
  default: return 4;
  }
}
