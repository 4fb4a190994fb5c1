// Record files that stay open, for writing and for reading.
#include "bind/bind.h"
#include "bind/module.h"
#include "formats/record.h"
#include "formats/record_writer.h"

#include <string.h>

static const char writer_type[] = "cg.RecordWriter", reader_type[] = "cg.RecordReader";

static cg_compression check_compression(lua_State *L, int index) {
  cg_compression compression;
  cg_error error;
  if (!cg_compression_named(cg_lua_check_text(L, index, "compression_type"), &compression, &error))
    cg_lua_raisef(L, CG_VALUE_ERROR, "%s", error.message);
  return compression;
}

// Whether to try once more to open a file: dropped readers and writers may have held all the descriptors.
static bool freed_resources(lua_State *L, const cg_error *error) {
  if (error->code == CG_RESOURCE_EXHAUSTED) lua_gc(L, LUA_GCCOLLECT, 0);
  return error->code == CG_RESOURCE_EXHAUSTED;
}

static int finalize_writer(lua_State *L) {
  cg_record_writer **writer = luaL_checkudata(L, 1, writer_type);
  if (*writer) cg_record_writer_abandon(*writer);
  *writer = NULL;
  return 0;
}

static cg_record_writer **check_writer(lua_State *L) {
  cg_record_writer **writer = luaL_checkudata(L, 1, writer_type);
  if (!*writer) cg_lua_raisef(L, CG_FAILED_PRECONDITION, "the TFRecordWriter is closed");
  return writer;
}

// open_record_writer(path, compression_type, level, window_bits, mem_level, strategy) -> a writer
static int open_record_writer(lua_State *L) {
  const char *path = cg_lua_check_text(L, 1, "a path");
  cg_packing packing = {check_compression(L, 2), (int)cg_lua_check_int(L, 3, -1, 9, "compression_level"),
                        (int)cg_lua_check_int(L, 4, 9, 15, "window_bits"),
                        (int)cg_lua_check_int(L, 5, 1, 9, "mem_level"),
                        (int)cg_lua_check_int(L, 6, 0, 4, "compression_strategy")};
  cg_record_writer **writer = cg_lua_new_object(L, sizeof(cg_record_writer *), writer_type, finalize_writer);
  cg_error error;
  *writer = cg_record_writer_open(path, &packing, &error);
  if (!*writer && freed_resources(L, &error)) *writer = cg_record_writer_open(path, &packing, &error);
  if (!*writer) cg_lua_raise(L, &error);
  return 1;
}

// write_record(writer, bytes)
static int write_record(lua_State *L) {
  size_t size;
  const char *payload = luaL_checklstring(L, 2, &size);
  cg_error error;
  if (!cg_record_writer_write(*check_writer(L), payload, size, &error)) cg_lua_raise(L, &error);
  return 0;
}

// flush_record_writer(writer)
static int flush_record_writer(lua_State *L) {
  cg_error error;
  if (!cg_record_writer_flush(*check_writer(L), &error)) cg_lua_raise(L, &error);
  return 0;
}

// close_record_writer(writer); closing twice does nothing
static int close_record_writer(lua_State *L) {
  cg_record_writer **slot = luaL_checkudata(L, 1, writer_type), *writer = *slot;
  cg_error error;
  *slot = NULL;
  if (writer && !cg_record_writer_close(writer, &error)) cg_lua_raise(L, &error);
  return 0;
}

typedef struct {
  cg_input_stream stream; // closed at the end of the file
  cg_string *path, *record;
} record_reader;

static int finalize_reader(lua_State *L) {
  record_reader *reader = luaL_checkudata(L, 1, reader_type);
  cg_input_stream_close(&reader->stream);
  cg_string_release(reader->path);
  cg_string_release(reader->record);
  *reader = (record_reader){0};
  return 0;
}

// open_record_reader(path, compression_type) -> a reader
static int open_record_reader(lua_State *L) {
  const char *path = cg_lua_check_text(L, 1, "a path");
  cg_compression compression = check_compression(L, 2);
  record_reader *reader = cg_lua_new_object(L, sizeof *reader, reader_type, finalize_reader);
  reader->path = cg_string_new(path, strlen(path));
  if (!reader->path) cg_lua_raise_memory(L);
  cg_error error;
  if (!cg_input_stream_open(&reader->stream, reader->path, compression, &error) &&
      !(freed_resources(L, &error) &&
        cg_input_stream_open(&reader->stream, reader->path, compression, &error)))
    cg_lua_raise(L, &error);
  return 1;
}

// next_record(reader) -> the payload, or nil at the end
static int next_record(lua_State *L) {
  record_reader *reader = luaL_checkudata(L, 1, reader_type);
  cg_string_release(reader->record);
  reader->record = NULL;
  cg_error error;
  cg_read_status status = cg_input_stream_is_open(&reader->stream)
                              ? cg_record_read(&reader->stream, &reader->record, &error)
                              : CG_READ_END;
  if (status == CG_READ_OK) {
    cg_lua_push_bytes(L, reader->record->data, reader->record->size);
    return 1;
  }
  if (status != CG_READ_END) cg_lua_raise(L, &error);
  cg_input_stream_close(&reader->stream);
  lua_pushnil(L);
  return 1;
}

const luaL_Reg cg_record_functions[] = {
    {"open_record_writer", open_record_writer},
    {"write_record", write_record},
    {"flush_record_writer", flush_record_writer},
    {"close_record_writer", close_record_writer},
    {"open_record_reader", open_record_reader},
    {"next_record", next_record},
    {NULL, NULL},
};
