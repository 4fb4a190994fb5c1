// TensorFlow's random streams, bit for bit: Philox4x32-10 and its ways of turning words into values.
// docs/formats.md has the definitions.
#pragma once

#include "kernels/dispatch.h"
#include "tensor/tensor.h"

// Block j of a stream is Philox of the counter (block + j, seed2) under the key `seed`.
typedef struct {
  uint64_t seed, seed2, block;
} cg_stream;

typedef struct {
  // Writes four words for each of `blocks` blocks. With `as_floats`, each becomes a float in [0, 1).
  void (*generate)(cg_stream stream, int64_t blocks, bool as_floats, uint32_t *words);
} cg_philox_table;
CG_DECLARE_SIMD(cg_philox_table, cg_philox_kernels)

// One block, from the reference implementation.
void cg_philox_block(cg_stream stream, uint32_t words[4]);

// Each fills a float32 or float64 tensor.
void cg_random_uniform(cg_stream stream, cg_tensor *out);
void cg_random_normal(cg_stream stream, cg_tensor *out);
void cg_random_truncated_normal(cg_stream stream, cg_tensor *out);

// Fills an int32 or int64 tensor from [low, high).
void cg_random_integers(cg_stream stream, int64_t low, int64_t high, cg_tensor *out);
