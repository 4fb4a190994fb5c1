#include "formats/input_stream.h"

#include "base/interrupt.h"
#include "base/memory.h"
#include "formats/crc32c.h"

#include <errno.h>
#include <fcntl.h>
#include <iconv.h>
#include <limits.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>
#include <zlib.h>

// The buffer starts small, so that a small file costs little, and doubles up to a size that suits the caches.
enum { FIRST_CAPACITY = 1 << 12, USUAL_CAPACITY = 1 << 17, LEAST_ROOM = 16 };

// Makes the bytes of one stream from those of another.
typedef struct cg_stream_decoder {
  cg_input_stream source;
  const char *encoding; // NULL to inflate
  iconv_t converter;
  z_stream inflater;
  bool between_members; // a gzip file may be several, joined
} decoder;

static bool unreadable(const cg_input_stream *stream, int number, cg_error *error) {
  return cg_fail_errno(error, number, "read", stream->path->data);
}

static long long end_of_buffer(const cg_input_stream *stream) {
  return stream->offset + (long long)stream->available;
}

// Each of the next three stores up to `room` bytes and counts them; none at the end of the file.

static bool read_file(const cg_input_stream *stream, char *to, size_t room, size_t *count, cg_error *error) {
  ssize_t done;
  while ((done = read(stream->descriptor, to, room)) < 0) {
    if (errno != EINTR) return unreadable(stream, errno, error);
    if (!cg_check_interrupt(error)) return false;
  }
  *count = (size_t)done;
  return true;
}

static bool unpack(const cg_input_stream *stream, char *to, size_t room, size_t *count, cg_error *error) {
  decoder *self = stream->decoder;
  cg_input_stream *source = &self->source;
  z_stream *inflater = &self->inflater;
  for (*count = 0; *count == 0;) {
    if (!cg_input_stream_peek(source, 1, error)) return false;
    if (self->between_members && source->available == 0) return true;
    if (self->between_members) inflateReset(inflater);
    inflater->next_in = (Bytef *)source->next;
    inflater->avail_in = (uInt)source->available;
    inflater->next_out = (Bytef *)to;
    inflater->avail_out = (uInt)(room < UINT_MAX ? room : UINT_MAX);
    int status = inflate(inflater, Z_NO_FLUSH); // after a failure it fails again in the same way
    cg_input_stream_consume(source, source->available - inflater->avail_in);
    *count = (size_t)((char *)inflater->next_out - to);
    self->between_members = status == Z_STREAM_END;
    if (*count > 0 || status == Z_OK || status == Z_STREAM_END) continue;
    if (status == Z_MEM_ERROR) return unreadable(stream, ENOMEM, error);
    bool is_cut = status == Z_BUF_ERROR;
    return cg_fail(
        error, CG_DATA_LOSS, "'%s' is %s: its %s data %s at byte %lld (byte %lld once unpacked)%s%s",
        stream->path->data, is_cut ? "truncated" : "corrupt", cg_compression_name(stream->compression),
        is_cut ? "ends early," : "fails", (long long)source->offset, end_of_buffer(stream),
        inflater->msg ? ": " : "", inflater->msg ? inflater->msg : "");
  }
  return true;
}

static bool convert(const cg_input_stream *stream, char *to, size_t room, size_t *count, cg_error *error) {
  enum { LONGEST_CHARACTER = 4 };
  cg_input_stream *source = &stream->decoder->source;
  if (!cg_input_stream_peek(source, LONGEST_CHARACTER, error)) return false;
  char *from = (char *)source->next, *end = to;
  size_t left = source->available;
  iconv(stream->decoder->converter, &from, &left, &end, &room);
  cg_input_stream_consume(source, source->available - left);
  *count = (size_t)(end - to);
  return *count > 0 || left == 0 ||
         cg_fail(error, CG_DATA_LOSS,
                 "'%s' starts as %s text, but is not that at byte %lld; save it as UTF-8", stream->path->data,
                 stream->decoder->encoding, (long long)source->offset);
}

