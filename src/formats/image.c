#include "formats/image.h"

#include "formats/png.h"

#include <stdio.h>
#include <string.h>

static bool has_at(const cg_string *file, size_t at, const char *text) {
  return cg_string_size(file) >= at + strlen(text) && memcmp(file->data + at, text, strlen(text)) == 0;
}

// What a file that is no PNG or JPEG image looks like; NULL if like nothing known.
static const char *other_format(const cg_string *file) {
  static const struct {
    size_t at;
    const char *mark, *name;
  } formats[] = {
      {0, "GIF8", "a GIF image"},
      {0, "BM", "a BMP image"},
      {8, "WEBP", "a WebP image"},
      {0, "II*", "a TIFF image"},
      {4, "ftyp", "a HEIF or AVIF image, or a video"},
      {0, "%PDF", "a PDF document"},
      {0, "PK\3\4", "a ZIP archive"},
      {0, "\x1F\x8B", "a gzip file"},
      {0, "version https://git-lfs", "a Git LFS pointer"},
  };
  for (int k = 0; k < CG_COUNT(formats); k++)
    if (has_at(file, formats[k].at, formats[k].mark)) return formats[k].name;
  const char *text = file->data + (has_at(file, 0, "\xEF\xBB\xBF") ? 3 : 0);
  if (text[strspn(text, " \t\r\n")] == '<') return "HTML or XML, as a failed download leaves";
  const char *extension = file->size < 4096 && !file->file ? strrchr(file->data, '.') : NULL;
  bool is_path = extension && (!strcasecmp(extension, ".png") || !strcasecmp(extension, ".jpg") ||
                               !strcasecmp(extension, ".jpeg"));
  return is_path ? "the name of a file, which cg.read_file would read" : NULL;
}

static bool refuse(const cg_string *file, cg_error *error) {
  const char *format = cg_string_size(file) == 0 ? "empty" : other_format(file);
  char start[32] = "";
  for (size_t k = 0; !format && k < 8 && k < file->size; k++)
    snprintf(start + 3 * k, sizeof start - 3 * k, " %02x", (uint8_t)file->data[k]);
  return cg_fail(error, CG_INVALID_ARGUMENT, "there is no PNG or JPEG image at %s: the data %s%s",
                 CG_PLACE_TEXT(file, 0), format ? "is " : "starts with the bytes", format ? format : start);
}

static bool decode_jpeg_as_floats(const cg_string *file, int channels, const cg_jpeg_reading *reading,
                                  cg_tensor *image, cg_error *error) {
  cg_tensor bytes = {.dtype = CG_UINT8};
  bool succeeded = cg_jpeg_decode(file, channels, reading, &bytes, error) &&
                   cg_tensor_new(image, CG_FLOAT32, bytes.shape, error);
  for (int64_t k = succeeded ? cg_tensor_count(image) : 0; k-- > 0;)
    ((float *)image->data)[k] = (float)((const uint8_t *)bytes.data)[k] * (1.0F / UINT8_MAX);
  cg_tensor_release(&bytes);
  return succeeded;
}

bool cg_image_decode(const cg_string *file, int channels, const cg_jpeg_reading *reading, cg_tensor *image,
                     cg_error *error) {
  if (has_at(file, 0, "\xFF\xD8\xFF"))
    return (image->dtype == CG_UINT8 ? cg_jpeg_decode : decode_jpeg_as_floats)(file, channels, reading, image,
                                                                               error);
  if (!has_at(file, 0, "\x89PNG")) return refuse(file, error);
  if (reading->ratio != 1)
    return cg_fail(error, CG_INVALID_ARGUMENT, "'ratio' is for JPEG, but the image at %s is a PNG",
                   CG_PLACE_TEXT(file, 0));
  return cg_png_decode(file, channels, image, error);
}
