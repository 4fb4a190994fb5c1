// The Castagnoli CRC of TensorFlow's records and checkpoints. zlib's crc32 is a different one.
#pragma once

#include "base/common.h"

// Continues `crc`, which is 0 at the start.
uint32_t cg_crc32c(uint32_t crc, const void *data, size_t size);

// The form in which files store a CRC.
static inline uint32_t cg_crc_mask(uint32_t crc) { return (crc >> 15 | crc << 17) + 0xA282EAD8U; }
