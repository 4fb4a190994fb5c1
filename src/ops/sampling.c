// Drawing classes by their logits, and shuffling.
#include "kernels/draws.h"
#include "ops/support/stream.h"

#include <math.h>
#include <string.h>

static bool infer_multinomial(cg_call *call) {
  cg_shape logits;
  int64_t samples;
  if (!cg_with_rank(call, 0, 2, &logits) || !cg_size_from_input(call, 1, &samples)) return false;
  *cg_out(call, 0) = cg_matrix_shape(logits.dims[0], samples);
  return logits.dims[1] != 0 || cg_invalid(call, "num_classes should be positive, got 0");
}

// Running totals of one row's weights. A logit that is not finite has no weight.
static void accumulate_weights(const cg_tensor *logits, int64_t row, double *totals) {
  int64_t classes = logits->shape.dims[1];
  double largest = -INFINITY, total = 0;
  for (int64_t k = 0, at = row * classes; k < classes; k++, at++) {
    totals[k] =
        logits->dtype == CG_FLOAT32 ? ((const float *)logits->data)[at] : ((const double *)logits->data)[at];
    if (isfinite(totals[k]) && totals[k] > largest) largest = totals[k];
  }
  for (int64_t k = 0; k < classes; k++) {
    total += isfinite(totals[k]) ? exp(totals[k] - largest) : 0;
    totals[k] = total;
  }
}

static int64_t first_above(const double *totals, int64_t count, double value) {
  int64_t low = 0, high = count;
  while (low < high) {
    int64_t middle = low + (high - low) / 2;
    if (totals[middle] > value)
      high = middle;
    else
      low = middle + 1;
  }
  return low;
}

// The rows draw one after another, as TensorFlow's do on one thread.
static bool run_multinomial(cg_call *call) {
  enum { BLOCKS_PER_SAMPLE = 512 }; // what TensorFlow sets aside
  cg_tensor *out = &call->outputs[0], scratch = {0};
  int64_t rows = out->shape.dims[0], samples = out->shape.dims[1], classes = cg_in(call, 0)->dims[1];
  if (rows * samples == 0) return true;
  if (!cg_tensor_new(&scratch, CG_FLOAT64, cg_vector_shape(classes), call->error)) return false;
  double *totals = scratch.data;
  cg_draws draws = {
      .stream = cg_reserve_stream(call, (uint64_t)(rows * cg_round_up(samples, 4)) * BLOCKS_PER_SAMPLE)};
  for (int64_t row = 0; row < rows; row++) {
    accumulate_weights(call->inputs[0], row, totals);
    for (int64_t k = 0; k < samples; k++)
      cg_tensor_set_int(out, row * samples + k,
                        first_above(totals, classes, cg_draw_fraction(&draws) * totals[classes - 1]));
  }
  cg_tensor_release(&scratch);
  return true;
}

static void swap_bytes(char *a, char *b, size_t size) {
  char held[256];
  for (size_t at = 0; at < size && a != b; at += sizeof held) {
    size_t part = size - at < sizeof held ? size - at : sizeof held;
    memcpy(held, a + at, part);
    memcpy(a + at, b + at, part);
    memcpy(b + at, held, part);
  }
}

// Fisher and Yates's shuffle, from the front.
static bool run_shuffle(cg_call *call) {
  const cg_tensor *input = call->inputs[0];
  char *data = memcpy(call->outputs[0].data, input->data, cg_tensor_bytes(input));
  if (cg_tensor_count(input) <= 1) return true;
  size_t rows = (size_t)input->shape.dims[0], row_size = cg_tensor_bytes(input) / rows;
  cg_draws draws = {.stream = cg_reserve_stream(call, (uint64_t)cg_ceil_div((int64_t)rows - 1, 4))};
  for (size_t row = 0; row + 1 < rows; row++)
    swap_bytes(data + row * row_size, data + (row + cg_draw_word(&draws) % (rows - row)) * row_size,
               row_size);
  return true;
}

static cg_op ops[] = {
    {"Multinomial", "logits:T num_samples:int32", "output_dtype",
     CG_SEED_ATTRS "T:floating output_dtype:index=int64", infer_multinomial, run_multinomial, CG_OP_STATEFUL},
    {"RandomShuffle", "value:T", "T", CG_SEED_ATTRS "T:any", cg_infer_like_input, run_shuffle,
     CG_OP_STATEFUL | CG_OP_MOVES},
};
CG_OP_FAMILY(sampling, ops);
