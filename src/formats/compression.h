// The ways in which TensorFlow compresses a whole file of records or lines.
#pragma once

#include "base/error.h"

typedef enum { CG_UNCOMPRESSED, CG_GZIP, CG_ZLIB } cg_compression;

// Deflate spends at least two bits on a run of 258 bytes, which bounds what packed data can hold.
enum { CG_BEST_DEFLATE_RATIO = 1032 };

// From a `compression_type`: "", "GZIP" or "ZLIB".
bool cg_compression_named(const char *name, cg_compression *compression, cg_error *error);
const char *cg_compression_name(cg_compression compression);

// What the first bytes of a file suggest.
cg_compression cg_compression_of(const char *bytes, size_t size);

// The `windowBits` that make zlib read or write this container, given those of a bare zlib stream.
static inline int cg_zlib_window_bits(cg_compression compression, int bits) {
  return compression == CG_GZIP ? bits + 16 : bits;
}
