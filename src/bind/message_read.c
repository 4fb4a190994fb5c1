#include "bind/message.h"

#include "base/utf8.h"
#include "formats/message.h"

#include <errno.h>
#include <stdlib.h>

// Tables may share their parts, and protobuf-c miscounts a message beyond 4 GB, so the size is added up here.
typedef struct {
  lua_State *L;
  cg_scratch *scratch;
  const char *root;
  size_t bytes;
} reader;

static void count_bytes(reader *r, size_t bytes) {
  r->bytes += bytes;
  if (r->bytes > CG_MAX_MESSAGE_BYTES)
    cg_lua_raisef(r->L, CG_VALUE_ERROR, "a %s cannot be larger than 2 GB", r->root);
}

static void check_lua_type(lua_State *L, const char *name, int type) {
  if (lua_type(L, -1) != type)
    cg_lua_raisef(L, CG_TYPE_ERROR, "'%s' must be a %s, not %s", name, lua_typename(L, type),
                  luaL_typename(L, -1));
}

static ProtobufCBinaryData read_bytes(reader *r, const char *name) {
  check_lua_type(r->L, name, LUA_TSTRING);
  count_bytes(r, lua_objlen(r->L, -1));
  return (ProtobufCBinaryData){lua_objlen(r->L, -1), (uint8_t *)lua_tostring(r->L, -1)};
}

static uint64_t read_wide_integer(lua_State *L, const ProtobufCFieldDescriptor *field) {
  bool is_signed = field->type == PROTOBUF_C_TYPE_INT64;
  if (lua_type(L, -1) != LUA_TSTRING)
    return (uint64_t)cg_lua_check_int(L, -1, is_signed ? INT64_MIN : 0, INT64_MAX, field->name);
  const char *digits = lua_tostring(L, -1);
  char *end;
  errno = 0;
  uint64_t bits = is_signed ? (uint64_t)strtoll(digits, &end, 10) : strtoull(digits, &end, 10);
  if (errno || end == digits || end != digits + lua_objlen(L, -1) || (!is_signed && strchr(digits, '-')))
    cg_lua_raisef(L, CG_TYPE_ERROR, "'%s' must be a whole number of 64 bits, not \"%.40s\"", field->name,
                  digits);
  return bits;
}

static ProtobufCMessage *read_message(reader *r, const ProtobufCMessageDescriptor *type);

// Reads the top of the stack.
static void read_value(reader *r, const ProtobufCFieldDescriptor *field, void *value) {
  enum { MOST_BYTES_OF_A_NUMBER = 10 };
  lua_State *L = r->L;
  count_bytes(r, field->type == PROTOBUF_C_TYPE_FLOAT ? sizeof(float) : MOST_BYTES_OF_A_NUMBER);
  switch (field->type) {
  case PROTOBUF_C_TYPE_MESSAGE: *(ProtobufCMessage **)value = read_message(r, field->descriptor); break;
  case PROTOBUF_C_TYPE_STRING: {
    ProtobufCBinaryData text = read_bytes(r, field->name);
    if (!cg_is_utf8((const char *)text.data, text.len))
      cg_lua_raisef(L, CG_VALUE_ERROR, "'%s' must be UTF-8 text", field->name);
    *(const char **)value = (const char *)text.data;
    break;
  }
  case PROTOBUF_C_TYPE_BYTES: *(ProtobufCBinaryData *)value = read_bytes(r, field->name); break;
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
  case PROTOBUF_C_TYPE_UINT64: *(uint64_t *)value = read_wide_integer(L, field); break;
  case PROTOBUF_C_TYPE_UINT32:
    *(uint32_t *)value = (uint32_t)cg_lua_check_int(L, -1, 0, UINT32_MAX, field->name);
    break;
  default: *(int32_t *)value = (int32_t)cg_lua_check_int(L, -1, INT32_MIN, INT32_MAX, field->name);
  }
}

static ProtobufCMessage *new_message(reader *r, const ProtobufCMessageDescriptor *type) {
  ProtobufCMessage *message = cg_lua_scratch_alloc(r->L, r->scratch, 1, type->sizeof_message);
  protobuf_c_message_init(type, message);
  return message;
}

static int by_key(const void *a, const void *b) {
  const ProtobufCMessage *x = *(const ProtobufCMessage *const *)a, *y = *(const ProtobufCMessage *const *)b;
  const ProtobufCFieldDescriptor *key = &x->descriptor->fields[0];
  const void *first = (const char *)x + key->offset, *second = (const char *)y + key->offset;
  if (key->type == PROTOBUF_C_TYPE_STRING)
    return strcmp(*(const char *const *)first, *(const char *const *)second);
  return *(const uint32_t *)first < *(const uint32_t *)second ? -1 : 1;
}

