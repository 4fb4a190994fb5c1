// The methods that cg_convolve chooses from. No operand is empty.
//
// All see a convolution as outputs[positions, filters] = patches[positions, patch size] filter[patch size,
// filters], where a patch is what one window covers. They differ in how they avoid storing that matrix of
// patches.
#pragma once

#include "kernels/convolution.h"
#include "kernels/copy.h"

// Copies a cache-sized tile of patches at a time. It serves every convolution.
bool cg_convolve_by_patches(const cg_convolution *c, cg_error *error);

// The others take float32 with modest padding (padded_images.h), and are not depthwise.

// Reads the patches where they lie in the padded images. For the outputs and the filter's gradient.
bool cg_convolve_directly(const cg_convolution *c, cg_error *error);

// For the two gradients: skips the zeros in that of the outputs, as a max pool leaves them.
bool cg_sparse_convolution_pays(const cg_convolution *c);
bool cg_convolve_sparsely(const cg_convolution *c, cg_error *error);

// The filter's gradient sums over all positions. A task takes one slice of the filter and one part of the
// positions, and the parts' sums are then added in order.
enum { CG_GRADIENT_TASKS = 16 };

// The number of parts: a power of two, which the usual numbers of threads share evenly.
int64_t cg_gradient_parts(const cg_convolution *c, int64_t slices);

// to[columns, rows] = from[rows, columns], whatever shapes the tensors have.
static inline void cg_transpose_matrix(const cg_tensor *from, int64_t rows, int64_t columns, cg_tensor *to) {
  cg_copy_strided(&(cg_copy){2, {columns, rows}, {rows, 1}, {1, columns}}, to, from);
}
