#include "kernels/resize.h"

#include "base/parallel.h"

#include <math.h>
#include <string.h>

typedef struct {
  int64_t index;
  float weight;
} tap;

// Along one axis, each output is a weighted sum of `count` inputs.
typedef struct {
  int64_t in, out, count;
  tap *taps; // [out, count]
  cg_buffer *memory;
} axis_taps;

static int64_t clamp(int64_t index, int64_t size) { return cg_max(0, cg_min(index, size - 1)); }

// The cubic convolution kernel, at a distance of at most 2.
static float cubic(double a, double x) {
  return (float)(x <= 1 ? ((a + 2) * x - (a + 3)) * x * x + 1 : ((a * x - 5 * a) * x + 8 * a) * x - 4 * a);
}

// TensorFlow rounds the position to 1/1024. With half-pixel centres it leaves out what lies beyond the edge;
// without, it repeats the edge.
static void set_cubic_taps(tap *taps, float position, int64_t size, bool half_pixel_centers) {
  int64_t base = (int64_t)floorf(position);
  double fraction = (double)lrintf((position - (float)base) * 1024) / 1024;
  float sum = 0;
  for (int k = 0; k < 4; k++) {
    int64_t index = base - 1 + k;
    float weight = cubic(half_pixel_centers ? -0.5 : -0.75, fabs(k - 1 - fraction));
    taps[k] = (tap){clamp(index, size), half_pixel_centers && index != clamp(index, size) ? 0 : weight};
    sum += taps[k].weight;
  }
  for (int k = 0; half_pixel_centers && sum != 0 && k < 4; k++) taps[k].weight *= 1 / sum;
}

static void set_area_taps(tap *taps, const axis_taps *axis, int64_t at, float scale) {
  float begin = (float)at * scale, end = (float)(at + 1) * scale;
  for (int64_t k = 0, index = (int64_t)begin; k < axis->count; k++, index++) {
    float covered = fminf((float)(index + 1), end) - fmaxf((float)index, begin);
    taps[k] = (tap){clamp(index, axis->in), fmaxf(covered, 0) / scale};
  }
}

static void set_taps(const cg_resizing *how, const axis_taps *axis, int64_t at, float scale) {
  tap *taps = axis->taps + at * axis->count;
  float centre = ((float)at + (how->half_pixel_centers ? 0.5F : 0)) * scale;
  float position = centre - (how->half_pixel_centers ? 0.5F : 0), below = floorf(position);
  switch (how->method) {
  case CG_NEAREST:
    taps[0] = (tap){clamp((int64_t)(how->align_corners ? roundf(centre) : floorf(centre)), axis->in), 1};
    break;
  case CG_BILINEAR:
    taps[0] = (tap){clamp((int64_t)below, axis->in), 1 - (position - below)};
    taps[1] = (tap){clamp((int64_t)ceilf(position), axis->in), position - below};
    break;
  case CG_BICUBIC: set_cubic_taps(taps, position, axis->in, how->half_pixel_centers); break;
  case CG_AREA: set_area_taps(taps, axis, at, scale); break;
  }
}

static bool make_taps(const cg_resizing *how, int64_t in, int64_t out, axis_taps *axis) {
  float scale = how->align_corners && out > 1 ? (float)(in - 1) / (float)(out - 1) : (float)in / (float)out;
  if (how->method == CG_AREA && scale == 0)
    scale = 1; // one pixel with aligned corners, which all outputs repeat
  int64_t counts[] = {[CG_NEAREST] = 1,
                      [CG_BILINEAR] = 2,
                      [CG_BICUBIC] = 4,
                      [CG_AREA] = (int64_t)ceilf(scale) + (scale != floorf(scale))};
  *axis = (axis_taps){in, out, counts[how->method]};
  axis->memory = cg_buffer_new((size_t)(out * axis->count) * sizeof(tap));
  if (!axis->memory) return false;
  axis->taps = (tap *)axis->memory->data;
  for (int64_t at = 0; at < out; at++) set_taps(how, axis, at, scale);
  return true;
}

