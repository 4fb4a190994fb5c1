// A file read from start to end through a buffer, unpacked on the way if it is compressed. Its memory grows
// only with the most that is peeked at once. Pipes work too.
#pragma once

#include "formats/compression.h"
#include "tensor/string.h"

// A zeroed stream is a closed one, and a stream may be moved. Callers only read the fields.
typedef struct cg_input_stream {
  cg_string *path; // NULL while closed
  cg_compression compression;
  const char *next; // the buffered bytes that have not been consumed; valid until the next peek or read
  size_t available;
  int64_t offset; // of `next`, counted in unpacked bytes

  char *buffer;
  size_t capacity;
  int descriptor;
  struct cg_stream_decoder *decoder; // NULL if the bytes come straight from `descriptor`
} cg_input_stream;

// What a reader of lines or records found. The last two fill in the error.
typedef enum {
  CG_READ_OK,
  CG_READ_END,
  CG_READ_CUT, // the file ends inside a record, as while it is being written
  CG_READ_FAILED,
} cg_read_status;

// Takes a reference to `path`. Fails if the file is not compressed as stated, and then leaves the stream
// closed.
bool cg_input_stream_open(cg_input_stream *stream, cg_string *path, cg_compression compression,
                          cg_error *error);
void cg_input_stream_close(cg_input_stream *stream);

static inline bool cg_input_stream_is_open(const cg_input_stream *stream) { return stream->path != NULL; }

// Starts a newly opened, uncompressed file at another offset.
bool cg_input_stream_seek(cg_input_stream *stream, int64_t offset, cg_error *error);

// From here on, converts from iconv's `encoding` to UTF-8. Offsets then count the converted bytes.
bool cg_input_stream_convert(cg_input_stream *stream, const char *encoding, cg_error *error);

// The slow path of cg_input_stream_peek.
bool cg_input_stream_fill(cg_input_stream *stream, size_t wanted, cg_error *error);

// Makes `wanted` bytes available, or all that are left if those are fewer. Memory is taken only as bytes
// arrive, so `wanted` may be anything. Damage in compressed data is reported only once the bytes before it do
// not suffice.
static inline bool cg_input_stream_peek(cg_input_stream *stream, size_t wanted, cg_error *error) {
  return stream->available >= wanted || cg_input_stream_fill(stream, wanted, error);
}

// Moves past bytes that are available.
static inline void cg_input_stream_consume(cg_input_stream *stream, size_t size) {
  stream->next += size;
  stream->available -= size;
  stream->offset += (int64_t)size;
}

// Moves past `size` bytes, or to the end.
bool cg_input_stream_skip(cg_input_stream *stream, int64_t size, cg_error *error);

// Moves on to an offset, which the file must reach. Packed or converted bytes are made again on the way.
bool cg_input_stream_advance_to(cg_input_stream *stream, int64_t offset, cg_error *error);

// A checksum of the file's size and bytes; above 4 MB, of 64 pieces spread from its start to its end.
// Checkpoints hold it. CG_UNIMPLEMENTED for what cannot be read again, such as a pipe.
bool cg_input_stream_fingerprint(const cg_input_stream *stream, uint32_t *fingerprint, cg_error *error);

// False if the file is known to end before `size` more bytes. The size of a pipe or of packed data is not
// known.
bool cg_input_stream_may_hold(const cg_input_stream *stream, uint64_t size);

// A copy of some of the available bytes, with their origin, as a string that the caller owns. NULL on
// failure.
cg_string *cg_input_stream_string(const cg_input_stream *stream, const char *bytes, size_t size,
                                  cg_error *error);

// Reads `size` bytes, or all that are left if those are fewer, as a string that the caller owns. NULL on
// failure.
cg_string *cg_input_stream_read(cg_input_stream *stream, size_t size, cg_error *error);

// For a reader that cannot use the first bytes: fails with advice if they look compressed.
bool cg_input_stream_check_unpacked(const cg_input_stream *stream, cg_error *error);
