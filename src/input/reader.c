#include "input/reader.h"

#include "formats/record.h"
#include "tensor/handle.h"

#include <inttypes.h>
#include <stdio.h>
#include <string.h>

static void destroy(void *reader) { cg_reader_reset(reader); }

static const cg_object_class reader_class = {"a reader", destroy};

bool cg_reader_new(cg_tensor *handle, const cg_reader_spec *spec, cg_error *error) {
  cg_reader *reader = cg_handle_new(handle, CG_RESOURCE, &reader_class, sizeof *reader, error);
  if (reader) reader->spec = *spec;
  return reader != NULL;
}

cg_reader *cg_reader_of(const cg_tensor *handle, cg_error *error) {
  return cg_handle_object(handle, &reader_class, error);
}

void cg_reader_reset(cg_reader *reader) {
  cg_line_reader_close(&reader->file);
  *reader = (cg_reader){.spec = reader->spec};
}

// "path:number"
static cg_string *new_key(const cg_string *path, int64_t number) {
  char suffix[24];
  size_t size = (size_t)snprintf(suffix, sizeof suffix, ":%" PRId64, number);
  cg_string *key = cg_string_new(NULL, path->size + size);
  if (key) memcpy(mempcpy(key->data, path->data, path->size), suffix, size);
  return key;
}

// TensorFlow's keys number lines from 1, fixed records from 0, and TFRecords by their offset.
static cg_read_status read_numbered(cg_reader *reader, cg_string **value, int64_t *number, cg_error *error) {
  cg_line_reader *file = &reader->file;
  if (reader->spec.kind == CG_RECORD_READER) {
    *number = file->stream.offset;
    return cg_record_read(&file->stream, value, error);
  }
  if (reader->spec.kind == CG_FIXED_READER) {
    *number = reader->records_in_file;
    return cg_fixed_record_read(&file->stream, &reader->spec.layout, value, error);
  }
  cg_read_status status = CG_READ_OK;
  while (status == CG_READ_OK && file->line_number < reader->spec.header_lines)
    status = cg_line_read(file, NULL, error);
  *number = file->line_number + 1;
  return status == CG_READ_OK ? cg_line_read(file, value, error) : status;
}

cg_read_status cg_reader_read_on(cg_reader *reader, cg_string **key, cg_string **value, cg_error *error) {
  if (!cg_input_stream_is_open(&reader->file.stream)) return CG_READ_END;
  int64_t number;
  cg_string *record;
  cg_read_status status = read_numbered(reader, &record, &number, error);
  if (status == CG_READ_END) {
    cg_line_reader_close(&reader->file);
    reader->files_completed++;
  }
  if (status != CG_READ_OK) return status;
  if (key && !(*key = new_key(reader->file.stream.path, number))) {
    cg_string_release(record);
    return (void)cg_fail_memory(error), CG_READ_FAILED;
  }
  *value = record;
  reader->records_in_file++;
  reader->records_produced++;
  return CG_READ_OK;
}

static bool take_name(cg_queue *names, cg_string **name, cg_error *error) {
  if (names->width != 1 || names->components[0].dtype != CG_STRING)
    return cg_fail(error, CG_INVALID_ARGUMENT,
                   "a reader needs a queue of file names, but '%s' holds something else", names->spec.name);
  cg_tensor element;
  cg_queue_take(names, &element);
  bool is_one = cg_tensor_count(&element) == 1;
  *name = is_one ? cg_string_retain(cg_tensor_strings(&element)[0]) : NULL;
  cg_tensor_release(&element);
  return is_one ||
         cg_fail(
             error, CG_INVALID_ARGUMENT,
             "a reader needs one file name at a time, but got the shape %s; add several with enqueue_many",
             CG_SHAPE_TEXT(&element.shape));
}

// For the readers that make one record of each name.
static bool read_whole(cg_reader *reader, cg_string *name, cg_string **key, cg_string **value,
                       cg_error *error) {
  if (reader->spec.kind == CG_IDENTITY_READER) {
    *value = cg_string_retain(name);
  } else {
    cg_input_stream stream;
    if (!cg_input_stream_open(&stream, name, CG_UNCOMPRESSED, error)) return false;
    *value = cg_input_stream_read(&stream, SIZE_MAX, error);
    cg_input_stream_close(&stream);
    if (!*value) return false;
  }
  if (key) *key = cg_string_retain(name);
  reader->records_produced++;
  reader->files_completed++;
  return true;
}

static bool open_file(cg_reader *reader, cg_string *name, cg_error *error) {
  reader->records_in_file = 0;
  if (reader->spec.kind == CG_LINE_READER)
    return cg_line_reader_open(&reader->file, name, reader->spec.compression, error);
  return cg_input_stream_open(&reader->file.stream, name, reader->spec.compression, error);
}

bool cg_reader_read(cg_reader *reader, cg_queue *names, cg_runtime *runtime, cg_string **key,
                    cg_string **value, cg_error *error) {
  enum { MOST_EMPTY_FILES = 10000 }; // a producer without num_epochs would offer them for ever
  bool is_whole = reader->spec.kind == CG_IDENTITY_READER || reader->spec.kind == CG_WHOLE_FILE_READER;
  for (int files = 0;; files++) {
    cg_read_status status = cg_reader_read_on(reader, key, value, error);
    if (status != CG_READ_END) return status == CG_READ_OK;
    if (!cg_may_go_on(runtime, error) || !cg_queue_await(names, 1, 1, runtime, error)) return false;
    if (cg_input_stream_is_open(&reader->file.stream)) continue; // a runner of `names` uses this reader too
    cg_string *name;
    if (!take_name(names, &name, error)) return false;
    bool succeeded = is_whole ? read_whole(reader, name, key, value, error) : open_file(reader, name, error);
    if (succeeded && files >= MOST_EMPTY_FILES)
      succeeded = cg_fail(error, runtime->deadline ? CG_DEADLINE_EXCEEDED : CG_FAILED_PRECONDITION,
                          "the last %d files from '%s' held no records; are they all empty? The next is '%s'",
                          files, names->spec.name, cg_string_data(name));
    cg_string_release(name);
    if (is_whole || !succeeded) return succeeded;
  }
}
