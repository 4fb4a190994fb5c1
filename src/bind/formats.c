// Record files, IDX files, and the checks on what goes into an event file.
#include "base/utf8.h"
#include "bind/array.h"
#include "bind/module.h"
#include "formats/idx.h"
#include "formats/record.h"
#include "formats/summary.h"

#include <string.h>

// append_record(path, bytes) -> true, or nil, code, message
static int append_record(lua_State *L) {
  const char *path = cg_lua_check_text(L, 1, "a path");
  size_t size;
  const char *payload = luaL_checklstring(L, 2, &size);
  cg_error error;
  if (!cg_record_append(path, payload, size, &error)) return cg_lua_push_failure(L, &error);
  lua_pushboolean(L, true);
  return 1;
}

// read_record(path, offset) -> the payload and the next offset; nothing at the end. It keeps no file open, so
// it can follow one that grows.
static int read_record(lua_State *L) {
  const char *name = cg_lua_check_text(L, 1, "a path");
  int64_t offset = cg_lua_check_int(L, 2, 0, INT64_MAX, "an offset");
  cg_scratch *scratch = cg_lua_push_scratch(L);
  cg_string *path = cg_string_new(name, strlen(name));
  if (!path) cg_lua_raise_memory(L);
  cg_error error;
  cg_input_stream stream;
  cg_read_status status = CG_READ_FAILED;
  if (cg_input_stream_open(&stream, path, CG_UNCOMPRESSED, &error) &&
      cg_input_stream_seek(&stream, offset, &error))
    status = cg_record_read(&stream, &scratch->string, &error);
  offset = stream.offset;
  cg_input_stream_close(&stream);
  cg_string_release(path);
  if (status == CG_READ_END) return cg_scratch_clear(scratch), 0;
  cg_lua_return_string(L, scratch, &error);
  lua_pushnumber(L, (double)offset);
  return 2;
}

// read_idx(path, wants_digest) -> a uint8 Array, and the MD5 of the unpacked file
static int read_idx(lua_State *L) {
  const char *path = cg_lua_check_text(L, 1, "a path");
  bool wants_digest = lua_toboolean(L, 2);
  char md5[CG_MD5_TEXT_SIZE];
  cg_error error;
  cg_lua_collect_if_due(L);
  if (!cg_idx_read(path, cg_lua_new_array(L), wants_digest ? md5 : NULL, &error)) cg_lua_raise(L, &error);
  if (wants_digest) lua_pushstring(L, md5);
  return 1 + wants_digest;
}

// check_summary(bytes): raises unless TensorBoard can load them
static int check_summary(lua_State *L) {
  size_t size;
  const char *bytes = luaL_checklstring(L, 1, &size);
  cg_error error;
  if (!cg_summary_check(bytes, size, false, &error)) cg_lua_raisef(L, CG_VALUE_ERROR, "%s", error.message);
  return 0;
}

// is_utf8(text) -> boolean
static int is_utf8(lua_State *L) {
  size_t size;
  const char *text = luaL_checklstring(L, 1, &size);
  lua_pushboolean(L, cg_is_utf8(text, size));
  return 1;
}

const luaL_Reg cg_format_functions[] = {
    {"append_record", append_record}, {"read_record", read_record}, {"read_idx", read_idx},
    {"check_summary", check_summary}, {"is_utf8", is_utf8},         {NULL, NULL},
};