// Moves the available bytes to the front, and leaves room after them.
static bool make_room(cg_input_stream *stream, cg_error *error) {
  if (stream->available > 0 && stream->next != stream->buffer)
    memmove(stream->buffer, stream->next, stream->available);
  stream->next = stream->buffer;
  if (stream->capacity >= USUAL_CAPACITY && stream->capacity - stream->available >= LEAST_ROOM) return true;
  size_t capacity = stream->capacity ? 2 * stream->capacity : FIRST_CAPACITY;
  char *grown = cg_memory_claim(capacity - stream->capacity) ? realloc(stream->buffer, capacity) : NULL;
  if (!grown) return unreadable(stream, ENOMEM, error);
  stream->next = stream->buffer = grown;
  stream->capacity = capacity;
  return true;
}

bool cg_input_stream_fill(cg_input_stream *stream, size_t wanted, cg_error *error) {
  for (size_t count = 1; stream->available < wanted && count > 0; stream->available += count) {
    if (!cg_check_interrupt(error) || !make_room(stream, error)) return false;
    char *to = stream->buffer + stream->available;
    size_t room = stream->capacity - stream->available;
    if (!(!stream->decoder            ? read_file
          : stream->decoder->encoding ? convert
                                      : unpack)(stream, to, room, &count, error))
      return false;
  }
  return true;
}

// From now on `stream` gives what `self` makes of the bytes that it would have given.
static void insert_decoder(cg_input_stream *stream, decoder *self) {
  self->source = *stream;
  *stream = (cg_input_stream){.path = cg_string_retain(stream->path),
                              .compression = stream->compression,
                              .offset = stream->offset,
                              .decoder = self};
}

static bool start_unpacking(cg_input_stream *stream, cg_error *error) {
  if (!cg_input_stream_peek(stream, 3, error)) return false;
  cg_compression found = cg_compression_of(stream->next, stream->available);
  const char *stated = cg_compression_name(stream->compression);
  if (stream->available >= 3 && found == CG_UNCOMPRESSED)
    return cg_fail(error, CG_DATA_LOSS,
                   "'%s' has no %s header at byte 0; if it is not compressed, leave out the compression_type",
                   stream->path->data, stated);
  if (stream->available >= 3 && found != stream->compression)
    return cg_fail(error, CG_DATA_LOSS,
                   "'%s' has no %s header at byte 0; read it with the compression_type \"%s\"",
                   stream->path->data, stated, cg_compression_name(found));
  decoder *self = calloc(1, sizeof *self);
  if (!self || inflateInit2(&self->inflater, cg_zlib_window_bits(stream->compression, MAX_WBITS)) != Z_OK) {
    free(self);
    return unreadable(stream, ENOMEM, error);
  }
  self->between_members = true;
  insert_decoder(stream, self);
  return true;
}

bool cg_input_stream_convert(cg_input_stream *stream, const char *encoding, cg_error *error) {
  decoder *self = calloc(1, sizeof *self);
  if (!self) return unreadable(stream, ENOMEM, error);
  self->encoding = encoding;
  self->converter = iconv_open("UTF-8", encoding);
  if ((intptr_t)self->converter == -1) {
    free(self);
    return cg_fail(error, CG_UNIMPLEMENTED,
                   "'%s' is %s text, which this system cannot convert; save it as UTF-8", stream->path->data,
                   encoding);
  }
  insert_decoder(stream, self);
  return true;
}

bool cg_input_stream_open(cg_input_stream *stream, cg_string *path, cg_compression compression,
                          cg_error *error) {
  const char *name = cg_string_data(path);
  *stream = (cg_input_stream){0};
  if (strlen(name) != cg_string_size(path))
    return cg_fail(error, CG_INVALID_ARGUMENT, "a path must not contain a NUL byte: '%s\\0...'", name);
  int descriptor = open(name, O_RDONLY | O_CLOEXEC);
  if (descriptor < 0) return cg_fail_errno(error, errno, "read", name);
  *stream =
      (cg_input_stream){.path = cg_string_retain(path), .compression = compression, .descriptor = descriptor};
  if (compression == CG_UNCOMPRESSED || start_unpacking(stream, error)) return true;
  cg_input_stream_close(stream);
  return false;
}

void cg_input_stream_close(cg_input_stream *stream) {
  decoder *self = stream->decoder;
  if (self) {
    if (self->encoding)
      iconv_close(self->converter);
    else
      inflateEnd(&self->inflater);
    cg_input_stream_close(&self->source);
    free(self);
  } else if (stream->path) {
    close(stream->descriptor);
  }
  cg_string_release(stream->path);
  free(stream->buffer);
  *stream = (cg_input_stream){0};
}

