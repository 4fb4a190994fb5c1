// Random tensors.
#include "graph/rows.h"
#include "ops/support/stream.h"

enum { BLOCKS_PER_VALUE = 256 }; // what TensorFlow sets aside, however few it uses
enum { UNIFORM, NORMAL, TRUNCATED_NORMAL };

static cg_stream stream_for_output(const cg_call *call) {
  return cg_reserve_stream(call, (uint64_t)cg_tensor_count(&call->outputs[0]) * BLOCKS_PER_VALUE);
}

static bool infer_random(cg_call *call) {
  return cg_with_scalars(call, 1, call->node->input_count) && cg_shape_from_input(call, 0, cg_out(call, 0));
}

static bool run_random(cg_call *call) {
  static void (*const fill[])(cg_stream, cg_tensor *) = {cg_random_uniform, cg_random_normal,
                                                         cg_random_truncated_normal};
  fill[call->node->op->variant](stream_for_output(call), &call->outputs[0]);
  return true;
}

// A block of the stream gives 16 bytes, and each row must start with one.
enum { STREAM_BLOCK_BYTES = 16 };

static int64_t row_bytes(const cg_call *call) {
  const cg_shape *shape = cg_out(call, 0);
  return cg_shape_span(shape, 1, shape->rank) * (int64_t)cg_dtype_size(call->outputs->dtype);
}

static bool cut_random(cg_call *call, bool *by_rows) {
  by_rows[0] = false;
  return call->node->op->variant != TRUNCATED_NORMAL && row_bytes(call) % STREAM_BLOCK_BYTES == 0;
}

static cg_buffer *reserve_for_blocks(cg_call *call) {
  cg_buffer *shared = cg_buffer_new(sizeof(cg_stream));
  if (shared) *(cg_stream *)shared->data = stream_for_output(call);
  return shared;
}

static void fill_block(cg_call *call, const cg_row_block *block) {
  cg_stream stream = *(const cg_stream *)block->shared;
  stream.block += (uint64_t)(block->first_row * row_bytes(call) / STREAM_BLOCK_BYTES);
  (call->node->op->variant == UNIFORM ? cg_random_uniform : cg_random_normal)(stream, call->outputs);
}

static const cg_row_form random_by_rows = {cut_random, reserve_for_blocks, fill_block};

static bool run_integers(cg_call *call) {
  int64_t low = cg_tensor_get_int(call->inputs[1], 0), high = cg_tensor_get_int(call->inputs[2], 0);
  if (cg_tensor_count(&call->outputs[0]) == 0) return true;
  if (low >= high) return cg_invalid(call, "Need minval < maxval, got %" PRId64 " >= %" PRId64, low, high);
  cg_random_integers(stream_for_output(call), low, high, &call->outputs[0]);
  return true;
}

#define RANDOM(name, distribution)                                                              \
  {                                                                                             \
    name, "shape:T", "dtype", CG_SEED_ATTRS "dtype:floating T:index", infer_random, run_random, \
        CG_OP_STATEFUL, distribution, &random_by_rows                                           \
  }

static cg_op ops[] = {
    RANDOM("RandomUniform", UNIFORM),
    RANDOM("RandomStandardNormal", NORMAL),
    RANDOM("TruncatedNormal", TRUNCATED_NORMAL),
    {"RandomUniformInt", "shape:T minval:Tout maxval:Tout", "Tout", CG_SEED_ATTRS "Tout:index T:index",
     infer_random, run_integers, CG_OP_STATEFUL},
};
CG_OP_FAMILY(random, ops);
