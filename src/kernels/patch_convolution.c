// Convolution as products with tiles of patches, which are copied out of the images or added back into them.
#include "base/parallel.h"
#include "kernels/convolution_methods.h"
#include "kernels/depthwise.h"
#include "kernels/matmul.h"
#include "kernels/reduce.h"
#include "kernels/tile_product.h"

#include <limits.h>
#include <string.h>

// A tile should fit the second-level cache, yet have enough rows to pay for reading the filter.
enum {
  TILE_ELEMENTS = 1 << 16,
  LARGEST_TILE_ELEMENTS = 1 << 20,
  FEWEST_TILE_ROWS = 48,
  MOST_TILE_ROWS = 384
};

// Windows that reach into two bands are computed twice, so a band is at least this many windows high.
enum { BAND_EXTENTS = 8 };

typedef struct {
  const cg_convolution *c;
  const cg_window *window;
  const cg_patch_functions *patches;
  const cg_depthwise_functions *depthwise; // or NULL
  void (*multiply)(const cg_product *);
  int64_t element_bytes, positions, patch_size, filters, output_channels;
  int64_t tile_rows, tile_bytes;
  char *tiles; // one for each worker

  // For the images' gradient. A task owns one band of rows in one group of images.
  const void *transposed_filter;
  int64_t group_images, bands, band_rows;

  // For the filter's gradient.
  int64_t parts;
  char *partial_sums;
} job;

static char *element_at(const job *j, const cg_tensor *tensor, int64_t offset) {
  return (char *)tensor->data + offset * j->element_bytes;
}

static char *outputs_of(const job *j, const cg_tile *tile) {
  return element_at(j, j->c->outputs, tile->first * j->output_channels);
}

// The next tile of the positions [first, end), which are cut evenly so that no last tile is left tiny.
static cg_tile next_tile(const job *j, int worker, int64_t first, int64_t end) {
  int64_t left = end - first, even = cg_ceil_div(left, cg_ceil_div(left, j->tile_rows));
  int64_t count = cg_min(cg_round_up(even, CG_TILE_ROW_STEP), cg_min(left, j->tile_rows));
  return (cg_tile){j->window, first, count, j->tiles + worker * j->tile_bytes};
}

// c[m, n] = a[m, k] b[k, n] for matrices without gaps. The filter's gradient transposes `a` and accumulates.
static void multiply(const job *j, int64_t m, int64_t n, int64_t k, const void *a, const void *b, void *c) {
  bool for_filter = j->c->result == CG_CONVOLUTION_FILTER;
  j->multiply(&(cg_product){j->c->filter->dtype, m, n, k, a, b, c, .a_stride = for_filter ? m : k,
                            .b_stride = n, .c_stride = n, .transpose_a = for_filter,
                            .accumulate = for_filter});
}

static void outputs_task(void *context, int64_t task, int worker) {
  const job *j = context;
  int64_t first = task * j->tile_rows;
  cg_tile tile = next_tile(j, worker, first, cg_min(first + j->tile_rows, j->positions));
  j->patches->gather(&tile, j->c->images->data);
  if (j->depthwise)
    j->depthwise->outputs(&tile, j->c->filter->data, outputs_of(j, &tile), j->filters);
  else
    multiply(j, tile.count, j->filters, j->patch_size, tile.patches, j->c->filter->data,
             outputs_of(j, &tile));
}

static void images_task(void *context, int64_t task, int worker) {
  const job *j = context;
  const cg_window *w = j->window;
  int64_t image = task / j->bands * j->group_images,
          last_image = cg_min(image + j->group_images, w->batch) - 1;
  int64_t low = task % j->bands * j->band_rows, high = cg_min(low + j->band_rows, w->y.cells);
  int64_t begin = cg_cell_offset(w, image, low, 0), size = cg_cell_offset(w, last_image, high, 0) - begin;
  memset(element_at(j, j->c->images, begin), 0, (size_t)(size * j->element_bytes));

  // The rows of windows that reach into the band.
  int64_t top = cg_max(cg_ceil_div(low + w->y.before - cg_window_extent(&w->y) + 1, w->y.stride), 0);
  int64_t bottom = cg_min(cg_ceil_div(high + w->y.before, w->y.stride), w->y.windows);
  int64_t first = (image * w->y.windows + top) * w->x.windows;
  for (int64_t end = (last_image * w->y.windows + bottom) * w->x.windows; first < end;) {
    cg_tile tile = next_tile(j, worker, first, end);
    if (j->depthwise)
      j->depthwise->patches(&tile, j->c->filter->data, outputs_of(j, &tile), j->filters);
    else
      multiply(j, tile.count, j->patch_size, j->filters, outputs_of(j, &tile), j->transposed_filter,
               tile.patches);
    j->patches->scatter(&tile, j->c->images->data, low, high);
    first += tile.count;
  }
}

