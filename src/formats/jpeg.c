#include "formats/jpeg.h"

#include "base/interrupt.h"
#include "base/library.h"
#include "formats/pixel_limit.h"

#include <stdio.h>
#include <string.h>
#include <turbojpeg.h>

#define TURBO_FUNCTIONS(X) \
  X(tjInitCompress)        \
  X(tjInitDecompress) X(tjCompress2) X(tjDecompress2) X(tjGetErrorStr2) X(tjDestroy) X(tjFree)

static struct {
#define DECLARE(name) __typeof__(name) *name;
  TURBO_FUNCTIONS(DECLARE)
  bool loaded;
} turbo;

static bool load_turbo(cg_error *error) {
#define SYMBOL(name) {#name, &turbo.name},
  static const cg_symbol symbols[] = {TURBO_FUNCTIONS(SYMBOL){0}};
  const char *need = "JPEG images need TurboJPEG (Debian's libturbojpeg0)";
  turbo.loaded = turbo.loaded || cg_load_library("libturbojpeg.so.0", need, symbols, error);
  return turbo.loaded;
}

// What the markers of a file say. TurboJPEG's own reader of headers gives no offsets, refuses unusual
// subsampling that it can decode, and does not tell the two kinds of CMYK apart.
typedef struct {
  size_t frame; // the offset of the frame's header; 0 if there is none
  int height, width, components;
  bool is_adobe, has_end;
} jpeg_layout;

enum { END_OF_IMAGE = 0xD9, APP1 = 0xE1, APP14 = 0xEE };

static int big_endian(const uint8_t *bytes) { return bytes[0] << 8 | bytes[1]; }
static bool starts_frame(int marker) { return marker >> 4 == 0xC && (marker % 4 != 0 || marker == 0xC0); }
static bool has_length(int marker) {
  return marker > 1 && marker != 0xFF && (marker < 0xD0 || marker > 0xD9);
}

static jpeg_layout read_layout(const cg_string *file) {
  const uint8_t *start = (const uint8_t *)file->data, *end = start + file->size, *at = start;
  jpeg_layout layout = {0};
  while (!layout.has_end && (at = memchr(at, 0xFF, (size_t)(end - at))) && end - at >= 2) {
    int marker = at[1];
    layout.has_end = marker == END_OF_IMAGE;
    if (!has_length(marker)) {
      at++;
      continue;
    }
    if (end - at < 4 || end - at < 2 + big_endian(at + 2)) break;
    int length = big_endian(at + 2);
    if (starts_frame(marker) && length >= 8 && !layout.frame)
      layout =
          (jpeg_layout){(size_t)(at - start), big_endian(at + 5), big_endian(at + 7), at[9], layout.is_adobe};
    layout.is_adobe |= marker == APP14 && length >= 14 && memcmp(at + 4, "Adobe", 5) == 0;
    at += 2 + length;
  }
  return layout;
}

enum { COMPLAINT_SIZE = 256 };

typedef struct {
  const cg_string *file;
  const cg_jpeg_reading *reading;
  cg_tensor *pixels; // grey, RGB or CMYK
} jpeg_job;

// Decodes the first `size` bytes. `complaint` receives the library's error, or else its first warning, or "".
static void decompress(const jpeg_job *job, size_t size, char complaint[COMPLAINT_SIZE]) {
  const int64_t *dims = job->pixels->shape.dims;
  int format = dims[2] == 1 ? TJPF_GRAY : dims[2] == 3 ? TJPF_RGB : TJPF_CMYK;
  int flags = TJFLAG_LIMITSCANS | (job->reading->accurate_dct ? TJFLAG_ACCURATEDCT : TJFLAG_FASTDCT) |
              (job->reading->fancy_upscaling ? 0 : TJFLAG_FASTUPSAMPLE);
  tjhandle handle = turbo.tjInitDecompress();
  bool failed =
      !handle || turbo.tjDecompress2(handle, (const uint8_t *)job->file->data, size, job->pixels->data,
                                     (int)dims[1], 0, (int)dims[0], format, flags) != 0;
  snprintf(complaint, COMPLAINT_SIZE, "%s", failed ? turbo.tjGetErrorStr2(handle) : "");
  if (handle) turbo.tjDestroy(handle);
}

