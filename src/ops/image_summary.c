// Image summaries: the first images of a batch, scaled to bytes as TensorFlow does and stored as PNG.
#include "base/parallel.h"
#include "formats/png.h"
#include "ops/support/summary.h"

#include <math.h>
#include <stdlib.h>

static bool infer_image(cg_call *call) {
  cg_shape shape;
  *cg_out(call, 0) = CG_SCALAR_SHAPE;
  if (!cg_with_rank(call, 0, 0, NULL)) return false;
  if (cg_int_attr(call, "max_images") < 1) return cg_invalid(call, "max_outputs must be at least 1");
  bool has_four_axes = cg_with_rank(call, 1, 4, &shape);
  int64_t height = shape.dims[1], width = shape.dims[2], channels = shape.dims[3];
  if (!has_four_axes || (channels != CG_ANY && channels != 1 && channels != 3 && channels != 4))
    return cg_invalid(
        call,
        "images must have the shape [batch, height, width, channels] with 1, 3 or 4 channels, but have %s",
        CG_SHAPE_TEXT(cg_in(call, 1)));
  if (height == 0 || width == 0 || height > INT32_MAX || width > INT32_MAX)
    return cg_invalid(call, "an image cannot be %" PRId64 " by %" PRId64 " pixels", height, width);
  return true;
}

typedef struct {
  const cg_tensor *batch;
  int64_t height, width, channels;
  uint8_t *pixels; // room for each image, when they are floats
  ProtobufCBinaryData *pngs;
} encoding;

static float channel_at(const cg_tensor *batch, int64_t at) {
  return batch->dtype == CG_FLOAT32 ? ((const float *)batch->data)[at]
                                    : (float)((const double *)batch->data)[at];
}

static bool pixel_is_finite(const encoding *e, int64_t at) {
  bool finite = true;
  for (int64_t k = 0; k < e->channels; k++) finite &= isfinite(channel_at(e->batch, at + k)) != 0;
  return finite;
}

// Without negative values, the largest becomes 255. With them, 0 becomes 128 and the largest magnitude 127
// away from it. Pixels that are not finite show in red.
static void scale_to_bytes(const encoding *e, int64_t first, int64_t size) {
  static const uint8_t bad_color[] = {255, 0, 0, 255};
  float magnitude = 0;
  bool has_negative = false;
  for (int64_t at = first; at < first + size; at += e->channels) {
    if (!pixel_is_finite(e, at)) continue;
    for (int64_t k = at; k < at + e->channels; k++) {
      float value = channel_at(e->batch, k);
      has_negative |= value < 0;
      magnitude = fabsf(value) > magnitude ? fabsf(value) : magnitude;
    }
  }
  float scale = magnitude < 1e-6F ? 0 : (has_negative ? 127.0F : 255.0F) / magnitude,
        offset = has_negative ? 128 : 0;
  for (int64_t at = first; at < first + size; at += e->channels) {
    bool finite = pixel_is_finite(e, at);
    for (int64_t k = 0; k < e->channels; k++)
      e->pixels[at + k] = finite ? (uint8_t)fmaf(channel_at(e->batch, at + k), scale, offset) : bad_color[k];
  }
}

static void encode_image(void *context, int64_t image, int worker) {
  (void)worker;
  const encoding *e = context;
  int64_t size = e->height * e->width * e->channels;
  if (e->batch->dtype != CG_UINT8) scale_to_bytes(e, image * size, size);
  e->pngs[image].data = cg_png_encode(e->pixels + image * size, (uint32_t)e->height, (uint32_t)e->width,
                                      (int)e->channels, CG_PNG_QUICKLY, &e->pngs[image].len);
}

static void add_image(const cg_call *call, cg_builder *builder, Tf__Summary *summary, const encoding *e,
                      int64_t index) {
  ProtobufCBinaryData tag =
      cg_summary_media_tag(builder, cg_summary_tag(call), "image", index, cg_int_attr(call, "max_images"));
  Tf__Summary__Image *image = cg_builder_message(builder, &tf__summary__image__descriptor);
  builder->failed |= !e->pngs[index].data;
  Tf__Summary__Value *value = cg_summary_add(builder, summary, tag);
  if (!value) return;
  image->height = (int32_t)e->height;
  image->width = (int32_t)e->width;
  image->colorspace = (int32_t)e->channels;
  image->encoded_image_string = e->pngs[index];
  value->value_case = TF__SUMMARY__VALUE__VALUE_IMAGE;
  value->image = image;
}

static bool run_image(cg_call *call) {
  const cg_tensor *batch = call->inputs[1];
  const int64_t *dims = batch->shape.dims;
  int64_t count = cg_min(dims[0], cg_int_attr(call, "max_images"));
  encoding e = {batch, dims[1], dims[2], dims[3], batch->data, calloc((size_t)count + 1, sizeof *e.pngs)};
  if (!e.pngs) return cg_fail_memory(call->error);
  cg_builder builder = {0};
  Tf__Summary summary = cg_summary_begin(&builder, count);
  if (batch->dtype != CG_UINT8)
    e.pixels = CG_BUILD_LIST(&builder, uint8_t, count * dims[1] * dims[2] * dims[3]);
  if (!builder.failed) cg_parallel_tasks(count, encode_image, &e);
  for (int64_t k = 0; k < count; k++) add_image(call, &builder, &summary, &e, k);
  bool succeeded = cg_summary_finish(call, &builder, &summary);
  for (int64_t k = 0; k < count; k++) free(e.pngs[k].data);
  free(e.pngs);
  return succeeded;
}

static cg_op ops[] = {
    {"ImageSummary", "tag:string tensor:T", "summary:string",
     "max_images:int=3 T:uint8|float32|float64=float32", infer_image, run_image},
};
CG_OP_FAMILY(image_summary, ops);