// Sorted, so that equal tables give equal bytes.
static ProtobufCMessage **read_map(reader *r, const ProtobufCMessageDescriptor *type, size_t *count) {
  lua_State *L = r->L;
  size_t most = 0;
  for (lua_pushnil(L); lua_next(L, -2); lua_pop(L, 1)) most++;
  ProtobufCMessage **entries = CG_SCRATCH_LIST(L, r->scratch, ProtobufCMessage *, most);
  for (lua_pushnil(L); lua_next(L, -2);) {
    char *entry = (char *)(entries[(*count)++] = new_message(r, type));
    read_value(r, &type->fields[1], entry + type->fields[1].offset);
    lua_pop(L, 1);
    read_value(r, &type->fields[0], entry + type->fields[0].offset);
  }
  qsort(entries, *count, sizeof(ProtobufCMessage *), by_key);
  return entries;
}

static char *read_list(reader *r, const ProtobufCFieldDescriptor *field, size_t *count) {
  lua_State *L = r->L;
  *count = lua_objlen(L, -1);
  lua_pushnil(L);
  if (*count == 0 && lua_next(L, -2)) cg_lua_raisef(L, CG_TYPE_ERROR, "'%s' must be a list", field->name);
  if (*count > 0) lua_pop(L, 1);
  char *items = cg_lua_scratch_alloc(L, r->scratch, *count, cg_field_value_size(field));
  for (size_t at = 0; at < *count; at++) {
    lua_rawgeti(L, -1, (int)at + 1);
    read_value(r, field, items + at * cg_field_value_size(field));
    lua_pop(L, 1);
  }
  return items;
}

static void read_field(reader *r, const ProtobufCFieldDescriptor *field, char *message) {
  char *value = message + field->offset, *quantity = message + field->quantifier_offset;
  if (field->flags & PROTOBUF_C_FIELD_FLAG_ONEOF) {
    if (*(uint32_t *)quantity != 0)
      cg_lua_raisef(r->L, CG_VALUE_ERROR, "'%s' excludes another field that is set", field->name);
    *(uint32_t *)quantity = field->id;
  }
  if (field->label != PROTOBUF_C_LABEL_REPEATED) {
    read_value(r, field, value);
    return;
  }
  check_lua_type(r->L, field->name, LUA_TTABLE);
  if (cg_field_is_map(field))
    *(ProtobufCMessage ***)value = read_map(r, field->descriptor, (size_t *)quantity);
  else
    *(char **)value = read_list(r, field, (size_t *)quantity);
}

static void read_unknown_fields(reader *r, ProtobufCMessage *message) {
  enum { LAST_FIELD_NUMBER = (1 << 29) - 1, LAST_WIRE_TYPE = 5, MOST_BYTES_OF_A_TAG = 5 };
  lua_State *L = r->L;
  check_lua_type(L, "_unknown", LUA_TTABLE);
  message->n_unknown_fields = (unsigned)lua_objlen(L, -1);
  message->unknown_fields =
      CG_SCRATCH_LIST(L, r->scratch, ProtobufCMessageUnknownField, message->n_unknown_fields);
  for (unsigned k = 0; k < message->n_unknown_fields; k++) {
    lua_rawgeti(L, -1, (int)k + 1);
    check_lua_type(L, "_unknown", LUA_TTABLE);
    for (int part = 1; part <= 3; part++) lua_rawgeti(L, -part, part);
    ProtobufCBinaryData bytes = read_bytes(r, "_unknown");
    count_bytes(r, MOST_BYTES_OF_A_TAG);
    message->unknown_fields[k] = (ProtobufCMessageUnknownField){
        (uint32_t)cg_lua_check_int(L, -3, 0, LAST_FIELD_NUMBER, "a field's number"),
        (ProtobufCWireType)cg_lua_check_int(L, -2, 0, LAST_WIRE_TYPE, "a wire type"), bytes.len, bytes.data};
    lua_pop(L, 4);
  }
}

static ProtobufCMessage *read_message(reader *r, const ProtobufCMessageDescriptor *type) {
  lua_State *L = r->L;
  luaL_checkstack(L, 10, "a message");
  check_lua_type(L, type->short_name, LUA_TTABLE);
  ProtobufCMessage *message = new_message(r, type);
  for (lua_pushnil(L); lua_next(L, -2); lua_pop(L, 1)) {
    const char *name = cg_lua_check_text(L, -2, "the name of a field");
    const ProtobufCFieldDescriptor *field =
        type->n_fields > 0 ? protobuf_c_message_descriptor_get_field_by_name(type, name) : NULL;
    if (field)
      read_field(r, field, (char *)message);
    else if (strcmp(name, "_unknown") == 0)
      read_unknown_fields(r, message);
    else
      cg_lua_raisef(L, CG_VALUE_ERROR, "a %s has no field '%s'", type->short_name, name);
  }
  return message;
}

ProtobufCMessage *cg_lua_read_message(lua_State *L, cg_scratch *scratch,
                                      const ProtobufCMessageDescriptor *type) {
  return read_message(&(reader){L, scratch, type->short_name, 0}, type);
}
