// Bytes for the files of cg.np and cg.datasets: Arrays as bytes, text encodings, whole files, ZIP archives
// and digests.
#include "bind/array.h"
#include "bind/module.h"
#include "formats/archive.h"
#include "formats/replace.h"
#include "kernels/elementwise.h"

#include <errno.h>
#include <iconv.h>
#include <md5.h>
#include <stdio.h>
#include <string.h>

static struct iovec check_elements(lua_State *L, int index) {
  const cg_tensor *array = cg_lua_check_array(L, index);
  luaL_argcheck(L, array->dtype != CG_STRING, index, "strings have no fixed size");
  return (struct iovec){array->data, cg_tensor_bytes(array)};
}

static struct iovec optional_elements(lua_State *L, int index) {
  return lua_toboolean(L, index) ? check_elements(L, index) : (struct iovec){"", 0};
}

// array_bytes(array, the most bytes or nil) -> its elements as they lie in memory
static int array_bytes(lua_State *L) {
  struct iovec elements = check_elements(L, 1);
  int64_t most = lua_isnoneornil(L, 2) ? INT64_MAX : cg_lua_check_int(L, 2, 0, INT32_MAX, "a count");
  cg_lua_push_bytes(L, elements.iov_base, (size_t)cg_min((int64_t)elements.iov_len, most));
  return 1;
}

static cg_dtype check_number_type(lua_State *L, int index) {
  cg_dtype dtype = cg_lua_check_dtype(L, index);
  luaL_argcheck(L, cg_is_floating(dtype) || cg_is_integer(dtype), index,
                "not all bytes are values of this type");
  return dtype;
}

// array_from_bytes(bytes, offset, dtype number, count) -> an Array with one axis. The bytes are a string, or
// an Array, whose memory it then shares if that is aligned.
static int array_from_bytes(lua_State *L) {
  const cg_tensor *source = cg_lua_test_array(L, 1);
  struct iovec bytes;
  if (source)
    bytes = check_elements(L, 1);
  else
    bytes.iov_base = (void *)luaL_checklstring(L, 1, &bytes.iov_len);
  size_t offset = (size_t)cg_lua_check_int(L, 2, 0, (int64_t)bytes.iov_len, "an offset");
  cg_dtype dtype = check_number_type(L, 3);
  size_t room = (bytes.iov_len - offset) / cg_dtype_size(dtype);
  cg_shape shape = cg_vector_shape(cg_lua_check_int(L, 4, 0, (int64_t)room, "a count"));
  char *start = (char *)bytes.iov_base + offset;
  if (source && (uintptr_t)start % cg_dtype_size(dtype) == 0) {
    cg_tensor *view = cg_lua_new_array(L);
    *view = cg_tensor_share(
        &(cg_tensor){.dtype = dtype, .shape = shape, .data = start, .buffer = source->buffer});
    return 1;
  }
  cg_tensor *array = cg_lua_allocate_array(L, dtype, shape);
  memcpy(array->data, start, cg_tensor_bytes(array));
  return 1;
}

// convert_text(bytes, from, to) -> the text as far as it is valid, and whether that is all of it; nothing if
// an encoding is unknown
static int convert_text(lua_State *L) {
  enum { MOST_GROWTH = 4 };
  size_t left;
  char *input = (char *)luaL_checklstring(L, 1, &left);
  const char *from = cg_lua_check_text(L, 2, "an encoding"), *to = cg_lua_check_text(L, 3, "an encoding");
  size_t room = (left + 1) * MOST_GROWTH;
  cg_scratch *scratch = cg_lua_push_scratch(L);
  scratch->string = cg_string_new(NULL, room);
  if (!scratch->string) cg_lua_raise_memory(L);
  char *output = scratch->string->data;
  iconv_t converter = iconv_open(to, from);
  if ((intptr_t)converter == -1) return cg_scratch_clear(scratch), 0;
  iconv(converter, &input, &left, &output, &room);
  iconv(converter, NULL, NULL, &output, &room); // some encodings hold a character back
  iconv_close(converter);
  cg_lua_push_bytes(L, scratch->string->data, (size_t)(output - scratch->string->data));
  lua_pushboolean(L, left == 0);
  cg_scratch_clear(scratch);
  return 2;
}

// replace_file(path, bytes, an Array whose elements follow them or nil)
static int replace_file(lua_State *L) {
  const char *path = cg_lua_check_text(L, 1, "a path");
  size_t size;
  const char *bytes = luaL_checklstring(L, 2, &size);
  struct iovec elements = optional_elements(L, 3);
  cg_error error;
  if (!cg_replace_file_with_parts(path, (struct iovec){(void *)bytes, size}, elements, &error))
    cg_lua_raise(L, &error);
  return 0;
}

