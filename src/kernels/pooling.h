// Max and average pooling, and their gradients. Padding never wins a maximum and is not counted in an
// average. A NaN wins a maximum. Of equal maxima, the first in row-major order is the winner that gets the
// gradient.
#pragma once

#include "kernels/dispatch.h"
#include "kernels/window.h"
#include "tensor/dtype.h"

// "Cells" are [batch, y.cells, x.cells, channels] and "windows" are [batch, y.windows, x.windows, channels].
typedef enum {
  CG_POOL_MAX,     // cells to windows; the only form that also takes integers
  CG_POOL_AVERAGE, // cells to windows
  CG_POOL_WINNERS, // cells to windows: the value at each window's winner, which is the transpose of the next
  CG_POOL_MAX_GRADIENT,     // windows to cells
  CG_POOL_AVERAGE_GRADIENT, // windows to cells
  CG_POOL_FORM_COUNT
} cg_pool_form;

// The window has no dilation, and covers at least one cell wherever it is.
typedef struct {
  cg_pool_form form;
  cg_dtype dtype;
  cg_window window;
  const void *from;
  void *to;
  const void *images, *maxima; // the operand and result of a max pool, which tell its winners
} cg_pool_job;

// Windows overlap, so a gradient is cut into items of one image and this many channels.
enum { CG_POOL_CHANNEL_BLOCK = 64 };

typedef struct {
  // The range is one of positions, or of items for a gradient.
  void (*range[CG_DTYPE_COUNT][CG_POOL_FORM_COUNT])(void *job, int64_t begin, int64_t end);
} cg_pool_table;
CG_DECLARE_SIMD(cg_pool_table, cg_pool_kernels)

void cg_pool(cg_pool_job job);
