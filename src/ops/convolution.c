// Convolution and its gradients. In all of them input 0 is the images and input 1 the filter; a gradient
// takes the sizes of the one that it computes in its place, and the gradient of the outputs as input 2.
#include "kernels/convolution.h"
#include "ops/support/window.h"

enum { IMAGES_INPUT, FILTER_INPUT, GRADIENT_INPUT };

// The variant is a cg_convolution_result, with this bit or without.
enum { DEPTHWISE = 1 << 2 };

static cg_convolution_result result_of(const cg_call *call) {
  return (cg_convolution_result)(call->node->op->variant & ~DEPTHWISE);
}
static bool is_depthwise(const cg_call *call) { return call->node->op->variant & DEPTHWISE; }

static bool operand_shape(cg_call *call, int input, cg_convolution_result operand, cg_shape *shape) {
  if (result_of(call) == operand) return cg_four_sizes_from_input(call, input, shape);
  return input == IMAGES_INPUT
             ? cg_images_input(call, input, shape)
             : cg_four_axes_input(call, input, "height, width, in_channels, filters", shape);
}

static bool infer_convolution(cg_call *call) {
  cg_shape images, filter;
  cg_window window;
  if (!operand_shape(call, IMAGES_INPUT, CG_CONVOLUTION_IMAGES, &images) ||
      !operand_shape(call, FILTER_INPUT, CG_CONVOLUTION_FILTER, &filter))
    return false;
  if (!cg_dim_merge(&images.dims[3], filter.dims[2]))
    return cg_invalid(
        call, "images of shape %s have %" PRId64 " channels, but a filter of shape %s is for %" PRId64,
        CG_SHAPE_TEXT(&images), images.dims[3], CG_SHAPE_TEXT(&filter), filter.dims[2]);
  filter.dims[2] = images.dims[3];
  if (!cg_place_window(call, &images, filter.dims, &window)) return false;
  cg_shape outputs =
      cg_windows_shape(&window, is_depthwise(call) ? cg_shape_span(&filter, 2, 4) : filter.dims[3]);
  if (result_of(call) == CG_CONVOLUTION_OUTPUTS) {
    *cg_out(call, 0) = outputs;
    return true;
  }
  if (!cg_shape_compatible(&outputs, cg_in(call, GRADIENT_INPUT)))
    return cg_invalid(
        call,
        "with these strides and this padding, convolving images of shape %s with a filter of shape %s "
        "gives the shape %s, so it cannot be transposed for a tensor of shape %s",
        CG_SHAPE_TEXT(&images), CG_SHAPE_TEXT(&filter), CG_SHAPE_TEXT(&outputs),
        CG_SHAPE_TEXT(cg_in(call, GRADIENT_INPUT)));
  cg_dim_merge(&images.dims[0], cg_dim(cg_in(call, GRADIENT_INPUT), 0));
  *cg_out(call, 0) = result_of(call) == CG_CONVOLUTION_IMAGES ? images : filter;
  return true;
}

static bool run_convolution(cg_call *call) {
  cg_convolution c = {.result = result_of(call), .depthwise = is_depthwise(call)};
  c.images = c.result == CG_CONVOLUTION_IMAGES ? &call->outputs[0] : call->inputs[IMAGES_INPUT];
  c.filter = c.result == CG_CONVOLUTION_FILTER ? &call->outputs[0] : call->inputs[FILTER_INPUT];
  c.outputs = c.result == CG_CONVOLUTION_OUTPUTS ? &call->outputs[0] : call->inputs[GRADIENT_INPUT];
  return cg_place_window(call, &c.images->shape, c.filter->shape.dims, &c.window) &&
         cg_convolve(&c, call->error);
}

#define WINDOW_ATTRS "strides:ints padding:string data_format:string=NHWC dilations:ints=1,1,1,1"
#define DENSE_ATTRS "T:numeric use_cudnn_on_gpu:bool=true explicit_paddings:ints= " WINDOW_ATTRS
#define DEPTHWISE_ATTRS "T:floating " WINDOW_ATTRS

static cg_op ops[] = {
    {"Conv2D", "input:T filter:T", "T", DENSE_ATTRS, infer_convolution, run_convolution, 0,
     CG_CONVOLUTION_OUTPUTS},
    {"Conv2DBackpropInput", "input_sizes:int32 filter:T out_backprop:T", "T", DENSE_ATTRS, infer_convolution,
     run_convolution, 0, CG_CONVOLUTION_IMAGES},
    {"Conv2DBackpropFilter", "input:T filter_sizes:int32 out_backprop:T", "T", DENSE_ATTRS, infer_convolution,
     run_convolution, 0, CG_CONVOLUTION_FILTER},
    {"DepthwiseConv2dNative", "input:T filter:T", "T", DEPTHWISE_ATTRS, infer_convolution, run_convolution, 0,
     DEPTHWISE | CG_CONVOLUTION_OUTPUTS},
    {"DepthwiseConv2dNativeBackpropInput", "input_sizes:int32 filter:T out_backprop:T", "T", DEPTHWISE_ATTRS,
     infer_convolution, run_convolution, 0, DEPTHWISE | CG_CONVOLUTION_IMAGES},
    {"DepthwiseConv2dNativeBackpropFilter", "input:T filter_sizes:int32 out_backprop:T", "T", DEPTHWISE_ATTRS,
     infer_convolution, run_convolution, 0, DEPTHWISE | CG_CONVOLUTION_FILTER},
};
CG_OP_FAMILY(convolution, ops);
