#include "formats/png.h"

#include <spng.h>

// zlib clears its window and tables for each image, which for a small one costs more than compressing it.
static int fit_compressor(spng_ctx *context, size_t bytes) {
  int window_bits = 9;
  while (window_bits < 15 && (size_t)1 << window_bits < bytes) window_bits++;
  return spng_set_option(context, SPNG_IMG_WINDOW_BITS, window_bits) ||
         spng_set_option(context, SPNG_IMG_MEM_LEVEL, window_bits - 7) ||
         spng_set_option(context, SPNG_IMG_COMPRESSION_LEVEL, 3) ||
         spng_set_option(context, SPNG_FILTER_CHOICE,
                         window_bits < 13 ? SPNG_DISABLE_FILTERING : SPNG_FILTER_CHOICE_ALL);
}

void *cg_png_encode(const uint8_t *pixels, uint32_t height, uint32_t width, int channels, size_t *size) {
  spng_ctx *context = spng_ctx_new(SPNG_CTX_ENCODER);
  if (!context) return NULL;
  struct spng_ihdr header = {.width = width, .height = height, .bit_depth = 8};
  header.color_type = channels == 1   ? SPNG_COLOR_TYPE_GRAYSCALE
                      : channels == 3 ? SPNG_COLOR_TYPE_TRUECOLOR
                                      : SPNG_COLOR_TYPE_TRUECOLOR_ALPHA;
  size_t bytes = (size_t)height * width * (size_t)channels;
  int failure = spng_set_option(context, SPNG_ENCODE_TO_BUFFER, 1) || spng_set_ihdr(context, &header) ||
                fit_compressor(context, bytes) ||
                spng_encode_image(context, pixels, bytes, SPNG_FMT_PNG, SPNG_ENCODE_FINALIZE);
  void *png = failure ? NULL : spng_get_png_buffer(context, size, &failure);
  spng_ctx_free(context);
  return png;
}
