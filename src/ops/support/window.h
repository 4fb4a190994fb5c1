// The attributes and shapes that the ops on images share.
#pragma once

#include "kernels/window.h"
#include "ops/support/infer.h"

// Checks that the `data_format` attribute is NHWC, the only one that has kernels.
bool cg_check_data_format(const cg_call *call);

// Checks that an input may have rank 4, and gives its shape with that rank. `axes` names them for the
// message.
bool cg_four_axes_input(const cg_call *call, int input, const char *axes, cg_shape *shape);
static inline bool cg_images_input(const cg_call *call, int input, cg_shape *shape) {
  return cg_four_axes_input(call, input, "batch, height, width, channels", shape);
}

// Reads an attribute of the form {1, height, width, 1}.
bool cg_window_attr(const cg_call *call, const char *name, int64_t sizes[2]);

// Lays a window of taps[0] by taps[1] over images of rank 4, as the attributes `strides` and `padding` say,
// and `dilations` and `explicit_paddings` if the op has them. What follows from an unknown size is CG_ANY.
bool cg_place_window(const cg_call *call, const cg_shape *images, const int64_t taps[2], cg_window *window);

// The shape of the result, which has an entry for each window.
static inline cg_shape cg_windows_shape(const cg_window *w, int64_t channels) {
  return (cg_shape){4, {w->batch, w->y.windows, w->x.windows, channels}};
}

// The shape of rank 4 that an input vector of sizes describes, as far as it is known.
bool cg_four_sizes_from_input(cg_call *call, int input, cg_shape *shape);

// Checks that an input may have the shape `expected`, which is then completed from it. `what` names that
// shape.
bool cg_check_input_shape(const cg_call *call, int input, const char *what, cg_shape *expected);
