// Matrix products of any numeric type, on the thread pool.
#pragma once

#include "kernels/blas.h"

// For float32, the kernel that skips zeros when `a` turns out to be sparse, and otherwise our dense one.
// OpenBLAS on tiles takes float64, and CPUs for which we have no tuned loops. Integers get the plain loop.
bool cg_matmul(const cg_product *product, cg_error *error);

// The definition: one thread, one term at a time.
void cg_matmul_plain(const cg_product *product);
