// Matrix products of any numeric type, on the thread pool.
#pragma once

#include "kernels/blas.h"

// Picks a plain loop for tiny and integer products, the kernel that skips zeros when `a` turns out to be
// sparse, and otherwise OpenBLAS on tiles.
bool cg_matmul(const cg_product *product, cg_error *error);

// The definition: one thread, one term at a time.
void cg_matmul_plain(const cg_product *product);
