// Matrix products of any numeric type, on the thread pool.
#pragma once

#include "kernels/blas.h"
#include "tensor/tensor.h"

// The product of the matrices in the last two axes, without its `c`.
cg_product cg_product_of(const cg_tensor *a, const cg_tensor *b, bool transpose_a, bool transpose_b);

// Whether cg_matmul gives it to the kernels of ours, and it is no special case for them. Some of its columns
// then have the same bits whether or not the others are computed.
bool cg_is_general_product(const cg_product *product);

// For float32, the kernel that skips zeros when `a` turns out to be sparse, and otherwise our dense one.
// OpenBLAS on tiles takes float64, and CPUs for which we have no tuned loops. Integers get the plain loop.
bool cg_matmul(const cg_product *product, cg_error *error);

// The definition: one thread, one term at a time.
void cg_matmul_plain(const cg_product *product);