typedef struct {
  axis_taps y, x;
  int64_t channels;
  const cg_tensor *from;
  cg_tensor *to;
  int64_t grain;
  bool needs_lines;
  float *lines; // for each task, a row that has been resized only vertically
} resize_job;

// copy_nearest, interpolate_* and sum_taps_* fill the output rows [begin, end), which are counted through the
// batch.

static void copy_nearest(void *context, int64_t begin, int64_t end) {
  const resize_job *job = context;
  int64_t pixel = job->channels * (int64_t)cg_dtype_size(job->from->dtype);
  char *to = (char *)job->to->data + begin * job->x.out * pixel;
  for (int64_t row = begin; row < end; row++) {
    int64_t source = row / job->y.out * job->y.in + job->y.taps[row % job->y.out].index;
    const char *from = (const char *)job->from->data + source * job->x.in * pixel;
    for (int64_t x = 0; x < job->x.out; x++)
      to = mempcpy(to, from + job->x.taps[x].index * pixel, (size_t)pixel);
  }
}

// In this form an even area stays exactly even, which a weighted sum does not promise.
static inline float mix(float a, float b, float share_of_b) { return a + (b - a) * share_of_b; }

static void sum_across(const resize_job *job, const float *line, float *to) {
  int64_t channels = job->channels, count = job->x.count;
  for (const tap *xs = job->x.taps; xs < job->x.taps + job->x.out * count; xs += count) {
    for (int64_t c = 0; c < channels; c++) {
      float sum = 0;
      for (int64_t k = 0; k < count; k++) sum += line[xs[k].index * channels + c] * xs[k].weight;
      *to++ = sum;
    }
  }
}

#define DEFINE_ROWS(dtype, type, ...)                                                               \
  static void interpolate_##type(void *context, int64_t begin, int64_t end) {                       \
    const resize_job *job = context;                                                                \
    int64_t channels = job->channels, stride = job->x.in * channels;                                \
    float *to = (float *)job->to->data + begin * job->x.out * channels;                             \
    for (int64_t row = begin; row < end; row++) {                                                   \
      const type *image = (const type *)job->from->data + row / job->y.out * job->y.in * stride;    \
      const tap *ys = job->y.taps + row % job->y.out * 2, *xs = job->x.taps;                        \
      const type *top = image + ys[0].index * stride, *bottom = image + ys[1].index * stride;       \
      for (float down = ys[1].weight; xs < job->x.taps + 2 * job->x.out; xs += 2, to += channels) { \
        int64_t left = xs[0].index * channels, right = xs[1].index * channels;                      \
        float across = xs[1].weight;                                                                \
        for (int64_t c = 0; c < channels; c++)                                                      \
          to[c] = mix(mix((float)top[left + c], (float)top[right + c], across),                     \
                      mix((float)bottom[left + c], (float)bottom[right + c], across), down);        \
      }                                                                                             \
    }                                                                                               \
  }                                                                                                 \
  static void sum_taps_##type(void *context, int64_t begin, int64_t end) {                          \
    const resize_job *job = context;                                                                \
    int64_t stride = job->x.in * job->channels;                                                     \
    float *restrict line = job->lines + begin / job->grain * stride;                                \
    for (int64_t row = begin; row < end; row++) {                                                   \
      const type *image = (const type *)job->from->data + row / job->y.out * job->y.in * stride;    \
      const tap *ys = job->y.taps + row % job->y.out * job->y.count;                                \
      memset(line, 0, (size_t)stride * sizeof *line);                                               \
      for (const tap *y = ys; y < ys + job->y.count; y++) {                                         \
        const type *restrict from = image + y->index * stride;                                      \
        float weight = y->weight;                                                                   \
        for (int64_t k = 0; k < stride; k++) line[k] += (float)from[k] * weight;                    \
      }                                                                                             \
      sum_across(job, line, (float *)job->to->data + row * job->x.out * job->channels);             \
    }                                                                                               \
  }
