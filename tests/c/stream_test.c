// Input streams, and the readers of lines and records on them.
#include "formats/fixed_records.h"
#include "formats/lines.h"
#include "formats/record.h"

#include "support.h"

#include <string.h>
#include <unistd.h>
#include <zlib.h>

#define BYTES(text) text, sizeof(text) - 1

static cg_string *path;

static void write_file(const void *bytes, size_t size) {
  FILE *file = fopen(path->data, "wb");
  assert_int_equal(fwrite(bytes, 1, size, file), size);
  fclose(file);
}

// The file's lines, each followed by '|'; after a failure, its message.
static const char *lines_of(const char *bytes, size_t size, cg_compression compression) {
  static char joined[256];
  size_t used = 0;
  cg_line_reader reader;
  cg_string *line;
  cg_read_status status;
  write_file(bytes, size);
  if (!cg_line_reader_open(&reader, path, compression, &error)) return error.message;
  for (joined[0] = '\0'; (status = cg_line_read(&reader, &line, &error)) == CG_READ_OK;
       cg_string_release(line))
    used += (size_t)snprintf(joined + used, sizeof joined - used, "%s|", line->data);
  cg_line_reader_close(&reader);
  return status == CG_READ_END ? joined : error.message;
}

TEST(lines_are_read_however_they_were_saved) {
  assert_string_equal(lines_of(BYTES(""), CG_UNCOMPRESSED), "");
  assert_string_equal(lines_of(BYTES("\xef\xbb\xbfx\r\ny\r\rz\r\r\n\nw"), CG_UNCOMPRESSED), "x|y||z||w|");
  assert_string_equal(lines_of(BYTES("\xff\xfex\0\r\0\n\0\xe9\0"), CG_UNCOMPRESSED), "x|\xc3\xa9|");
  assert_string_equal(lines_of(BYTES("\0x\0\n\0y\0\n\0\x1a"), CG_UNCOMPRESSED), "x|y|");
  assert_non_null(strstr(lines_of(BYTES("\xff\xfex\0\n\0y"), CG_UNCOMPRESSED), "not that at byte 6"));
}

TEST(compression_is_checked) {
  char packed[64];
  uLongf size = sizeof packed;
  assert_int_equal(compress((Bytef *)packed, &size, (const Bytef *)"one\ntwo\n", 8), Z_OK);
  assert_string_equal(lines_of(packed, size, CG_ZLIB), "one|two|");
  assert_non_null(strstr(lines_of(packed, size, CG_UNCOMPRESSED), "compression_type \"ZLIB\""));
  assert_non_null(strstr(lines_of(packed, size, CG_GZIP), "compression_type \"ZLIB\""));
  assert_non_null(strstr(lines_of(BYTES("one\n"), CG_GZIP), "leave out"));
  for (size_t cut = 1; cut < size; cut++)
    assert_non_null(strstr(lines_of(packed, cut, CG_ZLIB), "truncated"));
  packed[size - 1] ^= 1;
  assert_non_null(strstr(lines_of(packed, size, CG_ZLIB), "corrupt"));
}

TEST(line_ends_may_straddle_the_buffer) {
  enum { LINES = 1200 };
  static char filler[1 << 19];
  memset(filler, 'x', sizeof filler);
  gzFile file = gzopen(path->data, "wb1");
  for (int k = 0; k <= LINES; k++) {
    gzwrite(file, filler, k < LINES ? (unsigned)k % 7 + (unsigned)k / 1000 * 1000 : sizeof filler);
    gzputs(file, "\r\n");
  }
  gzclose(file);
  cg_line_reader reader;
  cg_string *line;
  assert_true(cg_line_reader_open(&reader, path, CG_GZIP, &error));
  for (int k = 0; k <= LINES; k++, cg_string_release(line)) {
    assert_int_equal(cg_line_read(&reader, &line, &error), CG_READ_OK);
    assert_int_equal(line->size, k < LINES ? (size_t)(k % 7 + k / 1000 * 1000) : sizeof filler);
    assert_int_equal(line->offset + (int64_t)line->size + 2, reader.stream.offset);
  }
  assert_int_equal(cg_line_read(&reader, &line, &error), CG_READ_END);
  assert_int_equal(reader.line_number, LINES + 1);
  cg_line_reader_close(&reader);
}

TEST(a_huge_length_is_a_cut_record) {
  for (int shift = 0; shift < 32; shift += 8) {
    cg_record_header head = cg_record_header_for(UINT64_MAX >> shift);
    write_file(&head, sizeof head);
    cg_input_stream stream;
    cg_string *record;
    assert_true(cg_input_stream_open(&stream, path, CG_UNCOMPRESSED, &error));
    assert_int_equal(cg_record_read(&stream, &record, &error), CG_READ_CUT);
    cg_input_stream_close(&stream);
  }
}

TEST(fixed_records_leave_nothing_over) {
  write_file(BYTES("Haabb!"));
  for (int footer = 0; footer <= 1; footer++) {
    cg_fixed_layout layout = {1, 2, footer};
    cg_input_stream stream;
    cg_string *record;
    assert_true(cg_input_stream_open(&stream, path, CG_UNCOMPRESSED, &error));
    for (int k = 0; k < 2; k++, cg_string_release(record)) {
      assert_int_equal(cg_fixed_record_read(&stream, &layout, &record, &error), CG_READ_OK);
      assert_string_equal(record->data, k == 0 ? "aa" : "bb");
    }
    assert_int_equal(cg_fixed_record_read(&stream, &layout, &record, &error),
                     footer ? CG_READ_END : CG_READ_CUT);
    cg_input_stream_close(&stream);
  }
}

int main(void) {
  path = cg_string_new(BYTES("/tmp/cglua-stream-XXXXXX"));
  close(mkstemp(path->data));
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(lines_are_read_however_they_were_saved), cmocka_unit_test(compression_is_checked),
      cmocka_unit_test(line_ends_may_straddle_the_buffer), cmocka_unit_test(a_huge_length_is_a_cut_record),
      cmocka_unit_test(fixed_records_leave_nothing_over)};
  int failures = cmocka_run_group_tests(tests, NULL, NULL);
  unlink(path->data);
  cg_string_release(path);
  return failures;
}
