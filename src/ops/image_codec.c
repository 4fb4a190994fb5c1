// Decoding and encoding PNG and JPEG.
#include "formats/image.h"
#include "formats/png.h"
#include "ops/support/infer.h"

#include <stdlib.h>
#include <string.h>

static bool check_range(const cg_call *call, const char *attr, int64_t least, int64_t most) {
  int64_t value = cg_int_attr(call, attr);
  return (value >= least && value <= most) ||
         cg_invalid(call, "'%s' must be from %" PRId64 " to %" PRId64 ", not %" PRId64, attr, least, most,
                    value);
}

static bool attr_is(const cg_call *call, const char *attr, const char *value) {
  return strcmp(cg_string_attr(call, attr), value) == 0;
}

// The attribute may also be empty.
static bool check_either(const cg_call *call, const char *attr, const char *first, const char *second) {
  return attr_is(call, attr, "") || attr_is(call, attr, first) || attr_is(call, attr, second) ||
         cg_invalid(call, "'%s' must be \"%s\" or \"%s\", not \"%.40s\"", attr, first, second,
                    cg_string_attr(call, attr));
}

static bool infer_decode(cg_call *call) {
  int64_t channels = cg_int_attr(call, "channels");
  *cg_out(call, 0) = (cg_shape){3, {CG_ANY, CG_ANY, channels > 0 ? channels : CG_ANY}};
  return cg_with_rank(call, 0, 0, NULL) && check_range(call, "channels", 0, 4);
}

static bool infer_decode_jpeg(cg_call *call) {
  int64_t ratio = cg_int_attr(call, "ratio");
  if (ratio != 1 && ratio != 2 && ratio != 4 && ratio != 8)
    return cg_invalid(call, "'ratio' must be 1, 2, 4 or 8, not %" PRId64, ratio);
  if (cg_float_attr(call, "acceptable_fraction") != 1)
    return cg_fail(
        call->error, CG_UNIMPLEMENTED,
        "'acceptable_fraction' is not supported; try_recover_truncated alone accepts any fraction");
  return check_either(call, "dct_method", "INTEGER_FAST", "INTEGER_ACCURATE") && infer_decode(call);
}

static bool run_decode(cg_call *call) {
  cg_jpeg_reading reading = {.ratio = 1, .fancy_upscaling = true};
  if (cg_has_attr(call, "ratio"))
    reading =
        (cg_jpeg_reading){(int)cg_int_attr(call, "ratio"), attr_is(call, "dct_method", "INTEGER_ACCURATE"),
                          cg_int_attr(call, "fancy_upscaling"), cg_int_attr(call, "try_recover_truncated")};
  return cg_image_decode(cg_tensor_strings(call->inputs[0])[0], (int)cg_int_attr(call, "channels"), &reading,
                         &call->outputs[0], call->error);
}

// `channel_counts` has a bit for each that is allowed.
static bool check_image(cg_call *call, int64_t longest_side, unsigned channel_counts,
                        const char *counts_text) {
  cg_shape image;
  if (!cg_with_rank(call, 0, 3, &image)) return false;
  if (image.dims[2] != CG_ANY && (image.dims[2] > 4 || !(channel_counts >> image.dims[2] & 1)))
    return cg_invalid(call, "the image must have %s channels, but has shape %s", counts_text,
                      CG_SHAPE_TEXT(&image));
  if (image.dims[0] == 0 || image.dims[1] == 0 || cg_max(image.dims[0], image.dims[1]) > longest_side)
    return cg_invalid(call, "the height and width must be from 1 to %" PRId64 ", but the image has shape %s",
                      longest_side, CG_SHAPE_TEXT(&image));
  return cg_infer_scalar(call);
}

static bool infer_encode_png(cg_call *call) {
  return check_range(call, "compression", CG_PNG_USUAL_LEVEL, 9) &&
         check_image(call, INT32_MAX, 0x1E, "1 to 4");
}

