// Softmax and the cross-entropies built on it, over the last axis of float32 or float64 logits.
#pragma once

#include "kernels/dispatch.h"
#include "tensor/tensor.h"

typedef enum {
  CG_SOFTMAX,        // out = softmax(logits)
  CG_LOG_SOFTMAX,    // out = log(softmax(logits))
  CG_DENSE_ENTROPY,  // labels: [rows, classes]; out = softmax(logits) - labels
  CG_SPARSE_ENTROPY, // labels: [rows], each a valid class; out = softmax(logits) - one_hot(labels)
} cg_softmax_form;

// `losses`, of shape [rows], and `labels` belong to the two entropies. `out` must not overlap an input.
typedef struct {
  cg_softmax_form form;
  const cg_tensor *logits, *labels;
  cg_tensor *out, *losses;
} cg_softmax_job;

typedef struct {
  void (*rows[CG_DTYPE_COUNT])(void *job, int64_t begin, int64_t end);
} cg_softmax_table;
CG_DECLARE_SIMD(cg_softmax_table, cg_softmax_kernels)

void cg_softmax(cg_softmax_job job);
