// JPEG images, through TurboJPEG, which is loaded on first use.
#pragma once

#include "tensor/tensor.h"

typedef struct {
  int ratio; // 1, 2, 4 or 8: the image comes out this many times smaller
  bool accurate_dct, fancy_upscaling;
  bool recovers; // cut or damaged pixel data is no error, and leaves grey areas
} cg_jpeg_reading;

// As cg_image_decode, for uint8 only.
bool cg_jpeg_decode(const cg_string *file, int channels, const cg_jpeg_reading *reading, cg_tensor *image,
                    cg_error *error);

typedef struct {
  int quality; // 0 to 100
  bool progressive, chroma_downsampling;
  bool density_in_cm; // pixels per centimetre, rather than per inch
  uint16_t x_density, y_density;
  const cg_string *xmp; // of at most CG_MAX_XMP_BYTES
} cg_jpeg_writing;

enum { CG_MAX_JPEG_SIDE = 65500, CG_MAX_XMP_BYTES = 65504 };

// Encodes uint8 pixels [height, width, 1 or 3]. The caller owns the result; NULL is a failure.
cg_string *cg_jpeg_encode(const cg_tensor *image, const cg_jpeg_writing *writing, cg_error *error);
