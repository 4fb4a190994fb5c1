// The loops of pooling, vectorized over the channels.
#include "kernels/pooling.h"
#include "kernels/simd/vector.h"

#include <math.h>

enum { BLOCK = CG_POOL_CHANNEL_BLOCK };

// The cells of one window, for `channels` channels. Offsets are in elements.
typedef struct {
  int64_t output, first_cell, rows, columns, channels;
  int64_t row_step, column_step;
} region;

CG_INLINE region region_at(const cg_window *w, int64_t position, cg_place place, int64_t channel) {
  cg_taps ys = cg_taps_inside(&w->y, place.y), xs = cg_taps_inside(&w->x, place.x);
  return (region){position * w->channels + channel,
                  cg_cell_offset(w, place.image, ys.origin + ys.begin, xs.origin + xs.begin) + channel,
                  ys.end - ys.begin,
                  xs.end - xs.begin,
                  cg_min(BLOCK, w->channels - channel),
                  w->x.cells * w->channels,
                  w->channels};
}

#define FOR_EACH_CELL(r)                                                                       \
  for (int64_t row = 0; row < (r).rows; row++)                                                 \
    for (int64_t column = 0, cell = (r).first_cell + row * (r).row_step; column < (r).columns; \
         column++, cell += (r).column_step)
#define FOR_EACH_CHANNEL(r) CG_VECTOR_FOR (int64_t c = 0; c < (r).channels; c++)
#define IS_NAN(x) isnan((double)(x))

typedef void region_function(const cg_pool_job *job, region r);

CG_INLINE void for_positions(const cg_pool_job *shared, int64_t begin, int64_t end, region_function *pool) {
  const cg_pool_job job = *shared;
  const cg_window *w = &job.window;
  cg_place place = cg_place_of(w, begin);
  for (int64_t position = begin; position < end; position++, cg_place_advance(w, &place))
    for (int64_t channel = 0; channel < w->channels; channel += BLOCK)
      pool(&job, region_at(w, position, place, channel));
}

CG_INLINE void clear_item(const cg_pool_job *job, int64_t image, int64_t channel) {
  const cg_window *w = &job->window;
  size_t size = cg_dtype_size(job->dtype), cell_bytes = (size_t)w->channels * size;
  size_t cells = (size_t)(w->y.cells * w->x.cells),
         bytes = (size_t)cg_min(BLOCK, w->channels - channel) * size;
  char *to = (char *)job->to + (size_t)(cg_cell_offset(w, image, 0, 0) + channel) * size;
  if (bytes == cell_bytes)
    memset(to, 0, cells * bytes);
  else
    for (size_t cell = 0; cell < cells; cell++) memset(to + cell * cell_bytes, 0, bytes);
}

CG_INLINE void for_items(const cg_pool_job *shared, int64_t begin, int64_t end, region_function *spread) {
  const cg_pool_job job = *shared;
  const cg_window *w = &job.window;
  int64_t blocks = cg_ceil_div(w->channels, BLOCK);
  for (int64_t item = begin; item < end; item++) {
    int64_t image = item / blocks, channel = item % blocks * BLOCK;
    clear_item(&job, image, channel);
    int64_t position = image * w->y.windows * w->x.windows;
    for (cg_place place = {image, 0, 0}; place.image == image; cg_place_advance(w, &place))
      spread(&job, region_at(w, position++, place, channel));
  }
}

#define DEFINE_RANGE(name, loop) \
  static void name##_range(void *job, int64_t begin, int64_t end) { loop(job, begin, end, name); }

