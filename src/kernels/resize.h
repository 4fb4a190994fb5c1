// Resizing batches of images [batch, height, width, channels], with TensorFlow's sampling positions.
#pragma once

#include "tensor/tensor.h"

typedef enum { CG_BILINEAR, CG_NEAREST, CG_BICUBIC, CG_AREA } cg_resize_method;

typedef struct {
  cg_resize_method method;
  bool align_corners, half_pixel_centers;
} cg_resizing;

// Fills `resized`, which is float32, or for CG_NEAREST of the type of `images`. No height or width is 0.
bool cg_resize(const cg_resizing *how, const cg_tensor *images, cg_tensor *resized, cg_error *error);

// The transpose of cg_resize: from the gradient for `resized` to that for `images`. Both are floating.
bool cg_resize_gradient(const cg_resizing *how, const cg_tensor *resized, cg_tensor *images, cg_error *error);
