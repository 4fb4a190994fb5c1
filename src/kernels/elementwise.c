#include "kernels/elementwise.h"

#include "base/parallel.h"

#include <string.h>

typedef struct {
  cg_unary_loop *loop;
  const char *x;
  char *out;
  int64_t x_size, out_size;
} unary_job;

// Vector and scalar exp can differ in the last bit. Padding the tail to a whole vector makes equal inputs
// give equal outputs, wherever they lie in the tensor.
static void unary_range(void *context, int64_t begin, int64_t end) {
  enum { WIDEST_LANES = 16 };
  const unary_job *job = context;
  int64_t tail = (end - begin) % WIDEST_LANES, whole_end = end - tail;
  job->loop(job->x + begin * job->x_size, job->out + begin * job->out_size, whole_end - begin);
  if (tail == 0) return;
  double padded[WIDEST_LANES], result[WIDEST_LANES];
  memset(padded, 0x3F, sizeof padded); // ordinary numbers as floats and as doubles
  memcpy(padded, job->x + whole_end * job->x_size, (size_t)(tail * job->x_size));
  job->loop(padded, result, WIDEST_LANES);
  memcpy(job->out + whole_end * job->out_size, result, (size_t)(tail * job->out_size));
}

static void run_unary(cg_unary_loop *loop, const cg_tensor *x, cg_tensor *out) {
  unary_job job = {loop, x->data, out->data, (int64_t)cg_dtype_size(x->dtype),
                   (int64_t)cg_dtype_size(out->dtype)};
  cg_parallel_for(cg_tensor_count(x), cg_grain(1), unary_range, &job);
}

void cg_unary(cg_unary_function function, const cg_tensor *x, cg_tensor *out) {
  run_unary(cg_unary_loops()->loops[function][x->dtype], x, out);
}

void cg_unary_serial(cg_unary_function function, cg_dtype dtype, const void *x, void *out, int64_t count) {
  int64_t size = (int64_t)cg_dtype_size(dtype);
  unary_range(&(unary_job){cg_unary_loops()->loops[function][dtype], x, out, size, size}, 0, count);
}

void cg_cast(const cg_tensor *x, cg_tensor *out) {
  run_unary(cg_cast_loops()->loops[x->dtype][out->dtype], x, out);
}

// Axes are listed from the innermost out, with neighbours that broadcast alike joined into one.
typedef struct {
  cg_binary_loop *loop;
  const char *x, *y;
  char *out;
  int64_t out_size;
  int rank;
  int64_t dims[CG_MAX_RANK], x_strides[CG_MAX_RANK], y_strides[CG_MAX_RANK]; // strides in bytes; 0 repeats
} binary_job;

static int64_t size_from_end(const cg_shape *shape, int back) {
  return back <= shape->rank ? shape->dims[shape->rank - back] : 1;
}

static void join_axes(binary_job *job, const cg_tensor *x, const cg_tensor *y, const cg_shape *shape) {
  int64_t x_stride = (int64_t)cg_dtype_size(x->dtype), y_stride = x_stride;
  job->rank = 0;
  job->dims[0] = 1;
  job->x_strides[0] = job->y_strides[0] = x_stride;
  for (int back = 1; back <= shape->rank; back++) {
    int64_t size = size_from_end(shape, back);
    if (size == 1) continue;
    bool x_moves = size_from_end(&x->shape, back) > 1, y_moves = size_from_end(&y->shape, back) > 1;
    int last = job->rank - 1;
    if (last >= 0 && x_moves == (job->x_strides[last] > 0) && y_moves == (job->y_strides[last] > 0)) {
      job->dims[last] *= size;
    } else {
      job->dims[job->rank] = size;
      job->x_strides[job->rank] = x_moves ? x_stride : 0;
      job->y_strides[job->rank++] = y_moves ? y_stride : 0;
    }
    if (x_moves) x_stride *= size;
    if (y_moves) y_stride *= size;
  }
}

static void binary_range(void *context, int64_t begin, int64_t end) {
  const binary_job *job = context;
  cg_repeat repeat = job->x_strides[0] == 0   ? CG_REPEAT_X
                     : job->y_strides[0] == 0 ? CG_REPEAT_Y
                                              : CG_REPEAT_NEITHER;
  int64_t index[CG_MAX_RANK] = {0};
  int64_t rest = begin;
  for (int axis = 0; axis < job->rank && rest > 0; axis++) {
    index[axis] = rest % job->dims[axis];
    rest /= job->dims[axis];
  }
  while (begin < end) {
    const char *x = job->x, *y = job->y;
    for (int axis = 0; axis < job->rank; axis++) {
      x += index[axis] * job->x_strides[axis];
      y += index[axis] * job->y_strides[axis];
    }
    int64_t count = cg_min(job->dims[0] - index[0], end - begin);
    job->loop(x, y, job->out + begin * job->out_size, count, repeat);
    begin += count;
    index[0] = 0;
    for (int axis = 1; axis < job->rank && ++index[axis] == job->dims[axis]; axis++) index[axis] = 0;
  }
}

// Small operands of which one is a single value, or a run that the other repeats, need no walk over axes.
static bool run_simply(cg_binary_loop *loop, const cg_tensor *x, const cg_tensor *y, cg_tensor *out) {
  int64_t count = cg_tensor_count(out), x_count = cg_tensor_count(x), y_count = cg_tensor_count(y);
  if (count == 0 || count > cg_grain(1) || (x_count < count && y_count < count)) return false;
  int64_t run = cg_min(x_count, y_count);
  if (run == count || run == 1) {
    loop(x->data, y->data, out->data, count,
         run == count   ? CG_REPEAT_NEITHER
         : x_count == 1 ? CG_REPEAT_X
                        : CG_REPEAT_Y);
    return true;
  }
  if (y_count != run || size_from_end(&y->shape, 1) != run) return false;
  size_t x_bytes = (size_t)run * cg_dtype_size(x->dtype), out_bytes = (size_t)run * cg_dtype_size(out->dtype);
  char *from = x->data, *to = out->data;
  for (int64_t done = 0; done < count; done += run, from += x_bytes, to += out_bytes)
    loop(from, y->data, to, run, CG_REPEAT_NEITHER);
  return true;
}

void cg_broadcast_loop(cg_binary_loop *loop, const cg_tensor *x, const cg_tensor *y, cg_tensor *out) {
  if (run_simply(loop, x, y, out)) return;
  binary_job job;
  job.loop = loop;
  job.x = x->data;
  job.y = y->data;
  job.out = out->data;
  job.out_size = (int64_t)cg_dtype_size(out->dtype);
  join_axes(&job, x, y, &out->shape);
  cg_parallel_for(cg_tensor_count(out), cg_grain(1), binary_range, &job);
}

void cg_binary(cg_binary_function function, const cg_tensor *x, const cg_tensor *y, cg_tensor *out) {
  cg_broadcast_loop(cg_binary_loops()->loops[function][x->dtype], x, y, out);
}
