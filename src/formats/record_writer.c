#include "formats/record_writer.h"

#include "formats/files.h"
#include "formats/record.h"

#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>
#include <zlib.h>

enum { BUFFER_SIZE = 1 << 17 };

struct cg_record_writer {
  cg_record_writer *next_open;
  int descriptor;
  int failure; // the errno value of the first one
  bool packs;
  z_stream deflater;
  size_t used;
  char buffer[BUFFER_SIZE]; // whole records, unless they are packed: a full disk then leaves no torn one
  char path[];
};

static cg_record_writer *open_writers;
static bool lost_records;

static void close_all_at_exit(void) {
  while (open_writers) cg_record_writer_abandon(open_writers);
  if (!lost_records) return;
  fflush(NULL);
  _exit(EXIT_FAILURE);
}

static void free_writer(cg_record_writer *writer) {
  if (writer->packs) deflateEnd(&writer->deflater);
  free(writer);
}

cg_record_writer *cg_record_writer_open(const char *path, const cg_packing *packing, cg_error *error) {
  static bool closes_at_exit;
  closes_at_exit = closes_at_exit || atexit(close_all_at_exit) == 0;
  size_t path_size = strlen(path) + 1;
  cg_record_writer *writer = closes_at_exit ? calloc(1, sizeof *writer + path_size) : NULL;
  if (!writer) return (void)cg_fail_memory(error), NULL;
  memcpy(writer->path, path, path_size);
  int status = Z_OK;
  if (packing->compression != CG_UNCOMPRESSED) {
    status = deflateInit2(&writer->deflater, packing->level, Z_DEFLATED,
                          cg_zlib_window_bits(packing->compression, packing->window_bits),
                          packing->memory_level, packing->strategy);
    writer->packs = status == Z_OK;
  }
  writer->descriptor = status == Z_OK ? open(path, O_WRONLY | O_CREAT | O_TRUNC | O_CLOEXEC, 0666) : -1;
  if (writer->descriptor < 0) {
    cg_error_set_errno(error,
                       status == Z_OK          ? errno
                       : status == Z_MEM_ERROR ? ENOMEM
                                               : EINVAL,
                       "write to", path);
    free_writer(writer);
    return NULL;
  }
  writer->next_open = open_writers;
  open_writers = writer;
  return writer;
}

static void put(cg_record_writer *writer, struct iovec *parts, int count) {
  if (!writer->failure) writer->failure = cg_write_whole(writer->descriptor, parts, count);
}

static void empty_buffer(cg_record_writer *writer) {
  if (writer->used > 0) put(writer, &(struct iovec){writer->buffer, writer->used}, 1);
  writer->used = 0;
}

// `size` is that of a Lua string at most, and so fits zlib's counts.
static void pack(cg_record_writer *writer, const void *bytes, size_t size, int flush_mode) {
  z_stream *deflater = &writer->deflater;
  deflater->next_in = (Bytef *)bytes;
  deflater->avail_in = (uInt)size;
  do {
    if (writer->used == BUFFER_SIZE) empty_buffer(writer);
    deflater->next_out = (Bytef *)writer->buffer + writer->used;
    deflater->avail_out = (uInt)(BUFFER_SIZE - writer->used);
    deflate(deflater, flush_mode);
    writer->used = BUFFER_SIZE - deflater->avail_out;
  } while (deflater->avail_out == 0);
}

static bool check(const cg_record_writer *writer, cg_error *error) {
  return !writer->failure || cg_fail_errno(error, writer->failure, "write to", writer->path);
}

bool cg_record_writer_write(cg_record_writer *writer, const void *payload, size_t size, cg_error *error) {
  cg_record_frame frame;
  cg_record_frame_around(payload, size, &frame);
  struct iovec *parts = frame.parts;
  int count = CG_COUNT(frame.parts);
  size_t total = size + CG_RECORD_FRAME_BYTES;
  if (writer->packs) {
    for (int k = 0; k < count; k++) pack(writer, parts[k].iov_base, parts[k].iov_len, Z_NO_FLUSH);
    return check(writer, error);
  }
  if (total > BUFFER_SIZE - writer->used) empty_buffer(writer);
  if (total > BUFFER_SIZE) put(writer, parts, count);
  for (int k = 0; total <= BUFFER_SIZE && k < count; writer->used += parts[k++].iov_len)
    memcpy(writer->buffer + writer->used, parts[k].iov_base, parts[k].iov_len);
  return check(writer, error);
}

bool cg_record_writer_flush(cg_record_writer *writer, cg_error *error) {
  if (writer->packs) pack(writer, NULL, 0, Z_SYNC_FLUSH);
  empty_buffer(writer);
  return check(writer, error);
}

bool cg_record_writer_close(cg_record_writer *writer, cg_error *error) {
  if (writer->packs) pack(writer, NULL, 0, Z_FINISH);
  empty_buffer(writer);
  writer->failure = cg_close_written(writer->descriptor, writer->failure);
  bool succeeded = check(writer, error);
  cg_record_writer **link = &open_writers;
  while (*link != writer) link = &(*link)->next_open;
  *link = writer->next_open;
  free_writer(writer);
  return succeeded;
}

void cg_record_writer_abandon(cg_record_writer *writer) {
  cg_error error;
  bool was_reported = writer->failure != 0;
  if (cg_record_writer_close(writer, &error) || was_reported) return;
  fprintf(stderr, "cglua: records of a TFRecordWriter that was not closed are lost: %s\n", error.message);
  lost_records = true;
}
