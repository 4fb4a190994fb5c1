// Max and average pooling, and their gradients.
#include "kernels/pooling.h"
#include "ops/support/rows.h"
#include "ops/support/window.h"

static const char *const pooled_shape = "the shape of the pooled images";

static cg_pool_form form_of(const cg_call *call) { return (cg_pool_form)call->node->op->variant; }

static bool place_window(const cg_call *call, const cg_shape *images, cg_window *window) {
  int64_t taps[2];
  return cg_window_attr(call, "ksize", taps) && cg_place_window(call, images, taps, window);
}

static bool pooled(const cg_call *call, const cg_shape *images, cg_shape *result) {
  cg_window window;
  if (!place_window(call, images, &window)) return false;
  *result = cg_windows_shape(&window, window.channels);
  return true;
}

static bool infer_pool(cg_call *call) {
  cg_shape images;
  return cg_images_input(call, 0, &images) && pooled(call, &images, cg_out(call, 0));
}

// Input 2 has the shape of the maxima and the result that of the images, or for CG_POOL_WINNERS the reverse.
static bool infer_max_gradient(cg_call *call) {
  cg_shape images, maxima;
  if (!cg_images_input(call, 0, &images) || !pooled(call, &images, &maxima) ||
      !cg_check_input_shape(call, 1, pooled_shape, &maxima))
    return false;
  bool to_cells = form_of(call) == CG_POOL_MAX_GRADIENT;
  *cg_out(call, 0) = to_cells ? images : maxima;
  return to_cells ? cg_check_input_shape(call, 2, pooled_shape, &maxima)
                  : cg_check_input_shape(call, 2, "the shape of the images", &images);
}

static bool infer_average_gradient(cg_call *call) {
  cg_shape *images = cg_out(call, 0), averages;
  return cg_four_sizes_from_input(call, 0, images) && pooled(call, images, &averages) &&
         cg_check_input_shape(call, 1, pooled_shape, &averages);
}

static bool run_pool(cg_call *call) {
  const cg_tensor *out = &call->outputs[0];
  int inputs = call->node->input_count;
  cg_pool_job job = {form_of(call), out->dtype, .from = call->inputs[inputs - 1]->data, .to = out->data};
  if (job.form == CG_POOL_MAX_GRADIENT || job.form == CG_POOL_WINNERS) {
    job.images = call->inputs[0]->data;
    job.maxima = call->inputs[1]->data;
  }
  if (!place_window(call, job.form == CG_POOL_AVERAGE_GRADIENT ? &out->shape : cg_in(call, 0), &job.window))
    return false;
  cg_pool(job);
  return true;
}

#define WINDOW_ATTRS "ksize:ints strides:ints padding:string data_format:string=NHWC"

static cg_op ops[] = {
    {"MaxPool", "input:T", "T", "T:numeric=float32 " WINDOW_ATTRS, infer_pool, run_pool, 0, CG_POOL_MAX,
     &cg_rows_like_output},
    {"MaxPoolGrad", "orig_input:T orig_output:T grad:T", "T", "T:floating=float32 " WINDOW_ATTRS,
     infer_max_gradient, run_pool, 0, CG_POOL_MAX_GRADIENT, &cg_rows_like_output},
    {"MaxPoolGradGrad", "orig_input:T orig_output:T grad:T", "T", "T:floating " WINDOW_ATTRS,
     infer_max_gradient, run_pool, 0, CG_POOL_WINNERS, &cg_rows_like_output},
    {"AvgPool", "value:T", "T", "T:floating " WINDOW_ATTRS, infer_pool, run_pool, 0, CG_POOL_AVERAGE,
     &cg_rows_like_output},
    {"AvgPoolGrad", "orig_input_shape:int32 grad:T", "T", "T:floating " WINDOW_ATTRS, infer_average_gradient,
     run_pool, 0, CG_POOL_AVERAGE_GRADIENT, &cg_rows_like_output},
};
CG_OP_FAMILY(pooling, ops);