CG_EACH_numeric(DEFINE_ROWS, )

// Adds the gradients of the images [begin, end) to the pixels that they came from.
#define DEFINE_SPREAD(from_type, to_type)                                                            \
  static void spread_##from_type##_to_##to_type(void *context, int64_t begin, int64_t end) {         \
    const resize_job *job = context;                                                                 \
    int64_t channels = job->channels, stride = job->x.in * channels;                                 \
    for (int64_t row = begin * job->y.out; row < end * job->y.out; row++) {                          \
      const from_type *from = (const from_type *)job->from->data + row * job->x.out * channels;      \
      const tap *ys = job->y.taps + row % job->y.out * job->y.count;                                 \
      for (const tap *y = ys; y < ys + job->y.count; y++) {                                          \
        to_type *to = (to_type *)job->to->data + (row / job->y.out * job->y.in + y->index) * stride; \
        for (int64_t at = 0; at < job->x.out; at++) {                                                \
          const tap *xs = job->x.taps + at * job->x.count;                                           \
          for (const tap *x = xs; x < xs + job->x.count; x++)                                        \
            for (int64_t c = 0; c < channels; c++)                                                   \
              to[x->index * channels + c] += from[at * channels + c] * (y->weight * x->weight);      \
        }                                                                                            \
      }                                                                                              \
    }                                                                                                \
  }
DEFINE_SPREAD(float, float)
DEFINE_SPREAD(float, double)
DEFINE_SPREAD(double, double)

// Each item of the task covers `rows` of the resized rows.
static bool run_job(const cg_resizing *how, resize_job job, const cg_shape *original, const cg_shape *resized,
                    int64_t rows, cg_range_task *task, cg_error *error) {
  if (cg_shape_count(resized) == 0) return true;
  job.channels = resized->dims[3];
  bool has_memory = make_taps(how, original->dims[1], resized->dims[1], &job.y) &&
                    make_taps(how, original->dims[2], resized->dims[2], &job.x);
  int64_t items = resized->dims[0] * resized->dims[1] / rows;
  job.grain = cg_grain(rows * job.x.out * job.channels * job.x.count / 4);
  int64_t line_count = job.needs_lines ? cg_ceil_div(items, job.grain) : 0;
  cg_tensor lines = {0};
  has_memory = has_memory &&
               cg_tensor_new(&lines, CG_FLOAT32, (cg_shape){3, {line_count, job.x.in, job.channels}}, error);
  job.lines = lines.data;
  if (has_memory) cg_parallel_for(items, job.grain, task, &job);
  cg_tensor_release(&lines);
  cg_buffer_release(job.y.memory);
  cg_buffer_release(job.x.memory);
  return has_memory || cg_fail_memory(error);
}

#define PICK_ROWS(kind, type, ...)                          \
  if (images->dtype == (kind) && how->method != CG_NEAREST) \
    task = how->method == CG_BILINEAR ? interpolate_##type : sum_taps_##type;

bool cg_resize(const cg_resizing *how, const cg_tensor *images, cg_tensor *resized, cg_error *error) {
  cg_range_task *task = copy_nearest;
  CG_EACH_numeric(PICK_ROWS, );
  return run_job(how,
                 (resize_job){.from = images,
                              .to = resized,
                              .needs_lines = how->method == CG_BICUBIC || how->method == CG_AREA},
                 &images->shape, &resized->shape, 1, task, error);
}

bool cg_resize_gradient(const cg_resizing *how, const cg_tensor *resized, cg_tensor *images,
                        cg_error *error) {
  cg_range_task *task = images->dtype == CG_FLOAT32    ? spread_float_to_float
                        : resized->dtype == CG_FLOAT32 ? spread_float_to_double
                                                       : spread_double_to_double;
  memset(images->data, 0, cg_tensor_bytes(images));
  return run_job(how, (resize_job){.from = resized, .to = images}, &images->shape, &resized->shape,
                 resized->shape.dims[1], task, error);
}
