#include "formats/lines.h"

#include <string.h>

#define BYTES(text) text, sizeof(text) - 1

static bool starts_with(const cg_input_stream *stream, const char *bytes, size_t size) {
  return stream->available >= size && memcmp(stream->next, bytes, size) == 0;
}

static bool check_is_text(const cg_input_stream *stream, cg_error *error) {
  if (starts_with(stream, BYTES("PK\3\4")) || starts_with(stream, BYTES("\xd0\xcf\x11\xe0")))
    return cg_fail(
        error, CG_DATA_LOSS,
        "'%s' is not text: it is a zip archive or an office document. Unpack it, or save it as text",
        stream->path->data);
  // Text can start as zlib data does, but not as that of the usual levels.
  bool is_packed = starts_with(stream, BYTES("\x1f\x8b")) || starts_with(stream, BYTES("x\x01")) ||
                   starts_with(stream, BYTES("x\x9c")) || starts_with(stream, BYTES("x\xda"));
  return !is_packed || cg_input_stream_check_unpacked(stream, error);
}

static bool start_text(cg_input_stream *stream, cg_error *error) {
  static const struct {
    const char *bytes;
    size_t size;
    const char *encoding;
  } marks[] = {{BYTES("\xef\xbb\xbf"), NULL},
               {BYTES("\xff\xfe\0\0"), "UTF-32LE"},
               {BYTES("\0\0\xfe\xff"), "UTF-32BE"},
               {BYTES("\xff\xfe"), "UTF-16LE"},
               {BYTES("\xfe\xff"), "UTF-16BE"}};
  if (!cg_input_stream_peek(stream, 4, error)) return false;
  for (int k = 0; k < CG_COUNT(marks); k++) {
    if (!starts_with(stream, marks[k].bytes, marks[k].size)) continue;
    cg_input_stream_consume(stream, marks[k].size);
    return !marks[k].encoding || cg_input_stream_convert(stream, marks[k].encoding, error);
  }
  if (stream->available < 4) return true;
  const char *first = stream->next; // without a mark, UTF-16 shows by the zero in each ASCII character
  if (first[0] && !first[1] && first[2] && !first[3])
    return cg_input_stream_convert(stream, "UTF-16LE", error);
  if (!first[0] && first[1] && !first[2] && first[3])
    return cg_input_stream_convert(stream, "UTF-16BE", error);
  return check_is_text(stream, error);
}

bool cg_line_reader_open(cg_line_reader *reader, cg_string *path, cg_compression compression,
                         cg_error *error) {
  reader->line_number = 0;
  if (!cg_input_stream_open(&reader->stream, path, compression, error)) return false;
  if (start_text(&reader->stream, error)) return true;
  cg_line_reader_close(reader);
  return false;
}

// The position of the first CR or LF at or after `from`, or `size`. It searches in short stretches, so that a
// file with only one of the two is not scanned to the end of the buffer for each line.
static size_t find_line_end(const char *text, size_t from, size_t size) {
  enum { STRETCH = 512 };
  for (; from < size; from += STRETCH) {
    size_t count = size - from < STRETCH ? size - from : STRETCH;
    const char *feed = memchr(text + from, '\n', count);
    const char *carriage = memchr(text + from, '\r', feed ? (size_t)(feed - text) - from : count);
    if (carriage || feed) return (size_t)((carriage ? carriage : feed) - text);
  }
  return size;
}

// CR CR LF is what a program leaves that writes CRLF to a text file on Windows.
static size_t size_of_line_end(const char *end, size_t left) {
  if (left >= 3 && memcmp(end, "\r\r\n", 3) == 0) return 3;
  if (left >= 2 && memcmp(end, "\r\n", 2) == 0) return 2;
  return left > 0;
}

static cg_read_status too_long(const cg_line_reader *reader, cg_error *error) {
  cg_error_set(error, CG_RESOURCE_EXHAUSTED, "line %lld of '%s' has 1 GB or more; is the file text?",
               (long long)reader->line_number + 1, reader->stream.path->data);
  return CG_READ_FAILED;
}

cg_read_status cg_line_read(cg_line_reader *reader, cg_string **line, cg_error *error) {
  enum { DOS_END_MARK = 26, TOO_MANY_BYTES = 1000 * 1000 * 1000 };
  cg_input_stream *stream = &reader->stream;
  size_t size = 0;
  do {
    if (!cg_input_stream_peek(stream, size + 1, error)) return CG_READ_FAILED;
    if (stream->available == size) break;
    size = find_line_end(stream->next, size, stream->available);
    if (size >= TOO_MANY_BYTES) return too_long(reader, error);
  } while (size == stream->available);
  bool is_last = size == stream->available;
  if (!is_last && stream->next[size] == '\r' && !cg_input_stream_peek(stream, size + 3, error))
    return CG_READ_FAILED;
  if (is_last && size > 0 && stream->next[size - 1] == DOS_END_MARK) size--;
  if (is_last && size == 0) return CG_READ_END;

  size_t end_size = size_of_line_end(stream->next + size, stream->available - size);
  if (line && !(*line = cg_input_stream_string(stream, stream->next, size, error))) return CG_READ_FAILED;
  cg_input_stream_consume(stream, size + end_size);
  reader->line_number++;
  return CG_READ_OK;
}