static bool run_encode_png(cg_call *call) {
  const int64_t *dims = cg_in(call, 0)->dims;
  size_t size;
  void *png = cg_png_encode(call->inputs[0]->data, (uint32_t)dims[0], (uint32_t)dims[1], (int)dims[2],
                            (int)cg_int_attr(call, "compression"), &size);
  cg_string *file = cg_tensor_strings(&call->outputs[0])[0] = png ? cg_string_new(png, size) : NULL;
  free(png);
  return file || cg_fail_memory(call->error);
}

static const cg_string *xmp_of(const cg_call *call) {
  return cg_tensor_strings(cg_list_attr(call, "xmp_metadata"))[0];
}

static bool infer_encode_jpeg(cg_call *call) {
  if (!check_either(call, "format", "grayscale", "rgb") || !check_either(call, "density_unit", "in", "cm") ||
      !check_range(call, "quality", 0, 100) || !check_range(call, "x_density", 0, UINT16_MAX) ||
      !check_range(call, "y_density", 0, UINT16_MAX))
    return false;
  if (cg_string_size(xmp_of(call)) > CG_MAX_XMP_BYTES)
    return cg_invalid(call, "'xmp_metadata' may have at most %d bytes", CG_MAX_XMP_BYTES);
  if (cg_int_attr(call, "optimize_size") && !cg_int_attr(call, "progressive"))
    return cg_fail(call->error, CG_UNIMPLEMENTED,
                   "'optimize_size' is supported only together with 'progressive'");
  if (attr_is(call, "format", "")) return check_image(call, CG_MAX_JPEG_SIDE, 1 << 1 | 1 << 3, "1 or 3");
  bool is_rgb = attr_is(call, "format", "rgb");
  return check_image(call, CG_MAX_JPEG_SIDE, is_rgb ? 1 << 3 : 1 << 1, is_rgb ? "3" : "1");
}

static bool run_encode_jpeg(cg_call *call) {
  cg_jpeg_writing writing = {.quality = (int)cg_int_attr(call, "quality"),
                             .progressive = cg_int_attr(call, "progressive"),
                             .chroma_downsampling = cg_int_attr(call, "chroma_downsampling"),
                             .density_in_cm = attr_is(call, "density_unit", "cm"),
                             .x_density = (uint16_t)cg_int_attr(call, "x_density"),
                             .y_density = (uint16_t)cg_int_attr(call, "y_density"),
                             .xmp = xmp_of(call)};
  cg_string **file = cg_tensor_strings(&call->outputs[0]);
  *file = cg_jpeg_encode(call->inputs[0], &writing, call->error);
  return *file != NULL;
}

static cg_op ops[] = {
    {"DecodePng", "contents:string", "image:dtype", "channels:int=0 dtype:uint8=uint8", infer_decode,
     run_decode, CG_OP_ALLOCATES},
    {"DecodeJpeg", "contents:string", "image:uint8",
     "channels:int=0 ratio:int=1 fancy_upscaling:bool=true try_recover_truncated:bool=false "
     "acceptable_fraction:float=1 dct_method:string=",
     infer_decode_jpeg, run_decode, CG_OP_ALLOCATES},
    {"DecodeImage", "contents:string", "image:dtype",
     "channels:int=0 dtype:uint8|float32=uint8 expand_animations:bool=true", infer_decode, run_decode,
     CG_OP_ALLOCATES},
    {"EncodePng", "image:T", "contents:string", "compression:int=-1 T:uint8=uint8", infer_encode_png,
     run_encode_png},
    {"EncodeJpeg", "image:uint8", "contents:string",
     "format:string= quality:int=95 progressive:bool=false optimize_size:bool=false "
     "chroma_downsampling:bool=true density_unit:string=in x_density:int=300 y_density:int=300 "
     "xmp_metadata:string=",
     infer_encode_jpeg, run_encode_jpeg},
};
CG_OP_FAMILY(image_codec, ops);
