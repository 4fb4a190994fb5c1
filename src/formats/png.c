#include "formats/png.h"

#include "formats/compression.h"
#include "formats/pixel_limit.h"

#include <spng.h>
#include <string.h>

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

void *cg_png_encode(const uint8_t *pixels, uint32_t height, uint32_t width, int channels, int level,
                    size_t *size) {
  spng_ctx *context = spng_ctx_new(SPNG_CTX_ENCODER);
  if (!context) return NULL;
  struct spng_ihdr header = {.width = width, .height = height, .bit_depth = 8};
  header.color_type = channels == 1   ? SPNG_COLOR_TYPE_GRAYSCALE
                      : channels == 2 ? SPNG_COLOR_TYPE_GRAYSCALE_ALPHA
                      : channels == 3 ? SPNG_COLOR_TYPE_TRUECOLOR
                                      : SPNG_COLOR_TYPE_TRUECOLOR_ALPHA;
  size_t bytes = (size_t)height * width * (size_t)channels;
  int failure = spng_set_option(context, SPNG_ENCODE_TO_BUFFER, 1) || spng_set_ihdr(context, &header) ||
                (level == CG_PNG_QUICKLY ? fit_compressor(context, bytes)
                                         : spng_set_option(context, SPNG_IMG_COMPRESSION_LEVEL, level)) ||
                spng_encode_image(context, pixels, bytes, SPNG_FMT_PNG, SPNG_ENCODE_FINALIZE);
  void *png = failure ? NULL : spng_get_png_buffer(context, size, &failure);
  spng_ctx_free(context);
  return png;
}

enum { SIGNATURE_SIZE = 8, CHUNK_FRAME = 12, MOST_CHUNK_BYTES = 1 << 26 };

typedef struct {
  const cg_string *file;
  size_t position; // of the next byte that libspng will read
  spng_ctx *context;
  cg_error *error;
  bool ran_out; // libspng overlooks that after the last pixel
} png_reader;

static int read_bytes(spng_ctx *context, void *user, void *to, size_t size) {
  (void)context;
  png_reader *reader = user;
  reader->ran_out |= size > reader->file->size - reader->position;
  if (reader->ran_out) return SPNG_IO_EOF;
  memcpy(to, reader->file->data + reader->position, size);
  reader->position += size;
  return 0;
}

// The offset of the chunk that holds the last byte read.
static size_t current_chunk(const png_reader *reader) {
  size_t at = SIGNATURE_SIZE;
  while (at + CHUNK_FRAME <= reader->position) {
    const uint8_t *length = (const uint8_t *)reader->file->data + at;
    size_t end = at + CHUNK_FRAME + ((size_t)length[0] << 24 | length[1] << 16 | length[2] << 8 | length[3]);
    if (end >= reader->position) break;
    at = end;
  }
  return at;
}

static bool check(const png_reader *reader, int status) {
  if (status == 0 && !reader->ran_out) return true;
  if (status == SPNG_EMEM) return cg_fail_memory(reader->error);
  const cg_string *file = reader->file;
  size_t chunk = status == SPNG_ESIGNATURE ? 0 : current_chunk(reader);
  if (reader->ran_out)
    return cg_fail(reader->error, CG_INVALID_ARGUMENT, "the PNG image is cut short at %s",
                   CG_PLACE_TEXT(file, file->size));
  return cg_fail(reader->error, CG_INVALID_ARGUMENT, "the PNG image is damaged in the %s at %s: %s",
                 chunk > 0 ? "chunk" : "signature", CG_PLACE_TEXT(file, chunk), spng_strerror(status));
}

static int stored_channels(const struct spng_ihdr *header) {
  switch (header->color_type) {
  case SPNG_COLOR_TYPE_GRAYSCALE_ALPHA: return 2;
  case SPNG_COLOR_TYPE_TRUECOLOR: return 3;
  case SPNG_COLOR_TYPE_TRUECOLOR_ALPHA: return 4;
  default: return 1;
  }
}

static bool check_size(const png_reader *reader, const struct spng_ihdr *header) {
  double bytes = (double)header->height * header->width * stored_channels(header) * header->bit_depth / 8;
  if (bytes <= (double)reader->file->size * CG_BEST_DEFLATE_RATIO)
    return cg_check_pixel_count(reader->file, header->height, header->width, reader->error);
  return cg_fail(
      reader->error, CG_INVALID_ARGUMENT,
      "the PNG image is damaged or cut short: its header at %s gives a height of %u and a width of %u, "
      "which its %zu bytes cannot hold",
      CG_PLACE_TEXT(reader->file, SIGNATURE_SIZE), header->height, header->width, reader->file->size);
}

