#include "formats/compression.h"

#include <string.h>

static const char *const names[] = {"", "GZIP", "ZLIB"};

bool cg_compression_named(const char *name, cg_compression *compression, cg_error *error) {
  for (int k = 0; k < CG_COUNT(names); k++) {
    *compression = (cg_compression)k;
    if (strcmp(name, names[k]) == 0) return true;
  }
  return cg_fail(error, CG_INVALID_ARGUMENT,
                 "compression_type must be \"\", \"GZIP\" or \"ZLIB\", not \"%s\"", name);
}

const char *cg_compression_name(cg_compression compression) { return names[compression]; }

cg_compression cg_compression_of(const char *bytes, size_t size) {
  if (size >= 3 && memcmp(bytes, "\x1f\x8b\x08", 3) == 0) return CG_GZIP;
  if (size < 2) return CG_UNCOMPRESSED;
  unsigned method = (uint8_t)bytes[0], flags = (uint8_t)bytes[1];
  bool is_deflate = (method & 0x8F) == 8, needs_dictionary = flags & 0x20;
  return is_deflate && !needs_dictionary && (method << 8 | flags) % 31 == 0 ? CG_ZLIB : CG_UNCOMPRESSED;
}
