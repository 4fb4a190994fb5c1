#include "kernels/batch_norm.h"

#include "base/parallel.h"

#include <math.h>
#include <string.h>

enum { NARROWEST_ROW = 128, MOST_PARTS = 64, FEWEST_PART_ROWS = 8 };

// The rows of the table of coefficients.
typedef enum { A_CENTER, B_CENTER, A_FACTOR, B_FACTOR, CONSTANT, COEFFICIENT_COUNT } coefficient;

typedef struct {
  cg_channel_pass pass;
  const cg_channel_loops *loops;
  int64_t channels, elements, cells, part_elements, parts;
  cg_tensor coefficients; // [COEFFICIENT_COUNT, width]
  cg_tensor sums;         // float64 [parts, 2 * width]
} job;

static bool new_zeros(cg_tensor *matrix, cg_dtype dtype, int64_t rows, int64_t columns, cg_error *error) {
  if (!cg_tensor_new(matrix, dtype, cg_matrix_shape(rows, columns), error)) return false;
  memset(matrix->data, 0, cg_tensor_bytes(matrix));
  return true;
}

static void *row_of(const job *j, coefficient row) {
  return (char *)j->coefficients.data + (size_t)(row * j->pass.width) * cg_dtype_size(j->coefficients.dtype);
}

static bool finish(job *j, bool succeeded) {
  cg_tensor_release(&j->coefficients);
  cg_tensor_release(&j->sums);
  return succeeded;
}

// All coefficients start as zeros. There must be channels.
static bool start(job *j, const cg_batch_norm *norm, cg_error *error) {
  int64_t channels = cg_tensor_count(norm->scale), elements = cg_tensor_count(norm->x);
  int64_t width = cg_round_up(NARROWEST_ROW, channels);
  int64_t part_rows =
      cg_max(cg_max(cg_grain(width), FEWEST_PART_ROWS), cg_ceil_div(elements, width * MOST_PARTS));
  *j = (job){.loops = &cg_batch_norm_kernels()->of[norm->x->dtype],
             .channels = channels,
             .elements = elements,
             .cells = elements / channels,
             .part_elements = part_rows * width,
             .parts = cg_ceil_div(elements, part_rows * width),
             .pass.width = width};
  if (!new_zeros(&j->coefficients, norm->x->dtype, COEFFICIENT_COUNT, width, error) ||
      !new_zeros(&j->sums, CG_FLOAT64, j->parts, 2 * width, error))
    return finish(j, false);
  j->pass.a_center = row_of(j, A_CENTER);
  j->pass.b_center = row_of(j, B_CENTER);
  j->pass.a_factor = row_of(j, A_FACTOR);
  j->pass.b_factor = row_of(j, B_FACTOR);
  j->pass.constant = row_of(j, CONSTANT);
  return true;
}

static void set(job *j, coefficient row, int64_t channel, double value) {
  for (int64_t at = channel; at < j->pass.width; at += j->channels)
    cg_tensor_set_double(&j->coefficients, row * j->pass.width + at, value);
}

static void sum_part(void *context, int64_t begin, int64_t end) {
  const job *j = context;
  j->loops->sum(&j->pass, begin, end, (double *)j->sums.data + begin / j->part_elements * 2 * j->pass.width);
}

static void sum(job *j, const cg_tensor *a, const cg_tensor *b) {
  j->pass.a = a->data;
  j->pass.b = b->data;
  cg_parallel_for(j->elements, j->part_elements, sum_part, j);
}

typedef struct {
  double values, products;
} totals;

static totals totals_of(const job *j, int64_t channel) {
  totals t = {0, 0};
  const double *sums = j->sums.data;
  for (int64_t part = 0, width = j->pass.width; part < j->parts; part++, sums += 2 * width) {
    for (int64_t at = channel; at < width; at += j->channels) {
      t.values += sums[at];
      t.products += sums[width + at];
    }
  }
  return t;
}

static void combine(job *j, const cg_tensor *a, const cg_tensor *b, cg_tensor *out) {
  j->pass.a = a->data;
  j->pass.b = b ? b->data : NULL;
  j->pass.out = out->data;
  cg_parallel_for(j->elements, j->part_elements, j->loops->combine, &j->pass);
}

// The sums are taken around the first cell, so that a mean far from zero does not cancel the variance's
// digits.
static void compute_moments(job *j, const cg_batch_norm *norm) {
  for (int64_t c = 0; c < j->channels && j->cells > 0; c++) {
    set(j, A_CENTER, c, cg_tensor_get_double(norm->x, c));
    set(j, B_CENTER, c, cg_tensor_get_double(norm->x, c));
  }
  sum(j, norm->x, norm->x);
  for (int64_t c = 0; c < j->channels; c++) {
    totals t = totals_of(j, c);
    double shift = t.values / (double)j->cells, variance = t.products / (double)j->cells - shift * shift;
    cg_tensor_set_double(norm->mean, c,
                         cg_tensor_get_double(&j->coefficients, A_CENTER * j->pass.width + c) + shift);
    cg_tensor_set_double(norm->variance, c, variance < 0 ? 0 : variance);
  }
}

static double inverse_deviation(const cg_batch_norm *norm, int64_t channel) {
  return 1 / sqrt(cg_tensor_get_double(norm->variance, channel) + norm->epsilon);
}

bool cg_batch_norm_apply(const cg_batch_norm *norm, const cg_tensor *offset, cg_tensor *y, cg_error *error) {
  job j;
  if (cg_tensor_count(norm->scale) == 0) return true;
  if (!start(&j, norm, error)) return false;
  if (norm->from_batch) compute_moments(&j, norm);
  for (int64_t c = 0; c < j.channels; c++) {
    set(&j, A_CENTER, c, cg_tensor_get_double(norm->mean, c));
    set(&j, A_FACTOR, c, cg_tensor_get_double(norm->scale, c) * inverse_deviation(norm, c));
    set(&j, CONSTANT, c, cg_tensor_get_double(offset, c));
  }
  combine(&j, norm->x, NULL, y);
  return finish(&j, true);
}

// With r = 1 / sqrt(variance + epsilon), dx = scale * r * dy. If the moments move with x, dy is first
// replaced by dy - mean(dy) - (x - mean) * r^2 * mean(dy * (x - mean)).
bool cg_batch_norm_gradient(const cg_batch_norm *norm, const cg_tensor *dy, cg_tensor *dx, cg_tensor *dscale,
                            cg_tensor *doffset, cg_error *error) {
  job j;
  if (cg_tensor_count(norm->scale) == 0) return true;
  if (!start(&j, norm, error)) return false;
  for (int64_t c = 0; c < j.channels; c++) set(&j, B_CENTER, c, cg_tensor_get_double(norm->mean, c));
  sum(&j, dy, norm->x);
  for (int64_t c = 0; c < j.channels; c++) {
    totals t = totals_of(&j, c);
    double r = inverse_deviation(norm, c), gain = cg_tensor_get_double(norm->scale, c) * r;
    cg_tensor_set_double(dscale, c, j.cells > 0 ? t.products * r : 0);
    cg_tensor_set_double(doffset, c, t.values);
    set(&j, A_FACTOR, c, gain);
    if (!norm->from_batch) continue;
    set(&j, A_CENTER, c, t.values / (double)j.cells);
    set(&j, B_FACTOR, c, -gain * r * r * t.products / (double)j.cells);
  }
  combine(&j, dy, norm->from_batch ? norm->x : NULL, dx);
  return finish(&j, true);
}
