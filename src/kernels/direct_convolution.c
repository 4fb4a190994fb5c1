// Convolution as products that read their patches from the padded images, through tables of offsets.
#include "base/parallel.h"
#include "kernels/convolution_methods.h"
#include "kernels/padded_images.h"
#include "kernels/reduce.h"
#include "kernels/tile_product.h"

// Each product packs its right operand anew, which takes enough rows to pay for.
enum { FEWEST_TILE_POSITIONS = 48, MOST_TILE_POSITIONS = 384, USUAL_TILES = 16, FEWEST_SLICE_ROWS = 144 };

typedef struct {
  const cg_convolution *c;
  cg_window padded;
  const float *images;
  const int64_t *patch_offsets;
  int64_t positions, patch_size, filters;
  int64_t parts, slices, slice_rows; // for the filter's gradient
  float *partial_sums;               // [parts, patch_size, filters]
} job;

static void compute_tile(void *context, int64_t begin, int64_t end) {
  const job *j = context;
  int64_t windows[MOST_TILE_POSITIONS];
  cg_window_offsets(&j->padded, begin, end - begin, windows);
  cg_product product = {CG_FLOAT32,
                        end - begin,
                        j->filters,
                        j->patch_size,
                        j->images,
                        j->c->filter->data,
                        (float *)j->c->outputs->data + begin * j->filters,
                        .b_stride = j->filters,
                        .c_stride = j->filters};
  cg_tile_product_kernels()->multiply_indexed(&product, windows, j->patch_offsets);
}

static void compute_outputs(job *j) {
  int64_t even = cg_round_up(cg_ceil_div(j->positions, USUAL_TILES), CG_TILE_ROW_STEP);
  cg_parallel_for(j->positions, cg_min(cg_max(even, FEWEST_TILE_POSITIONS), MOST_TILE_POSITIONS),
                  compute_tile, j);
}

static void sum_slice(void *context, int64_t task, int worker) {
  (void)worker;
  const job *j = context;
  int64_t part = task / j->slices, row = task % j->slices * j->slice_rows, windows[MOST_TILE_POSITIONS];
  cg_product product = {CG_FLOAT32,
                        cg_min(j->slice_rows, j->patch_size - row),
                        j->filters,
                        .a = j->images,
                        .c = j->partial_sums + (part * j->patch_size + row) * j->filters,
                        .b_stride = j->filters,
                        .c_stride = j->filters};
  int64_t end = j->positions * (part + 1) / j->parts;
  for (int64_t first = j->positions * part / j->parts; first < end; first += product.k) {
    product.k = cg_min(end - first, MOST_TILE_POSITIONS);
    product.b = (const float *)j->c->outputs->data + first * j->filters;
    cg_window_offsets(&j->padded, first, product.k, windows);
    cg_tile_product_kernels()->multiply_indexed(&product, j->patch_offsets + row, windows);
    product.accumulate = true;
  }
}

static bool compute_filter(job *j, cg_error *error) {
  int64_t slices = 1;
  while (slices < CG_GRADIENT_TASKS && 2 * slices * FEWEST_SLICE_ROWS <= j->patch_size) slices *= 2;
  j->slice_rows = cg_round_up(cg_ceil_div(j->patch_size, slices), CG_TILE_ROW_STEP);
  j->slices = cg_ceil_div(j->patch_size, j->slice_rows);
  j->parts = cg_gradient_parts(j->c, slices);
  cg_tensor sums;
  if (!cg_tensor_new(&sums, CG_FLOAT32, cg_matrix_shape(j->parts, j->patch_size * j->filters), error))
    return false;
  j->partial_sums = sums.data;
  cg_parallel_tasks(j->parts * j->slices, sum_slice, j);
  bool done = cg_reduce(CG_REDUCE_Sum, &sums, 1U, j->c->filter, error);
  cg_tensor_release(&sums);
  return done;
}

bool cg_convolve_directly(const cg_convolution *c, cg_error *error) {
  job j = {c, cg_padded_window(&c->window), .positions = cg_window_positions(&c->window),
           .patch_size = cg_patch_size(&c->window), .filters = c->filter->shape.dims[3]};
  cg_tensor images = {0}, offsets = {0};
  bool done = cg_pad_images(&c->window, c->images, &images, error) &&
              cg_tensor_new(&offsets, CG_INT64, cg_vector_shape(j.patch_size), error);
  if (done) {
    cg_patch_offsets(&j.padded, offsets.data);
    j.images = images.data;
    j.patch_offsets = offsets.data;
    if (c->result == CG_CONVOLUTION_OUTPUTS)
      compute_outputs(&j);
    else
      done = compute_filter(&j, error);
  }
  cg_tensor_release(&offsets);
  cg_tensor_release(&images);
  return done;
}
