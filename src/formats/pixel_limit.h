// The largest image that a file may unpack to. A plain one packs so well that its file's size is no bound.
#pragma once

#include "tensor/tensor.h"

enum { CG_MOST_PIXELS = 1 << 29 };

static inline bool cg_check_pixel_count(const cg_string *file, int64_t height, int64_t width,
                                        cg_error *error) {
  return height * width <= CG_MOST_PIXELS ||
         cg_fail(
             error, CG_RESOURCE_EXHAUSTED,
             "the image at %s is too large: a height of %lld and a width of %lld make more than %d pixels",
             CG_PLACE_TEXT(file, 0), (long long)height, (long long)width, CG_MOST_PIXELS);
}
