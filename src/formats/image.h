// Decoding images. The format is told from the bytes, whatever the file is called.
#pragma once

#include "formats/jpeg.h"

// Gives `image`, which has its type (uint8 or float32) and no data, the pixels [height, width, channels].
// `channels` is from 1 to 4, or 0 for those of the file. Floats are from 0 to 1. After a failure the image
// may have data all the same.
bool cg_image_decode(const cg_string *file, int channels, const cg_jpeg_reading *reading, cg_tensor *image,
                     cg_error *error);