#define DEFINE_MAX(dtype, type, ...)                              \
  CG_INLINE void max_##type(const cg_pool_job *job, region r) {   \
    const type *from = job->from;                                 \
    type *to = (type *)job->to + r.output;                        \
    FOR_EACH_CELL(r) {                                            \
      const type *best = cell == r.first_cell ? from + cell : to; \
      FOR_EACH_CHANNEL(r) {                                       \
        type x = from[cell + c], most = best[c];                  \
        to[c] = (x > most) | IS_NAN(x) ? x : most;                \
      }                                                           \
    }                                                             \
  }                                                               \
  DEFINE_RANGE(max_##type, for_positions)
CG_EACH_numeric(DEFINE_MAX, )

#define WINS(x, maximum) (((x) == (maximum)) | IS_NAN(x))

#define DEFINE_OTHERS(dtype, type, ...)                                                                  \
  CG_INLINE void average_##type(const cg_pool_job *job, region r) {                                      \
    const type *from = job->from;                                                                        \
    type *to = (type *)job->to + r.output, sums[BLOCK] = {0}, count = (type)(r.rows * r.columns);        \
    FOR_EACH_CELL(r) { FOR_EACH_CHANNEL(r) sums[c] += from[cell + c]; }                                  \
    FOR_EACH_CHANNEL(r) to[c] = sums[c] / count;                                                         \
  }                                                                                                      \
                                                                                                         \
  CG_INLINE void average_gradient_##type(const cg_pool_job *job, region r) {                             \
    const type *from = (const type *)job->from + r.output;                                               \
    type *to = job->to, shares[BLOCK], count = (type)(r.rows * r.columns);                               \
    FOR_EACH_CHANNEL(r) shares[c] = from[c] / count;                                                     \
    FOR_EACH_CELL(r) { FOR_EACH_CHANNEL(r) to[cell + c] += shares[c]; }                                  \
  }                                                                                                      \
                                                                                                         \
  /* The first winner takes the gradient, and leaves zero for the others. */                             \
  CG_INLINE void max_gradient_##type(const cg_pool_job *job, region r) {                                 \
    const type *images = job->images, *maxima = (const type *)job->maxima + r.output;                    \
    const type *from = (const type *)job->from + r.output;                                               \
    type *to = job->to, left[BLOCK];                                                                     \
    FOR_EACH_CELL(r) {                                                                                   \
      FOR_EACH_CHANNEL(r) {                                                                              \
        type gradient = from[c];                                                                         \
        int wins = WINS(images[cell + c], maxima[c]);                                                    \
        to[cell + c] += wins ? gradient : 0;                                                             \
        left[c] = wins ? 0 : gradient;                                                                   \
      }                                                                                                  \
      from = left;                                                                                       \
    }                                                                                                    \
  }                                                                                                      \
                                                                                                         \
  /* It goes through the cells backwards, so that the first winner writes last. */                       \
  CG_INLINE void winners_##type(const cg_pool_job *job, region r) {                                      \
    const type *images = job->images, *maxima = (const type *)job->maxima + r.output, *from = job->from; \
    type *to = (type *)job->to + r.output;                                                               \
    FOR_EACH_CHANNEL(r) to[c] = 0;                                                                       \
    r.first_cell += (r.rows - 1) * r.row_step + (r.columns - 1) * r.column_step;                         \
    r.row_step = -r.row_step;                                                                            \
    r.column_step = -r.column_step;                                                                      \
    FOR_EACH_CELL(r) {                                                                                   \
      FOR_EACH_CHANNEL(r) to[c] = WINS(images[cell + c], maxima[c]) ? from[cell + c] : to[c];            \
    }                                                                                                    \
  }                                                                                                      \
  DEFINE_RANGE(average_##type, for_positions)                                                            \
  DEFINE_RANGE(winners_##type, for_positions)                                                            \
  DEFINE_RANGE(max_gradient_##type, for_items)                                                           \
  DEFINE_RANGE(average_gradient_##type, for_items)
CG_EACH_floating(DEFINE_OTHERS, )

#define INTEGER_ENTRY(dtype, type, ...) [dtype] = {max_##type##_range},
#define FLOATING_ENTRY(dtype, type, ...)                                         \
  [dtype] = {max_##type##_range, average_##type##_range, winners_##type##_range, \
             max_gradient_##type##_range, average_gradient_##type##_range},
const cg_pool_table CG_SIMD_TABLE(cg_pool_kernels) = {
    {CG_EACH_integer(INTEGER_ENTRY, ) CG_EACH_floating(FLOATING_ENTRY, )}};