static bool compute_images(job *j, cg_error *error) {
  const cg_window *w = j->window;
  cg_tensor transposed = {0};
  if (!j->depthwise) {
    if (!cg_tensor_new(&transposed, j->c->filter->dtype, cg_matrix_shape(j->filters, j->patch_size), error))
      return false;
    cg_transpose_matrix(j->c->filter, j->patch_size, j->filters, &transposed);
    j->transposed_filter = transposed.data;
  }
  // Small images are grouped and large ones are cut, never both: a task's cells are contiguous.
  j->group_images = cg_max(j->tile_rows / (j->positions / w->batch), 1);
  int64_t most_bands =
      j->group_images > 1 ? 1 : cg_max(w->y.cells / BAND_EXTENTS / cg_window_extent(&w->y), 1);
  j->band_rows = cg_ceil_div(w->y.cells, cg_min(cg_ceil_div(CG_GRADIENT_TASKS, w->batch), most_bands));
  j->bands = cg_ceil_div(w->y.cells, j->band_rows);
  cg_parallel_tasks(cg_ceil_div(w->batch, j->group_images) * j->bands, images_task, j);
  cg_tensor_release(&transposed);
  return true;
}

static void filter_task(void *context, int64_t part, int worker) {
  const job *j = context;
  char *sum = j->partial_sums + (size_t)part * cg_tensor_bytes(j->c->filter);
  memset(sum, 0, cg_tensor_bytes(j->c->filter));
  int64_t first = j->positions * part / j->parts;
  for (int64_t end = j->positions * (part + 1) / j->parts; first < end;) {
    cg_tile tile = next_tile(j, worker, first, end);
    j->patches->gather(&tile, j->c->images->data);
    if (j->depthwise)
      j->depthwise->filter(&tile, sum, outputs_of(j, &tile), j->filters);
    else
      multiply(j, j->patch_size, j->filters, tile.count, tile.patches, outputs_of(j, &tile), sum);
    first += tile.count;
  }
}

static bool compute_filter(job *j, cg_error *error) {
  cg_tensor sums, *filter = j->c->filter;
  j->parts = cg_gradient_parts(j->c, 1);
  if (!cg_tensor_new(&sums, filter->dtype, cg_matrix_shape(j->parts, cg_tensor_count(filter)), error))
    return false;
  j->partial_sums = sums.data;
  cg_parallel_tasks(j->parts, filter_task, j);
  bool done = cg_reduce(CG_REDUCE_Sum, &sums, 1U, filter, error);
  cg_tensor_release(&sums);
  return done;
}

static int64_t rows_of_tile(int64_t patch_size) {
  int64_t rows = cg_min(cg_max(TILE_ELEMENTS / patch_size, FEWEST_TILE_ROWS), MOST_TILE_ROWS);
  return cg_min(rows - rows % CG_TILE_ROW_STEP, cg_ceil_div(LARGEST_TILE_ELEMENTS, patch_size));
}

static bool choose_product(job *j, cg_error *error) {
  cg_dtype dtype = j->c->filter->dtype;
  bool use_blas = dtype == CG_FLOAT64 && cg_max(j->patch_size, j->filters) <= INT_MAX;
  j->multiply = dtype == CG_FLOAT32 ? cg_tile_product_kernels()->multiply
                : use_blas          ? cg_blas_multiply
                                    : cg_matmul_plain;
  return !use_blas || cg_blas_load(error);
}

bool cg_convolve_by_patches(const cg_convolution *c, cg_error *error) {
  cg_dtype dtype = c->filter->dtype;
  job j = {.c = c,
           .window = &c->window,
           .patches = &cg_patch_kernels()->of[dtype],
           .depthwise = c->depthwise ? &cg_depthwise_kernels()->of[dtype] : NULL,
           .element_bytes = (int64_t)cg_dtype_size(dtype),
           .positions = cg_window_positions(&c->window),
           .patch_size = cg_patch_size(&c->window),
           .filters = c->filter->shape.dims[3],
           .output_channels = c->outputs->shape.dims[3]};
  if (!c->depthwise && !choose_product(&j, error)) return false;
  j.tile_rows = cg_min(rows_of_tile(j.patch_size), j.positions);
  j.tile_bytes = cg_round_up(j.tile_rows * j.patch_size * j.element_bytes, 64);
  cg_buffer *tiles = cg_buffer_new((size_t)(cg_thread_count() * j.tile_bytes));
  if (!tiles) return cg_fail_memory(error);
  j.tiles = tiles->data;
  bool done = true;
  switch (c->result) {
  case CG_CONVOLUTION_OUTPUTS:
    cg_parallel_tasks(cg_ceil_div(j.positions, j.tile_rows), outputs_task, &j);
    break;
  case CG_CONVOLUTION_IMAGES: done = compute_images(&j, error); break;
  case CG_CONVOLUTION_FILTER: done = compute_filter(&j, error); break;
  }
  cg_buffer_release(tiles);
  return done;
}
