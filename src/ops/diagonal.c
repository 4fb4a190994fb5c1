// Diagonals and bands of matrices.
#include "kernels/copy.h"
#include "ops/support/indices.h"
#include "ops/support/matrices.h"

#include <string.h>

// Diag and DiagPart see a whole tensor as one square matrix; the others work on the last two axes.
enum { BATCHED, WHOLE };

// Copies between `matrices` and `diagonals`, in the direction of `to`, which is one of them.
static void copy_diagonals(const cg_call *call, cg_tensor *to, const cg_tensor *matrices,
                           const cg_tensor *diagonals) {
  int64_t count = cg_tensor_count(diagonals);
  if (count == 0) return;
  bool whole = call->node->op->variant == WHOLE;
  int64_t length = whole ? count : diagonals->shape.dims[diagonals->shape.rank - 1];
  int64_t columns = whole ? count : matrices->shape.dims[matrices->shape.rank - 1];
  cg_copy copy = {.rank = 2, .dims = {count / length, length}};
  int64_t *spread = to == matrices ? copy.to_strides : copy.from_strides;
  int64_t *packed = to == matrices ? copy.from_strides : copy.to_strides;
  spread[0] = cg_tensor_count(matrices) / copy.dims[0];
  spread[1] = columns + 1;
  packed[0] = length;
  packed[1] = 1;
  cg_copy_strided(&copy, to, to == matrices ? diagonals : matrices);
}

static bool run_diag(cg_call *call) {
  cg_fill_zeros(&call->outputs[0]);
  copy_diagonals(call, &call->outputs[0], &call->outputs[0], call->inputs[0]);
  return true;
}

static bool run_diag_part(cg_call *call) {
  copy_diagonals(call, &call->outputs[0], call->inputs[0], &call->outputs[0]);
  return true;
}

static bool run_set_diag(cg_call *call) {
  memcpy(call->outputs[0].data, call->inputs[0]->data, cg_tensor_bytes(call->inputs[0]));
  copy_diagonals(call, &call->outputs[0], &call->outputs[0], call->inputs[1]);
  return true;
}

static bool infer_diag(cg_call *call) {
  const cg_shape *shape = cg_in(call, 0);
  if (!cg_with_rank_at_least(call, 0, 1)) return false;
  *cg_out(call, 0) = *shape;
  int first = call->node->op->variant == WHOLE ? 0 : shape->rank - 1;
  return shape->rank == CG_ANY || cg_append_axes(call, cg_out(call, 0), shape, first, shape->rank);
}

static bool infer_diag_part(cg_call *call) {
  const cg_shape *shape = cg_in(call, 0);
  if (shape->rank == CG_ANY) return true;
  cg_shape half = *shape;
  half.rank /= 2;
  bool repeats = shape->rank > 0 && shape->rank % 2 == 0;
  for (int axis = 0; repeats && axis < half.rank; axis++)
    repeats = cg_dim_merge(&half.dims[axis], shape->dims[half.rank + axis]);
  *cg_out(call, 0) = half;
  return repeats ||
         cg_invalid(call,
                    "'input' must have a shape that repeats, as [3,3] and [2,5,2,5] do, but has %s. "
                    "For other matrices use matrix_diag_part",
                    CG_SHAPE_TEXT(shape));
}

static bool infer_matrix_diag_part(cg_call *call) {
  cg_matrices a;
  if (!cg_with_matrices(call, 0, &a)) return false;
  *cg_out(call, 0) = cg_batch_of_vectors(a.batch, cg_smaller_side(&a));
  return true;
}

static bool infer_set_diag(cg_call *call) {
  cg_matrices a;
  if (!cg_with_matrices(call, 0, &a) || !cg_with_rank_at_least(call, 1, 1)) return false;
  cg_shape diagonals = cg_batch_of_vectors(a.batch, cg_smaller_side(&a));
  if (!cg_shape_compatible(&diagonals, cg_in(call, 1)))
    return cg_invalid(call, "for an input of shape %s, 'diagonal' must have the shape %s, but has %s",
                      CG_SHAPE_TEXT(cg_in(call, 0)), CG_SHAPE_TEXT(&diagonals),
                      CG_SHAPE_TEXT(cg_in(call, 1)));
  return cg_infer_like_input(call);
}

static bool infer_band(cg_call *call) {
  cg_matrices a;
  return cg_with_matrices(call, 0, &a) && cg_with_rank(call, 1, 0, NULL) && cg_with_rank(call, 2, 0, NULL) &&
         cg_infer_like_input(call);
}

// The number of diagonals to keep on one side: input 1 counts those below, and input 2 those above.
static bool band_width(const cg_call *call, int input, int64_t side, int64_t *width) {
  int64_t given = cg_tensor_get_int(call->inputs[input], 0);
  *width = given < 0 ? side : given;
  return given <= side ||
         cg_invalid(call, "%s must be negative or at most the number of %s, %" PRId64 ", but is %" PRId64,
                    cg_in_name(call, input), input == 1 ? "rows" : "columns", side, given);
}

static bool run_band(cg_call *call) {
  const cg_tensor *input = call->inputs[0];
  int64_t rows = input->shape.dims[input->shape.rank - 2], columns = input->shape.dims[input->shape.rank - 1];
  int64_t below, above, size = (int64_t)cg_dtype_size(input->dtype), count = cg_tensor_count(input);
  if (!band_width(call, 1, rows, &below) || !band_width(call, 2, columns, &above)) return false;
  cg_fill_zeros(&call->outputs[0]);
  for (int64_t line = 0; line * columns < count; line++) {
    int64_t row = line % rows, begin = cg_max(row - below, 0), end = cg_min(row + above + 1, columns);
    int64_t at = (line * columns + begin) * size;
    if (begin < end)
      memcpy((char *)call->outputs[0].data + at, (const char *)input->data + at,
             (size_t)((end - begin) * size));
  }
  return true;
}

static cg_op ops[] = {
    {"Diag", "diagonal:T", "T", "T:numeric", infer_diag, run_diag, 0, WHOLE},
    {"DiagPart", "input:T", "diagonal:T", "T:numeric", infer_diag_part, run_diag_part, 0, WHOLE},
    {"MatrixDiag", "diagonal:T", "T", "T:plain", infer_diag, run_diag, 0, BATCHED},
    {"MatrixDiagPart", "input:T", "diagonal:T", "T:plain", infer_matrix_diag_part, run_diag_part, 0, BATCHED},
    {"MatrixSetDiag", "input:T diagonal:T", "T", "T:plain", infer_set_diag, run_set_diag, 0, BATCHED},
    {"MatrixBandPart", "input:T num_lower:Tindex num_upper:Tindex", "band:T", "T:plain Tindex:index=int64",
     infer_band, run_band},
};
CG_OP_FAMILY(diagonal, ops);
