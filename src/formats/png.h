// PNG images, through libspng.
#pragma once

#include "tensor/tensor.h"

enum { CG_PNG_QUICKLY = -2, CG_PNG_USUAL_LEVEL = -1 };

// Encodes 8-bit pixels [height, width, channels], with 1 (grey), 2 (grey and alpha), 3 (RGB) or 4 (RGBA)
// channels, at one of the levels above or of zlib's. Returns memory for the caller to free, or NULL when
// there is too little. Safe to call from a task.
void *cg_png_encode(const uint8_t *pixels, uint32_t height, uint32_t width, int channels, int level,
                    size_t *size);

// As cg_image_decode. Channels are converted as libpng does for a file that states no gamma.
bool cg_png_decode(const cg_string *file, int channels, cg_tensor *image, cg_error *error);
