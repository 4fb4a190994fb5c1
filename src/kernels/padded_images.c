#include "kernels/padded_images.h"

#include "base/parallel.h"

#include <string.h>

enum { SMALL_PADDING = 8 };

static cg_window_axis padded_axis(cg_window_axis axis) {
  axis.cells = cg_max(axis.before + axis.cells, (axis.windows - 1) * axis.stride + cg_window_extent(&axis));
  axis.before = 0;
  return axis;
}

cg_window cg_padded_window(const cg_window *w) {
  return (cg_window){w->batch, w->channels, padded_axis(w->y), padded_axis(w->x)};
}

bool cg_padding_is_modest(const cg_window *w) {
  cg_window padded = cg_padded_window(w);
  return padded.y.cells <= 2 * w->y.cells + SMALL_PADDING && padded.x.cells <= 2 * w->x.cells + SMALL_PADDING;
}

typedef struct {
  const cg_window *window;
  cg_window padded;
  const float *from;
  float *to;
} padding_job;

// The range is one of padded rows, counted through the batch.
static void pad_rows(void *context, int64_t begin, int64_t end) {
  const padding_job *j = context;
  const cg_window *w = j->window;
  int64_t length = j->padded.x.cells * w->channels;
  for (int64_t row = begin; row < end; row++) {
    int64_t image = row / j->padded.y.cells, y = row % j->padded.y.cells - w->y.before;
    float *to = memset(j->to + row * length, 0, (size_t)length * sizeof(float));
    if (y < 0 || y >= w->y.cells) continue;
    memcpy(to + w->x.before * w->channels, j->from + cg_cell_offset(w, image, y, 0),
           (size_t)(w->x.cells * w->channels) * sizeof(float));
  }
}

bool cg_pad_images(const cg_window *w, const cg_tensor *images, cg_tensor *padded, cg_error *error) {
  padding_job j = {w, cg_padded_window(w), images->data};
  cg_shape shape = {4, {w->batch, j.padded.y.cells, j.padded.x.cells, w->channels}};
  if (cg_shape_equal(&shape, &images->shape)) {
    *padded = cg_tensor_share(images);
    return true;
  }
  if (!cg_tensor_new(padded, CG_FLOAT32, shape, error)) return false;
  j.to = padded->data;
  cg_parallel_for(w->batch * j.padded.y.cells, cg_grain(j.padded.x.cells * w->channels), pad_rows, &j);
  return true;
}

void cg_crop_image(const cg_window *w, const float *padded, float *image) {
  cg_window outer = cg_padded_window(w);
  for (int64_t y = 0; y < w->y.cells; y++)
    memcpy(image + cg_cell_offset(w, 0, y, 0),
           padded + cg_cell_offset(&outer, 0, y + w->y.before, w->x.before),
           (size_t)(w->x.cells * w->channels) * sizeof(float));
}

void cg_window_offsets(const cg_window *padded, int64_t first, int64_t count, int64_t *offsets) {
  const cg_window w = *padded;
  cg_place place = cg_place_of(&w, first);
  for (int64_t k = 0; k < count; k++, cg_place_advance(&w, &place))
    offsets[k] = cg_cell_offset(&w, place.image, place.y * w.y.stride, place.x * w.x.stride);
}

void cg_patch_offsets(const cg_window *padded, int64_t *offsets) {
  const cg_window w = *padded;
  for (int64_t y = 0; y < w.y.taps; y++)
    for (int64_t x = 0; x < w.x.taps; x++)
      for (int64_t channel = 0; channel < w.channels; channel++)
        *offsets++ = cg_cell_offset(&w, 0, y * w.y.dilation, x * w.x.dilation) + channel;
}
