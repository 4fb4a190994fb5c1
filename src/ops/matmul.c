// Matrix products.
#include "kernels/matmul.h"
#include "ops/support/infer.h"

enum { SINGLE, BATCHED };

// Both ops list these attributes first.
static bool is_transposed(const cg_call *call, int input) { return call->node->attrs[input].integer; }

// The number of rows (axis 0) or columns (axis 1) of an operand's matrices, after transposing.
static int64_t side(const cg_call *call, int input, int axis) {
  const cg_shape *shape = cg_in(call, input);
  return cg_dim(shape, shape->rank - 2 + (axis ^ is_transposed(call, input)));
}

static cg_shape batch_of(const cg_shape *matrices) {
  cg_shape batch = *matrices;
  if (batch.rank != CG_ANY) batch.rank -= 2;
  return batch;
}

static bool infer_product(cg_call *call) {
  bool batched = call->node->op->variant == BATCHED;
  for (int input = 0; input < 2; input++)
    if (!(batched ? cg_with_rank_at_least(call, input, 2) : cg_with_rank(call, input, 2, NULL))) return false;
  int64_t inner = side(call, 0, 1);
  if (!cg_dim_merge(&inner, side(call, 1, 0)))
    return cg_invalid(
        call,
        "inner dimensions differ, %s%s and %s%s. Dimensions must be equal, but are %" PRId64 " and %" PRId64,
        CG_SHAPE_TEXT(cg_in(call, 0)), is_transposed(call, 0) ? " transposed" : "",
        CG_SHAPE_TEXT(cg_in(call, 1)), is_transposed(call, 1) ? " transposed" : "", inner, side(call, 1, 0));
  cg_shape a = batch_of(cg_in(call, 0)), b = batch_of(cg_in(call, 1)), *out = cg_out(call, 0);
  if (!cg_shape_broadcast(&a, &b, out))
    return cg_invalid(call, "the batch axes of %s and %s cannot be broadcast", CG_SHAPE_TEXT(cg_in(call, 0)),
                      CG_SHAPE_TEXT(cg_in(call, 1)));
  if (!batched) *out = CG_SCALAR_SHAPE;
  if (out->rank == CG_ANY) return true;
  out->dims[out->rank++] = side(call, 0, 0);
  out->dims[out->rank++] = side(call, 1, 1);
  return true;
}

// The matrix of an input that belongs to entry `index` of the broadcast batch.
static const void *matrix_at(const cg_tensor *operand, const cg_shape *batch, int64_t index) {
  const cg_shape *shape = &operand->shape;
  int64_t offset = 0, stride = shape->dims[shape->rank - 2] * shape->dims[shape->rank - 1];
  for (int back = 1; back <= shape->rank - 2; back++) {
    int64_t size = shape->dims[shape->rank - 2 - back];
    offset += index % size * stride;
    stride *= size;
    index /= batch->dims[batch->rank - back];
  }
  return (const char *)operand->data + offset * (int64_t)cg_dtype_size(operand->dtype);
}

static bool run_product(cg_call *call) {
  const cg_tensor *a = call->inputs[0], *b = call->inputs[1], *out = &call->outputs[0];
  cg_product p = cg_product_of(a, b, is_transposed(call, 0), is_transposed(call, 1));
  p.c = out->data;
  if (out->shape.rank == 2) return cg_matmul(&p, call->error);
  cg_shape batch = batch_of(&out->shape);
  for (int64_t index = 0; index < cg_shape_count(&batch) && p.m * p.n > 0; index++) {
    p.a = matrix_at(a, &batch, index);
    p.b = matrix_at(b, &batch, index);
    p.c = (void *)matrix_at(out, &batch, index);
    if (!cg_matmul(&p, call->error)) return false;
  }
  return true;
}

static cg_op ops[] = {
    {"MatMul", "a:T b:T", "product:T", "transpose_a:bool=false transpose_b:bool=false T:numeric",
     infer_product, run_product, CG_OP_MULTIPLIES, SINGLE},
    {"BatchMatMulV2", "x:T y:T", "T", "adj_x:bool=false adj_y:bool=false T:numeric", infer_product,
     run_product, 0, BATCHED},
};
CG_OP_FAMILY(matmul, ops);
