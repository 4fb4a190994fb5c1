// Where a sliding window lies on a batch of images. Convolution and pooling share this.
#pragma once

#include "base/common.h"

// Tap t of window w reads cell w * stride - before + t * dilation; cells outside [0, cells) are padding.
// `taps`, `stride` and `dilation` fit an int32, so that sum cannot overflow.
typedef struct {
  int64_t cells, windows;
  int64_t taps, stride, dilation, before;
} cg_window_axis;

// The images are [batch, y.cells, x.cells, channels]. A "position" counts the windows of the whole batch in
// row-major order, from 0 up to cg_window_positions.
typedef struct {
  int64_t batch, channels;
  cg_window_axis y, x;
} cg_window;

static inline int64_t cg_window_positions(const cg_window *w) {
  return w->batch * w->y.windows * w->x.windows;
}

// The number of elements that a window covers.
static inline int64_t cg_patch_size(const cg_window *w) { return w->y.taps * w->x.taps * w->channels; }

// The number of cells from the first tap to the last.
static inline int64_t cg_window_extent(const cg_window_axis *axis) {
  return (axis->taps - 1) * axis->dilation + 1;
}

// Taps [begin, end) of a window, with 0 <= begin <= end <= taps. Tap 0 is at the cell `origin`.
typedef struct {
  int64_t origin, begin, end;
} cg_taps;

// The taps of a window that fall on cells [low, high).
static inline cg_taps cg_taps_within(const cg_window_axis *axis, int64_t window, int64_t low, int64_t high) {
  int64_t origin = window * axis->stride - axis->before, begin = low - origin, end = high - origin;
  if (axis->dilation > 1) {
    begin = cg_ceil_div(begin, axis->dilation);
    end = cg_ceil_div(end, axis->dilation);
  }
  begin = cg_min(cg_max(begin, 0), axis->taps);
  return (cg_taps){origin, begin, cg_max(cg_min(end, axis->taps), begin)};
}

// The taps of a window that are not padding.
static inline cg_taps cg_taps_inside(const cg_window_axis *axis, int64_t window) {
  return cg_taps_within(axis, window, 0, axis->cells);
}

// A position taken apart, to walk through positions without dividing.
typedef struct {
  int64_t image, y, x;
} cg_place;

static inline cg_place cg_place_of(const cg_window *w, int64_t position) {
  int64_t row = position / w->x.windows;
  return (cg_place){row / w->y.windows, row % w->y.windows, position % w->x.windows};
}

static inline void cg_place_advance(const cg_window *w, cg_place *place) {
  if (++place->x < w->x.windows) return;
  place->x = 0;
  if (++place->y < w->y.windows) return;
  place->y = 0;
  place->image++;
}

// The offset, in elements, of a cell's first channel.
static inline int64_t cg_cell_offset(const cg_window *w, int64_t image, int64_t y, int64_t x) {
  return ((image * w->y.cells + y) * w->x.cells + x) * w->channels;
}
