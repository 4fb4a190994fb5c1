// Copies between strided views. Transposing, slicing, tiling, joining, padding and filling are all this.
// Elements are copied as plain bytes: the caller retains strings.
#pragma once

#include "tensor/tensor.h"

enum { CG_MAX_COPY_RANK = 2 * CG_MAX_RANK };

// Strides are in elements. A source's may be zero or negative; a destination's must not overlap itself.
typedef struct {
  int rank;
  int64_t dims[CG_MAX_COPY_RANK], to_strides[CG_MAX_COPY_RANK], from_strides[CG_MAX_COPY_RANK];
  int64_t to_offset, from_offset;
} cg_copy;

// The block `dims` at the origins of two tensors of its rank. Adjust the offsets and strides from there.
cg_copy cg_copy_block(const cg_shape *dims, const cg_shape *to, const cg_shape *from);

void cg_copy_strided(const cg_copy *copy, cg_tensor *to, const cg_tensor *from);

// Copies `rows` runs of `length` elements, which start a stride apart.
void cg_copy_rows(cg_tensor *to, int64_t to_stride, const cg_tensor *from, int64_t from_stride, int64_t rows,
                  int64_t length);

// Repeats `from` along the axes that it lacks or that have size 1, as in broadcasting.
void cg_copy_broadcast(cg_tensor *to, const cg_tensor *from);

void cg_fill_zeros(cg_tensor *tensor);