static bool read_pixels(const png_reader *reader, int format, cg_tensor *pixels) {
  return check(reader, spng_decode_image(reader->context, pixels->data, cg_tensor_bytes(pixels), format,
                                         SPNG_DECODE_TRNS)) &&
         check(reader, spng_decode_chunks(reader->context));
}

// Keeps the wanted channels of RGBA pixels, whose samples have 8 bits (uint8) or 16 (unsigned, in int16).
static void select_channels(const cg_tensor *rgba, cg_tensor *image) {
  enum { RED = 9797, GREEN = 19234, BLUE = 3737, SHIFT = 15 };
  bool wide = rgba->dtype == CG_INT16;
  int64_t channels = image->shape.dims[2], count = cg_tensor_count(rgba) / 4;
  for (int64_t pixel = 0; pixel < count; pixel++) {
    uint32_t samples[4];
    for (int k = 0; k < 4; k++)
      samples[k] =
          wide ? ((const uint16_t *)rgba->data)[4 * pixel + k] : ((const uint8_t *)rgba->data)[4 * pixel + k];
    if (channels <= 2) {
      samples[0] =
          (RED * samples[0] + GREEN * samples[1] + BLUE * samples[2] + (wide ? 1 << (SHIFT - 1) : 0)) >>
          SHIFT;
      samples[1] = samples[3];
    }
    for (int64_t k = 0, at = pixel * channels; k < channels; k++, at++) {
      if (image->dtype == CG_UINT8)
        ((uint8_t *)image->data)[at] = (uint8_t)(samples[k] >> (wide ? 8 : 0));
      else
        ((float *)image->data)[at] = (float)(samples[k] * (wide ? 1 : 257)) * (1.0F / UINT16_MAX);
    }
  }
}

static bool read_image(png_reader *reader, int channels, cg_tensor *image) {
  spng_ctx *context = reader->context;
  struct spng_ihdr header;
  if (!check(reader, spng_set_png_stream(context, read_bytes, reader)) ||
      !check(reader, spng_set_chunk_limits(context, MOST_CHUNK_BYTES, MOST_CHUNK_BYTES)) ||
      !check(reader, spng_get_ihdr(context, &header)) || !check_size(reader, &header))
    return false;
  int transparency = spng_get_trns(context, &(struct spng_trns){0});
  if (transparency != SPNG_ECHUNKAVAIL && !check(reader, transparency)) return false;
  if (channels == 0)
    channels = header.color_type != SPNG_COLOR_TYPE_INDEXED ? stored_channels(&header)
               : transparency == 0                          ? 4
                                                            : 3;
  image->shape = (cg_shape){3, {header.height, header.width, channels}};
  if (!cg_tensor_allocate(image, reader->error)) return false;

  bool wide = header.bit_depth == 16, is_grey = header.color_type == SPNG_COLOR_TYPE_GRAYSCALE && !wide;
  if (image->dtype == CG_UINT8 && (channels > 2 || (channels == 1 && is_grey)))
    return read_pixels(reader,
                       channels == 1   ? SPNG_FMT_G8
                       : channels == 3 ? SPNG_FMT_RGB8
                                       : SPNG_FMT_RGBA8,
                       image);
  cg_tensor rgba;
  bool succeeded = cg_tensor_new(&rgba, wide ? CG_INT16 : CG_UINT8,
                                 (cg_shape){3, {header.height, header.width, 4}}, reader->error) &&
                   read_pixels(reader, wide ? SPNG_FMT_RGBA16 : SPNG_FMT_RGBA8, &rgba);
  if (succeeded) select_channels(&rgba, image);
  cg_tensor_release(&rgba);
  return succeeded;
}

bool cg_png_decode(const cg_string *file, int channels, cg_tensor *image, cg_error *error) {
  png_reader reader = {file, 0, spng_ctx_new(0), error};
  bool succeeded = reader.context ? read_image(&reader, channels, image) : cg_fail_memory(error);
  spng_ctx_free(reader.context);
  return succeeded;
}