// TurboJPEG tells warnings from errors only if there is no error after a warning, so this goes by the text.
static bool is_tolerable(const char *complaint, bool recovers) {
  static const char *const quirks[] = {"extraneous bytes before marker", "unknown JFIF revision",
                                       "Unknown Adobe color transform", "Invalid SOS parameters"};
  static const char *const damage[] = {"Corrupt JPEG data", "Premature end", "Inconsistent progression"};
  bool tolerable = !complaint[0];
  for (int k = 0; k < CG_COUNT(quirks); k++) tolerable |= strstr(complaint, quirks[k]) != NULL;
  for (int k = 0; recovers && k < CG_COUNT(damage); k++) tolerable |= strstr(complaint, damage[k]) != NULL;
  return tolerable;
}

// The library does not say how far it came. The shortest start of the file that draws the same complaint ends
// where it noticed the damage.
static bool report_damage(const jpeg_job *job, const char *complaint, cg_error *error) {
  size_t sound = 2, damaged = job->file->size;
  while (sound + 1 < damaged) {
    if (!cg_check_interrupt(error)) return false;
    size_t middle = sound + (damaged - sound) / 2;
    char other[COMPLAINT_SIZE];
    decompress(job, middle, other);
    *(strcmp(other, complaint) == 0 ? &damaged : &sound) = middle;
  }
  return cg_fail(error, CG_INVALID_ARGUMENT, "the JPEG image cannot be decoded beyond %s: %s%s",
                 CG_PLACE_TEXT(job->file, sound), complaint,
                 is_tolerable(complaint, true) ? ". decode_jpeg with try_recover_truncated gives what is left"
                                               : "");
}

// Huffman coding takes at least a bit for each block of 64 pixels, and twice that many pixels may share one.
// Small images are spared the test, since arithmetic coding has no such limit.
static bool check_layout(const cg_string *file, const jpeg_layout *layout, bool recovers, cg_error *error) {
  enum { MOST_PIXELS_IN_A_BYTE = 1024, SMALL_IMAGE = 1 << 22 };
  if (!layout->has_end && !(recovers && layout->frame))
    return cg_fail(error, CG_INVALID_ARGUMENT, "the JPEG image is cut short at %s",
                   CG_PLACE_TEXT(file, file->size));
  if (!layout->frame)
    return cg_fail(error, CG_INVALID_ARGUMENT, "the JPEG image at %s is damaged: it has no frame header",
                   CG_PLACE_TEXT(file, 0));
  int64_t pixels = (int64_t)layout->height * layout->width;
  if (pixels > 0 && pixels <= cg_max(SMALL_IMAGE, (int64_t)file->size * MOST_PIXELS_IN_A_BYTE))
    return cg_check_pixel_count(file, layout->height, layout->width, error);
  return cg_fail(
      error, CG_INVALID_ARGUMENT,
      "the JPEG image is damaged: its header at %s gives a height of %d and a width of %d, which its %zu "
      "bytes cannot hold",
      CG_PLACE_TEXT(file, layout->frame), layout->height, layout->width, file->size);
}

// Adobe's programs store the inks inverted.
static void convert_cmyk(const cg_tensor *cmyk, bool is_adobe, cg_tensor *image) {
  const uint8_t *from = cmyk->data;
  uint8_t *to = image->data, flip = is_adobe ? 0 : UINT8_MAX;
  for (int64_t left = cg_tensor_count(cmyk) / 4; left > 0; left--, from += 4) {
    int rgb[3];
    for (int k = 0; k < 3; k++) rgb[k] = (from[k] ^ flip) * (from[3] ^ flip) / UINT8_MAX;
    if (image->shape.dims[2] == 1)
      *to++ = (uint8_t)((299 * rgb[0] + 587 * rgb[1] + 114 * rgb[2] + 500) / 1000);
    else
      for (int k = 0; k < 3; k++) *to++ = (uint8_t)rgb[k];
  }
}

static bool read_pixels(const jpeg_job *job, cg_error *error) {
  char complaint[COMPLAINT_SIZE];
  decompress(job, job->file->size, complaint);
  return is_tolerable(complaint, job->reading->recovers) || report_damage(job, complaint, error);
}

