// Float32 images with their padding written out as zeros. An element of a patch then lies at the sum of two
// offsets: that of its window, and that of its place in any window.
#pragma once

#include "kernels/window.h"
#include "tensor/tensor.h"

// Whether the padded images are at most a few times as large. What follows needs that.
bool cg_padding_is_modest(const cg_window *w);

// The same windows, over the padded images.
cg_window cg_padded_window(const cg_window *w);

// `padded` shares the images' memory if there is no padding.
bool cg_pad_images(const cg_window *w, const cg_tensor *images, cg_tensor *padded, cg_error *error);

// Copies one image out of its padding.
void cg_crop_image(const cg_window *w, const float *padded, float *image);

// The offsets of the windows at the positions [first, first + count). `padded` is a cg_padded_window.
void cg_window_offsets(const cg_window *padded, int64_t first, int64_t count, int64_t *offsets);

// The offsets of a patch's elements from that of their window.
void cg_patch_offsets(const cg_window *padded, int64_t *offsets);
