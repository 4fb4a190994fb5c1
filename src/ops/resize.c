// Resizing images, and its gradients.
#include "kernels/resize.h"

#include "ops/support/infer.h"

static cg_resizing resizing_of(const cg_call *call) {
  cg_resize_method method = (cg_resize_method)call->node->op->variant;
  return (cg_resizing){method, cg_int_attr(call, "align_corners"),
                       method != CG_AREA && cg_int_attr(call, "half_pixel_centers")};
}

// The output is input 0 with another height and width.
static bool infer_with_size(cg_call *call, int64_t height, int64_t width) {
  cg_shape *out = cg_out(call, 0);
  cg_resizing how = resizing_of(call);
  if (how.align_corners && how.half_pixel_centers)
    return cg_invalid(call, "'align_corners' and 'half_pixel_centers' exclude each other");
  if (!cg_with_rank(call, 0, 4, out)) return false;
  if (out->dims[1] == 0 || out->dims[2] == 0)
    return cg_invalid(call, "images of shape %s have no pixels to resize", CG_SHAPE_TEXT(out));
  if (height == 0 || width == 0) return cg_invalid(call, "the new height and width must be positive, not 0");
  out->dims[1] = height;
  out->dims[2] = width;
  return true;
}

static bool infer_resize(cg_call *call) {
  cg_shape size;
  if (!cg_shape_compatible(cg_in(call, 1), &(cg_shape){1, {2}}))
    return cg_invalid(call, "'size' must be a height and a width, but has shape %s",
                      CG_SHAPE_TEXT(cg_in(call, 1)));
  return cg_shape_from_input(call, 1, &size) && infer_with_size(call, cg_dim(&size, 0), cg_dim(&size, 1));
}

static bool infer_resize_like_original(cg_call *call) {
  cg_shape original;
  if (!cg_with_rank(call, 1, 4, &original) || !infer_with_size(call, original.dims[1], original.dims[2]))
    return false;
  return cg_shape_merge(cg_out(call, 0), &original) ||
         cg_invalid(call, "a gradient of shape %s does not fit images of shape %s",
                    CG_SHAPE_TEXT(cg_in(call, 0)), CG_SHAPE_TEXT(&original));
}

static bool run_resize(cg_call *call) {
  cg_resizing how = resizing_of(call);
  return cg_resize(&how, call->inputs[0], &call->outputs[0], call->error);
}

static bool run_resize_gradient(cg_call *call) {
  cg_resizing how = resizing_of(call);
  return cg_resize_gradient(&how, call->inputs[0], &call->outputs[0], call->error);
}

#define IMAGES "images:T size:int32"
#define GRADS "grads:float32 original_image:T"
#define SAMPLING " align_corners:bool=false half_pixel_centers:bool=false"

static cg_op ops[] = {
    {"ResizeBilinear", IMAGES, "resized_images:float32", "T:numeric" SAMPLING, infer_resize, run_resize, 0,
     CG_BILINEAR},
    {"ResizeBicubic", IMAGES, "resized_images:float32", "T:numeric" SAMPLING, infer_resize, run_resize, 0,
     CG_BICUBIC},
    {"ResizeNearestNeighbor", IMAGES, "resized_images:T", "T:numeric" SAMPLING, infer_resize, run_resize, 0,
     CG_NEAREST},
    {"ResizeArea", IMAGES, "resized_images:float32", "T:numeric align_corners:bool=false", infer_resize,
     run_resize, 0, CG_AREA},
    {"ResizeBilinearGrad", GRADS, "T", "T:floating" SAMPLING, infer_resize_like_original, run_resize_gradient,
     0, CG_BILINEAR},
    {"ResizeBicubicGrad", GRADS, "T", "T:floating" SAMPLING, infer_resize_like_original, run_resize_gradient,
     0, CG_BICUBIC},
    {"ResizeNearestNeighborGrad", "grads:T size:int32", "T", "T:floating" SAMPLING, infer_resize,
     run_resize_gradient, 0, CG_NEAREST},
};
CG_OP_FAMILY(resize, ops);
