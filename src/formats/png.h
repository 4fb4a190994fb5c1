// PNG images, through libspng.
#pragma once

#include "base/common.h"

// Encodes 8-bit pixels [height, width, channels], with 1 (grey), 3 (RGB) or 4 (RGBA) channels. Returns memory
// for the caller to free, or NULL when there is too little. Safe to call from a task.
void *cg_png_encode(const uint8_t *pixels, uint32_t height, uint32_t width, int channels, size_t *size);
