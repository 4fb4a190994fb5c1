// Every kind of dataset. Each reads the inputs of its op in src/ops/dataset.c by position, and relies on the
// checks there.
#pragma once

#include "input/dataset.h"

// clang-format off
#define CG_EACH_DATASET_KIND(X)                                                            \
  X(range) X(tensors) X(slices) X(unbatch)                                                 \
  X(take) X(skip) X(shard) X(repeat) X(shuffle) X(zip) X(concatenate) X(cache) X(prefetch) \
  X(batch) X(padded_batch)                                                                 \
  X(map) X(filter) X(flat_map) X(generator)                                                \
  X(lines) X(records) X(fixed_records) X(csv)
// clang-format on

#define CG_DECLARE_DATASET_KIND(name) extern const cg_dataset_kind cg_##name##_dataset;
CG_EACH_DATASET_KIND(CG_DECLARE_DATASET_KIND)