bool cg_jpeg_decode(const cg_string *file, int channels, const cg_jpeg_reading *reading, cg_tensor *image,
                    cg_error *error) {
  if (channels == 2 || channels == 4)
    return cg_fail(error, CG_INVALID_ARGUMENT,
                   "the image at %s is a JPEG, which gives 1 or 3 channels, not %d", CG_PLACE_TEXT(file, 0),
                   channels);
  jpeg_layout layout = read_layout(file);
  if (!check_layout(file, &layout, reading->recovers, error) || !load_turbo(error)) return false;
  if (channels == 0) channels = layout.components == 1 ? 1 : 3;
  int64_t height = cg_ceil_div(layout.height, reading->ratio),
          width = cg_ceil_div(layout.width, reading->ratio);
  if (!cg_tensor_new(image, CG_UINT8, (cg_shape){3, {height, width, channels}}, error)) return false;
  if (layout.components != 4) return read_pixels(&(jpeg_job){file, reading, image}, error);
  cg_tensor cmyk;
  bool succeeded = cg_tensor_new(&cmyk, CG_UINT8, (cg_shape){3, {height, width, 4}}, error) &&
                   read_pixels(&(jpeg_job){file, reading, &cmyk}, error);
  if (succeeded) convert_cmyk(&cmyk, layout.is_adobe, image);
  cg_tensor_release(&cmyk);
  return succeeded;
}

static char *put_big_endian(char *to, size_t value) {
  to[0] = (char)(value >> 8);
  to[1] = (char)value;
  return to + 2;
}

// TurboJPEG starts a file with a JFIF header of fixed size, but can neither set its density nor add a
// segment.
static cg_string *add_metadata(const uint8_t *jpeg, size_t size, const cg_jpeg_writing *writing) {
  enum { DENSITY_AT = 13, HEADER_SIZE = 20 };
  static const char XMP_NAME[] = "http://ns.adobe.com/xap/1.0/";
  size_t xmp_size = cg_string_size(writing->xmp), segment = xmp_size > 0 ? 4 + sizeof XMP_NAME + xmp_size : 0;
  cg_string *file = cg_string_new(NULL, size + segment);
  if (!file) return NULL;
  memcpy(file->data, jpeg, HEADER_SIZE);
  file->data[DENSITY_AT] = writing->density_in_cm ? 2 : 1;
  put_big_endian(put_big_endian(file->data + DENSITY_AT + 1, writing->x_density), writing->y_density);
  if (segment > 0) {
    char *to = put_big_endian(put_big_endian(file->data + HEADER_SIZE, 0xFF00 | APP1), segment - 2);
    memcpy(mempcpy(to, XMP_NAME, sizeof XMP_NAME), writing->xmp->data, xmp_size);
  }
  memcpy(file->data + HEADER_SIZE + segment, jpeg + HEADER_SIZE, size - HEADER_SIZE);
  return file;
}

cg_string *cg_jpeg_encode(const cg_tensor *image, const cg_jpeg_writing *writing, cg_error *error) {
  if (!load_turbo(error)) return NULL;
  const int64_t *dims = image->shape.dims;
  int sampling = dims[2] == 1 ? TJSAMP_GRAY : writing->chroma_downsampling ? TJSAMP_420 : TJSAMP_444;
  int flags = TJFLAG_ACCURATEDCT | (writing->progressive ? TJFLAG_PROGRESSIVE : 0);
  uint8_t *jpeg = NULL;
  unsigned long size = 0;
  cg_string *file = NULL;
  tjhandle handle = turbo.tjInitCompress();
  if (!handle || turbo.tjCompress2(handle, image->data, (int)dims[1], 0, (int)dims[0],
                                   dims[2] == 1 ? TJPF_GRAY : TJPF_RGB, &jpeg, &size, sampling,
                                   writing->quality, flags) != 0) {
    cg_error_set(error, CG_INTERNAL, "cannot encode the image: %s", turbo.tjGetErrorStr2(handle));
  } else {
    file = add_metadata(jpeg, size, writing);
    if (!file) (void)cg_fail_memory(error);
  }
  turbo.tjFree(jpeg);
  if (handle) turbo.tjDestroy(handle);
  return file;
}
