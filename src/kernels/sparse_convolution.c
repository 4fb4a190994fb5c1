// The gradients of a convolution, from the non-zeros of the outputs' gradient alone. After a 2 by 2 max pool
// at most a quarter are not zero.
//
// A "run" is one row of a window, which is contiguous in the padded images. A non-zero at position p and
// filter f adds its multiple of f's runs to the runs at p in the images' gradient, and the reverse for the
// filter's.
#include "base/parallel.h"
#include "kernels/convolution_methods.h"
#include "kernels/padded_images.h"
#include "kernels/reduce.h"
#include "kernels/row_sums.h"

#include <string.h>

// Non-zeros are listed for a tile of positions and a slice of filters at a time, on the stack.
enum { TILE_POSITIONS = 256, SLICE_FILTERS = 64, TILE_ENTRIES = 4096, WIDEST_VECTOR = 16 };
enum { FEWEST_FILTERS = 16, FEWEST_IMAGES = 4, FEWEST_POSITIONS = 256, SAMPLES = 1024 };
static const double most_density = 0.3;

typedef struct {
  const cg_convolution *c;
  cg_window padded;
  int64_t positions, patch_size, filters, run;
  const float *rows;     // the filter as [filters, patch_size], or the padded images
  float *sums;           // a padded image for each worker, or [parts, filters, patch_size]
  int64_t image_floats;  // for the images' gradient
  int64_t parts, slices; // for the filter's
} job;

// A list of entries for each of up to TILE_POSITIONS sums.
typedef struct {
  int32_t starts[TILE_POSITIONS + 1];
  int32_t terms[TILE_ENTRIES + WIDEST_VECTOR];
  float values[TILE_ENTRIES + WIDEST_VECTOR];
} lists;

static int64_t filters_of(const cg_convolution *c) { return c->filter->shape.dims[3]; }

static bool is_mostly_zeros(const cg_tensor *outputs, int64_t positions, int64_t filters) {
  int nonzeros = 0;
  for (uint32_t sample = 0; sample < SAMPLES; sample++) {
    // Steps of two irrational fractions, with which no pattern of the data lines up.
    uint64_t position = (uint64_t)(sample * 0xC13FA9A9U) * (uint64_t)positions >> 32;
    uint64_t filter = (uint64_t)(sample * 0x91E10DA5U) * (uint64_t)filters >> 32;
    nonzeros += ((const float *)outputs->data)[position * (uint64_t)filters + filter] != 0;
  }
  return nonzeros <= most_density * SAMPLES;
}

bool cg_sparse_convolution_pays(const cg_convolution *c) {
  const cg_window *w = &c->window;
  cg_window padded = cg_padded_window(w);
  int64_t positions = cg_window_positions(w);
  if (w->x.dilation > 1 || w->x.taps * w->channels < CG_FEWEST_SUM_COLUMNS ||
      filters_of(c) < FEWEST_FILTERS || positions < FEWEST_POSITIONS ||
      (c->result == CG_CONVOLUTION_IMAGES && w->batch < FEWEST_IMAGES))
    return false;
  if (cg_max(cg_cell_offset(&padded, w->batch, 0, 0), filters_of(c)) > INT32_MAX) return false; // as a term
  const cg_tensor *rows = c->result == CG_CONVOLUTION_IMAGES ? c->filter : c->images;
  return is_mostly_zeros(c->outputs, positions, filters_of(c)) &&
         cg_row_sums_kernels()->are_finite(rows->data, cg_tensor_count(rows));
}

// Lists the non-zeros of the filters [filter, filter + filters) for as many of the positions [first, end) as
// fit, and returns how many did. The terms count from `filter`.
static int64_t list_by_position(const job *j, int64_t first, int64_t end, int64_t filter, int64_t filters,
                                lists *to) {
  const cg_sparse_table *kernels = cg_sparse_kernels();
  const float *from = (const float *)j->c->outputs->data + first * j->filters + filter;
  int64_t count = 0, most = cg_min(end - first, TILE_POSITIONS);
  for (to->starts[0] = 0; count < most && to->starts[count] + filters <= TILE_ENTRIES; count++)
    to->starts[count + 1] = kernels->list_nonzeros(from + count * j->filters, (int32_t)filters,
                                                   (cg_nonzeros){to->terms, to->values}, to->starts[count]);
  return count;
}

// A counting sort of those lists by their filter. The new terms are the offsets of the positions' windows.
static void list_by_filter(const lists *from, int64_t positions, const int64_t *windows, int64_t filters,
                           lists *to) {
  int32_t next[SLICE_FILTERS] = {0};
  for (int32_t entry = 0; entry < from->starts[positions]; entry++) next[from->terms[entry]]++;
  to->starts[0] = 0;
  for (int64_t f = 0; f < filters; f++) {
    to->starts[f + 1] = to->starts[f] + next[f];
    next[f] = to->starts[f];
  }
  for (int64_t p = 0; p < positions; p++) {
    for (int32_t entry = from->starts[p]; entry < from->starts[p + 1]; entry++) {
      int32_t at = next[from->terms[entry]]++;
      to->terms[at] = (int32_t)windows[p];
      to->values[at] = from->values[entry];
    }
  }
}