bool cg_input_stream_seek(cg_input_stream *stream, int64_t offset, cg_error *error) {
  stream->offset = offset;
  return lseek(stream->descriptor, offset, SEEK_SET) >= 0 || unreadable(stream, errno, error);
}

bool cg_input_stream_skip(cg_input_stream *stream, int64_t size, cg_error *error) {
  while (size > 0) {
    if (!cg_input_stream_peek(stream, 1, error)) return false;
    if (stream->available == 0) break;
    int64_t step = cg_min(size, (int64_t)stream->available);
    cg_input_stream_consume(stream, (size_t)step);
    size -= step;
  }
  return true;
}

bool cg_input_stream_advance_to(cg_input_stream *stream, int64_t offset, cg_error *error) {
  int64_t distance = offset - stream->offset;
  if (!stream->decoder && offset > end_of_buffer(stream) &&
      cg_input_stream_may_hold(stream, (uint64_t)distance)) {
    stream->available = 0;
    return cg_input_stream_seek(stream, offset, error);
  }
  return cg_input_stream_skip(stream, distance, error) &&
         (stream->offset == offset ||
          cg_fail(error, CG_DATA_LOSS, "'%s' ends before byte %lld", stream->path->data, (long long)offset));
}

bool cg_input_stream_fingerprint(const cg_input_stream *stream, uint32_t *fingerprint, cg_error *error) {
  enum { PIECES = 64, PIECE_BYTES = 1 << 16 };
  while (stream->decoder) stream = &stream->decoder->source;
  struct stat status;
  if (fstat(stream->descriptor, &status) != 0 || !S_ISREG(status.st_mode))
    return cg_fail(error, CG_UNIMPLEMENTED, "'%s' is a pipe or a device, which cannot be read again",
                   stream->path->data);
  char *piece = malloc(PIECE_BYTES);
  if (!piece) return cg_fail_memory(error);
  int64_t size = status.st_size, gaps = cg_max(size - (int64_t)PIECES * PIECE_BYTES, 0);
  ssize_t count = 1;
  *fingerprint = cg_crc32c(0, &size, sizeof size);
  for (int64_t k = 0; k < PIECES && count > 0; k++) {
    count = pread(stream->descriptor, piece, PIECE_BYTES, k * PIECE_BYTES + gaps * k / (PIECES - 1));
    if (count > 0) *fingerprint = cg_crc32c(*fingerprint, piece, (size_t)count);
  }
  int failure = count < 0 ? errno : 0;
  free(piece);
  return !failure || unreadable(stream, failure, error);
}

bool cg_input_stream_may_hold(const cg_input_stream *stream, uint64_t size) {
  struct stat status;
  if (size <= stream->available || stream->decoder) return true;
  if (fstat(stream->descriptor, &status) != 0 || !S_ISREG(status.st_mode)) return true;
  return size <= (uint64_t)cg_max(status.st_size - stream->offset, 0);
}

cg_string *cg_input_stream_string(const cg_input_stream *stream, const char *bytes, size_t size,
                                  cg_error *error) {
  cg_string *string = cg_string_new(bytes, size);
  if (!string) return (void)unreadable(stream, ENOMEM, error), NULL;
  cg_string_set_origin(string, stream->path, stream->offset + (bytes - stream->next));
  return string;
}

cg_string *cg_input_stream_read(cg_input_stream *stream, size_t size, cg_error *error) {
  if (!cg_input_stream_peek(stream, size, error)) return NULL;
  cg_string *string = cg_input_stream_string(stream, stream->next,
                                             size < stream->available ? size : stream->available, error);
  if (string) cg_input_stream_consume(stream, string->size);
  return string;
}

bool cg_input_stream_check_unpacked(const cg_input_stream *stream, cg_error *error) {
  cg_compression found = cg_compression_of(stream->next, stream->available);
  if (found == CG_UNCOMPRESSED) return true;
  if (stream->compression != CG_UNCOMPRESSED)
    return cg_fail(error, CG_DATA_LOSS, "'%s' was compressed twice; unpack it once first",
                   stream->path->data);
  return cg_fail(error, CG_DATA_LOSS,
                 "'%s' is compressed, as its header at byte 0 shows; unpack it, or read it with the "
                 "compression_type \"%s\"",
                 stream->path->data, cg_compression_name(found));
}
