// Records, byte for byte.
#include "formats/crc32c.h"
#include "formats/record.h"

#include "support.h"

#include <string.h>
#include <unistd.h>

TEST(the_crc_is_castagnolis) {
  FOR_EACH_ISA {
    assert_int_equal(cg_crc32c(0, "123456789", 9), 0xE3069283);
    assert_int_equal(cg_crc_mask(cg_crc32c(cg_crc32c(0, "1", 1), "23456789", 8)), 0xC78AB0E5);
    assert_int_equal(cg_crc_mask(cg_crc32c(0, "", 0)), 0xA282EAD8);
  }
}

TEST(a_record_has_tensorflows_bytes) {
  static const char expected[] = "\x18\0\0\0\0\0\0\0\xa3\x7f\x4b\x22\x09\0\0\0\0\0\0\xf0\x3f\x1a\x0d"
                                 "brain.Event:2\x86\xbf\x57\x7a";
  char path[] = "/tmp/cglua-record-XXXXXX", written[64];
  int descriptor = mkstemp(path);
  assert_true(cg_record_append(path, expected + 12, 24, &error));
  assert_int_equal(read(descriptor, written, sizeof written), 40);
  assert_memory_equal(written, expected, 40);
  close(descriptor);
  unlink(path);
  assert_false(cg_record_append(path, "", 0, &error));
  assert_int_equal(error.code, CG_NOT_FOUND);
  assert_false(cg_record_append("/dev/full", "", 0, &error));
  assert_string_equal(error.message, "cannot write to '/dev/full': No space left on device");
}

int main(void) {
  const struct CMUnitTest tests[] = {cmocka_unit_test(the_crc_is_castagnolis),
                                     cmocka_unit_test(a_record_has_tensorflows_bytes)};
  return cmocka_run_group_tests(tests, NULL, NULL);
}