// array_from_file(path, offset, dtype number, count) -> an Array with one axis, which may be larger than a
// Lua string
static int array_from_file(lua_State *L) {
  const char *path = cg_lua_check_text(L, 1, "a path");
  int64_t offset = cg_lua_check_int(L, 2, 0, CG_MAX_ELEMENTS, "an offset");
  cg_dtype dtype = check_number_type(L, 3);
  cg_shape shape = cg_vector_shape(cg_lua_check_int(L, 4, 0, CG_MAX_ELEMENTS, "a count"));
  cg_tensor *array = cg_lua_allocate_array(L, dtype, shape);
  FILE *file = fopen(path, "rbe");
  if (!file) cg_lua_raise_errno(L, errno, "read", path);
  size_t size = cg_tensor_bytes(array);
  errno = 0;
  bool is_whole = fseeko(file, offset, SEEK_SET) == 0 && fread(array->data, 1, size, file) == size;
  int failure = feof(file) ? 0 : errno;
  fclose(file);
  if (!is_whole && failure) cg_lua_raise_errno(L, failure, "read", path);
  if (!is_whole) cg_lua_raisef(L, CG_DATA_LOSS, "'%s' became shorter while it was read", path);
  return 1;
}

// read_archive(path) -> { name = an Array of uint8, ... }
static int read_archive(lua_State *L) {
  const char *path = cg_lua_check_text(L, 1, "a path");
  cg_lua_collect_if_due(L);
  cg_scratch *scratch = cg_lua_push_scratch(L);
  cg_archive archive;
  cg_error error;
  bool succeeded = cg_archive_read(path, &scratch->arena, &archive, &error);
  scratch->tensors = archive.contents;
  scratch->tensor_count = archive.count;
  if (!succeeded) {
    cg_scratch_clear(scratch);
    cg_lua_raise(L, &error);
  }
  lua_newtable(L);
  for (int k = 0; k < archive.count; k++) {
    cg_lua_push_value(L, &archive.contents[k]);
    lua_setfield(L, -2, archive.names[k]);
  }
  cg_scratch_clear(scratch);
  return 1;
}

// write_archive(path, members, compress). A member is { name, bytes, an Array whose elements follow or nil }.
static int write_archive(lua_State *L) {
  const char *path = cg_lua_check_text(L, 1, "a path");
  luaL_checktype(L, 2, LUA_TTABLE);
  bool compress = lua_toboolean(L, 3);
  int count = (int)lua_objlen(L, 2);
  cg_scratch *scratch = cg_lua_push_scratch(L);
  cg_member *members = CG_SCRATCH_LIST(L, scratch, cg_member, count + 1);
  for (int k = 0; k < count; k++) {
    lua_rawgeti(L, 2, k + 1);
    int member = lua_gettop(L);
    luaL_checktype(L, member, LUA_TTABLE);
    for (int field = 1; field <= 3; field++) lua_rawgeti(L, member, field);
    luaL_checktype(L, member + 2, LUA_TSTRING); // so the member keeps it alive
    members[k].name = cg_lua_check_text(L, member + 1, "a name");
    members[k].head.iov_base = (void *)lua_tolstring(L, member + 2, &members[k].head.iov_len);
    members[k].rest = optional_elements(L, member + 3);
    lua_settop(L, member - 1);
  }
  cg_error error;
  if (!cg_archive_write(path, members, count, compress, &error)) cg_lua_raise(L, &error);
  cg_scratch_clear(scratch);
  return 0;
}

// unit_pixels(Array, dtype number) -> its values divided by 255, without a second large Array on the way
static int unit_pixels(lua_State *L) {
  const cg_tensor *pixels = cg_lua_check_array(L, 1);
  double storage;
  cg_tensor scale = {.dtype = cg_lua_check_dtype(L, 2), .data = &storage};
  luaL_argcheck(L, pixels->dtype != CG_STRING && cg_is_floating(scale.dtype), 2,
                "numbers must become floats");
  cg_tensor *scaled = cg_lua_allocate_array(L, scale.dtype, pixels->shape);
  cg_tensor_set_double(&scale, 0, 1.0 / 255);
  cg_cast(pixels, scaled);
  cg_binary(CG_Mul, scaled, &scale, scaled);
  return 1;
}

// md5(bytes) -> their digest, in hexadecimal
static int md5(lua_State *L) {
  size_t size;
  const char *bytes = luaL_checklstring(L, 1, &size);
  char digest[MD5_DIGEST_STRING_LENGTH];
  lua_pushstring(L, MD5Data((const uint8_t *)bytes, size, digest));
  return 1;
}

const luaL_Reg cg_byte_functions[] = {
    {"md5", md5},
    {"unit_pixels", unit_pixels},
    {"array_bytes", array_bytes},
    {"array_from_bytes", array_from_bytes},
    {"array_from_file", array_from_file},
    {"convert_text", convert_text},
    {"replace_file", replace_file},
    {"read_archive", read_archive},
    {"write_archive", write_archive},
    {NULL, NULL},
};
