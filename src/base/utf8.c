#include "base/utf8.h"

bool cg_is_utf8(const void *text, size_t size) {
  static const uint32_t smallest[] = {1, 0x80, 0x800, 0x10000};
  const uint8_t *bytes = text;
  for (size_t at = 0; at < size;) {
    uint32_t point = bytes[at++];
    if ((point >= 0x80 && point < 0xC0) || point >= 0xF8) return false;
    size_t following = (size_t)(point >= 0xC0) + (point >= 0xE0) + (point >= 0xF0);
    if (following > size - at) return false;
    if (following > 0) point &= 0x3FU >> following;
    for (size_t k = 0; k < following; k++, at++) {
      if ((bytes[at] & 0xC0) != 0x80) return false;
      point = point << 6 | (bytes[at] & 0x3F);
    }
    if (point < smallest[following] || point > 0x10FFFF || (point >= 0xD800 && point < 0xE000)) return false;
  }
  return true;
}