// Adds the sums for each row of the window. From one to the next, `rows` and `sums` move by these steps.
static void add_runs(const job *j, cg_row_sums s, int64_t rows_step, int64_t sums_step) {
  for (int64_t y = 0; y < j->padded.y.taps; y++) {
    cg_row_sums run = s;
    run.rows += y * rows_step;
    run.sums += y * sums_step;
    cg_row_sums_kernels()->add(&run);
  }
}

static int64_t step_in_images(const job *j) { return cg_cell_offset(&j->padded, 0, j->padded.y.dilation, 0); }

static void sum_image(void *context, int64_t image, int worker) {
  const job *j = context;
  float *padded = memset(j->sums + worker * j->image_floats, 0, (size_t)j->image_floats * sizeof(float));
  int64_t positions = j->positions / j->padded.batch, base = image * positions, windows[TILE_POSITIONS];
  lists tile;
  for (int64_t filter = 0; filter < j->filters; filter += SLICE_FILTERS) {
    for (int64_t first = 0, count; first < positions; first += count) {
      count = list_by_position(j, base + first, base + positions, filter,
                               cg_min(SLICE_FILTERS, j->filters - filter), &tile);
      cg_window_offsets(&j->padded, first, count, windows);
      cg_row_sums sums = {
          count,         j->run, tile.starts, {tile.terms, tile.values}, j->rows + filter * j->patch_size,
          j->patch_size, padded, windows};
      add_runs(j, sums, j->run, step_in_images(j));
    }
  }
  cg_crop_image(&j->c->window, padded,
                (float *)j->c->images->data + cg_cell_offset(&j->c->window, image, 0, 0));
}

static void sum_slice(void *context, int64_t task, int worker) {
  (void)worker;
  const job *j = context;
  int64_t part = task / j->slices, filter = task % j->slices * SLICE_FILTERS;
  int64_t filters = cg_min(SLICE_FILTERS, j->filters - filter), windows[TILE_POSITIONS],
          offsets[SLICE_FILTERS];
  float *slice = j->sums + (part * j->filters + filter) * j->patch_size;
  memset(slice, 0, (size_t)(filters * j->patch_size) * sizeof(float));
  for (int64_t f = 0; f < filters; f++) offsets[f] = f * j->patch_size;
  lists by_position, tile;
  int64_t end = j->positions * (part + 1) / j->parts;
  for (int64_t first = j->positions * part / j->parts, count; first < end; first += count) {
    count = list_by_position(j, first, end, filter, filters, &by_position);
    cg_window_offsets(&j->padded, first, count, windows);
    list_by_filter(&by_position, count, windows, filters, &tile);
    cg_row_sums sums = {filters, j->run, tile.starts, {tile.terms, tile.values}, j->rows, 1, slice, offsets};
    add_runs(j, sums, step_in_images(j), j->run);
  }
}

static bool compute_images(job *j, cg_error *error) {
  j->image_floats = cg_round_up(cg_cell_offset(&j->padded, 1, 0, 0), WIDEST_VECTOR);
  cg_tensor transposed = {0}, scratch = {0};
  bool done = cg_tensor_new(&transposed, CG_FLOAT32, cg_matrix_shape(j->filters, j->patch_size), error) &&
              cg_tensor_new(&scratch, CG_FLOAT32, cg_matrix_shape(cg_thread_count(), j->image_floats), error);
  if (done) {
    cg_transpose_matrix(j->c->filter, j->patch_size, j->filters, &transposed);
    j->rows = transposed.data;
    j->sums = scratch.data;
    cg_parallel_tasks(j->padded.batch, sum_image, j);
  }
  cg_tensor_release(&scratch);
  cg_tensor_release(&transposed);
  return done;
}

static bool compute_filter(job *j, cg_error *error) {
  j->slices = cg_ceil_div(j->filters, SLICE_FILTERS);
  j->parts = cg_gradient_parts(j->c, j->slices);
  int64_t size = j->filters * j->patch_size;
  cg_tensor images = {0}, sums = {0}, transposed = {0};
  bool done = cg_pad_images(&j->c->window, j->c->images, &images, error) &&
              cg_tensor_new(&sums, CG_FLOAT32, cg_matrix_shape(j->parts, size), error) &&
              cg_tensor_new(&transposed, CG_FLOAT32, cg_vector_shape(size), error);
  if (done) {
    j->rows = images.data;
    j->sums = sums.data;
    cg_parallel_tasks(j->parts * j->slices, sum_slice, j);
    done = cg_reduce(CG_REDUCE_Sum, &sums, 1U, &transposed, error);
  }
  if (done) cg_transpose_matrix(&transposed, j->filters, j->patch_size, j->c->filter);
  cg_tensor_release(&transposed);
  cg_tensor_release(&sums);
  cg_tensor_release(&images);
  return done;
}

bool cg_convolve_sparsely(const cg_convolution *c, cg_error *error) {
  const cg_window *w = &c->window;
  job j = {c,
           cg_padded_window(w),
           cg_window_positions(w),
           cg_patch_size(w),
           filters_of(c),
           w->x.taps * w->channels};
  return c->result == CG_CONVOLUTION_IMAGES ? compute_images(&j, error) : compute_filter(&j, error);
}
