// Fused batch normalization and its gradient. Of the "reserve spaces", which TensorFlow keeps for cuDNN, the
// first two carry the mean and the biased variance to the gradient, and the others carry nothing.
#include "kernels/batch_norm.h"
#include "kernels/copy.h"
#include "ops/support/window.h"

enum { X, SCALE, OFFSET, MEAN, VARIANCE };
enum { Y, BATCH_MEAN, BATCH_VARIANCE, SAVED_MEAN, SAVED_VARIANCE, UNUSED_SPACE };
enum { GRAD_DY, GRAD_X, GRAD_SCALE, GRAD_MEAN, GRAD_VARIANCE };
enum { DX, DSCALE, DOFFSET, FIRST_EMPTY_SPACE, SECOND_EMPTY_SPACE };

// Checks the inputs [first, last] against the channels of `images`, and gives outputs 1 to 4 their shape.
static bool infer_channels(cg_call *call, cg_shape images, int first, int last) {
  if (!cg_check_data_format(call)) return false;
  cg_dtype dtype = call->inputs[0]->dtype, other = call->inputs[first]->dtype;
  if (dtype != other)
    return cg_fail(call->error, CG_TYPE_ERROR, "'x' is %s, but 'scale' is %s", cg_dtype_name(dtype),
                   cg_dtype_name(other));
  cg_shape channels = cg_vector_shape(images.dims[3]);
  for (int input = first; input <= last; input++)
    if (!cg_check_input_shape(call, input, "a value for each channel", &channels)) return false;
  images.dims[3] = channels.dims[0];
  *cg_out(call, 0) = images;
  for (int output = 1; output <= 4; output++) *cg_out(call, output) = channels;
  return true;
}

static bool infer_norm(cg_call *call) {
  cg_shape images;
  *cg_out(call, UNUSED_SPACE) = CG_SCALAR_SHAPE;
  return cg_images_input(call, X, &images) &&
         infer_channels(call, images, SCALE, cg_int_attr(call, "is_training") ? OFFSET : VARIANCE);
}

static bool run_norm(cg_call *call) {
  cg_tensor *const *in = call->inputs, *out = call->outputs;
  cg_batch_norm norm = {in[X],
                        in[SCALE],
                        &out[SAVED_MEAN],
                        &out[SAVED_VARIANCE],
                        cg_float_attr(call, "epsilon"),
                        cg_int_attr(call, "is_training")};
  if (!norm.from_batch) {
    cg_tensor_overwrite(norm.mean, 0, in[MEAN]);
    cg_tensor_overwrite(norm.variance, 0, in[VARIANCE]);
  }
  if (!cg_batch_norm_apply(&norm, in[OFFSET], &out[Y], call->error)) return false;
  int64_t cells = cg_shape_span(cg_in(call, X), 0, 3);
  double bessel = norm.from_batch && cells > 1 ? (double)cells / (double)(cells - 1) : 1;
  for (int64_t c = 0; c < cg_tensor_count(norm.variance); c++)
    cg_tensor_set_double(&out[BATCH_VARIANCE], c, cg_tensor_get_double(norm.variance, c) * bessel);
  cg_tensor_overwrite(&out[BATCH_MEAN], 0, norm.mean);
  cg_fill_zeros(&out[UNUSED_SPACE]);
  return true;
}

static bool infer_gradient(cg_call *call) {
  cg_shape images;
  if (!cg_images_input(call, GRAD_X, &images) ||
      !cg_check_input_shape(call, GRAD_DY, "the shape of 'x'", &images) ||
      !infer_channels(call, images, GRAD_SCALE, GRAD_VARIANCE))
    return false;
  *cg_out(call, FIRST_EMPTY_SPACE) = *cg_out(call, SECOND_EMPTY_SPACE) = cg_vector_shape(0);
  return true;
}

static bool run_gradient(cg_call *call) {
  cg_tensor *const *in = call->inputs, *out = call->outputs;
  cg_batch_norm norm = {in[GRAD_X],
                        in[GRAD_SCALE],
                        in[GRAD_MEAN],
                        in[GRAD_VARIANCE],
                        cg_float_attr(call, "epsilon"),
                        cg_int_attr(call, "is_training")};
  return cg_batch_norm_gradient(&norm, in[GRAD_DY], &out[DX], &out[DSCALE], &out[DOFFSET], call->error);
}

#define ATTRS "T:floating U:floating epsilon:float=0.0001 data_format:string=NHWC is_training:bool=true"

static cg_op ops[] = {
    {"FusedBatchNormV3", "x:T scale:U offset:U mean:U variance:U",
     "y:T batch_mean:U batch_variance:U reserve_space_1:U reserve_space_2:U reserve_space_3:U", ATTRS,
     infer_norm, run_norm, CG_OP_IN_PLACE},
    {"FusedBatchNormGradV3", "y_backprop:T x:T scale:U reserve_space_1:U reserve_space_2:U reserve_space_3:U",
     "x_backprop:T scale_backprop:U offset_backprop:U reserve_space_4:U reserve_space_5:U", ATTRS,
     infer_gradient, run_gradient, CG_OP_IN_PLACE},
};
CG_OP_FAMILY(batch_norm, ops);
