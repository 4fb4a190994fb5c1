// The parts of a partitioned variable, which a checkpoint stores under keys of their own.
#pragma once

#include "formats/table.h"
#include "tensor/tensor.h"

// A box within a tensor of the shape `whole`. A length is CG_ANY for all of an axis, and the start then 0.
typedef struct {
  cg_shape whole;
  int64_t starts[CG_MAX_RANK], lengths[CG_MAX_RANK];
} cg_tensor_slice;

// Reads TensorFlow's notation: "10 5 2,4:-" is rows 2 to 5 and all columns of a [10,5] tensor.
bool cg_tensor_slice_parse(const char *text, cg_tensor_slice *slice, cg_error *error);

// The same, for a slice that must have the shape `part`.
bool cg_tensor_slice_parse_for(const char *text, const cg_shape *part, cg_tensor_slice *slice,
                               cg_error *error);

// Whether it lies within its tensor. The functions below take only slices that do.
bool cg_tensor_slice_fits(const cg_tensor_slice *slice);

cg_shape cg_tensor_slice_shape(const cg_tensor_slice *slice);

// The key for a slice of the tensor `name`. It starts with a zero byte; `data` is NULL when out of memory.
cg_span cg_tensor_slice_key(cg_span name, const cg_tensor_slice *slice, cg_arena *arena);

// Copies the elements of a slice into the whole tensor, or out of it.
void cg_tensor_slice_insert(const cg_tensor_slice *slice, const cg_tensor *part, cg_tensor *whole);
void cg_tensor_slice_extract(const cg_tensor_slice *slice, const cg_tensor *whole, cg_tensor *part);
