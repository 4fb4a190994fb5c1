#include "ops/support/infer.h"

const cg_tensor *cg_known(cg_call *call, int input) {
  const cg_tensor *tensor = call->inputs[input];
  if (tensor->data && !tensor->partial) return tensor;
  call->lacked_value = true;
  return NULL;
}

bool cg_with_rank(const cg_call *call, int input, int rank, cg_shape *shape) {
  const cg_shape *given = cg_in(call, input);
  if (shape) *shape = given->rank == rank ? *given : cg_shape_of_rank(rank);
  if (given->rank == CG_ANY || given->rank == rank) return true;
  if (rank == 0)
    return cg_invalid(call, "'%s' must be a scalar, but has shape %s", cg_in_name(call, input),
                      CG_SHAPE_TEXT(given));
  return cg_invalid(call, "'%s' must have rank %d, but has shape %s", cg_in_name(call, input), rank,
                    CG_SHAPE_TEXT(given));
}

bool cg_with_rank_at_least(const cg_call *call, int input, int rank) {
  const cg_shape *given = cg_in(call, input);
  return given->rank == CG_ANY || given->rank >= rank ||
         cg_invalid(call, "'%s' must have rank %d or more, but has shape %s", cg_in_name(call, input), rank,
                    CG_SHAPE_TEXT(given));
}

bool cg_with_scalars(const cg_call *call, int first, int end) {
  for (int k = first; k < end; k++)
    if (!cg_with_rank(call, k, 0, NULL)) return false;
  return true;
}

bool cg_same_shape(const cg_call *call, int a, int b, cg_shape *shape) {
  cg_shape merged = *cg_in(call, a);
  if (!cg_shape_merge(&merged, cg_in(call, b)))
    return cg_invalid(call, "'%s' and '%s' must have the same shape, but have %s and %s", cg_in_name(call, a),
                      cg_in_name(call, b), CG_SHAPE_TEXT(cg_in(call, a)), CG_SHAPE_TEXT(cg_in(call, b)));
  if (shape) *shape = merged;
  return true;
}

bool cg_check_rank(const cg_call *call, int64_t rank) {
  return rank <= CG_MAX_RANK ||
         cg_invalid(call, "a tensor has at most %d axes, not %" PRId64, CG_MAX_RANK, rank);
}

static bool read_sizes(cg_call *call, int input, int64_t smallest, cg_shape *sizes) {
  cg_shape vector;
  if (!cg_with_rank(call, input, 1, &vector) || !cg_check_rank(call, vector.dims[0])) return false;
  *sizes = cg_shape_of_rank((int)vector.dims[0]);
  const cg_tensor *values = call->inputs[input];
  if (!cg_known(call, input)) smallest = CG_ANY;
  for (int axis = 0; values->data && axis < sizes->rank; axis++) {
    sizes->dims[axis] = cg_tensor_get_int(values, axis);
    if (sizes->dims[axis] < smallest)
      return cg_invalid(
          call, "'%s' holds the size %" PRId64 ", which is negative%s", cg_in_name(call, input),
          sizes->dims[axis],
          sizes->dims[axis] == -1 ? "; in place of an unknown size (cg.None), use one from cg.shape(x)" : "");
  }
  return true;
}

bool cg_shape_from_input(cg_call *call, int input, cg_shape *shape) {
  return read_sizes(call, input, 0, shape);
}
bool cg_sizes_from_input(cg_call *call, int input, cg_shape *sizes) {
  return read_sizes(call, input, CG_ANY, sizes);
}

bool cg_resolve_axis(const cg_call *call, int64_t axis, int rank, int *resolved) {
  if (axis < -rank || axis >= rank)
    return cg_invalid(call, "axis %" PRId64 " is not in [%d, %d), as it must be for rank %d%s", axis, -rank,
                      rank, rank, axis == rank && rank > 0 ? "; axes count from 0" : "");
  *resolved = (int)(axis < 0 ? axis + rank : axis);
  return true;
}

bool cg_axis_from_input(cg_call *call, int input, int rank, int *axis) {
  *axis = CG_ANY;
  int64_t count = cg_shape_count(cg_in(call, input));
  if (count != 1 && !cg_with_rank(call, input, 0, NULL)) return false;
  const cg_tensor *value = cg_known(call, input);
  return !value || rank == CG_ANY || cg_resolve_axis(call, cg_tensor_get_int(value, 0), rank, axis);
}

bool cg_axis_mask(const cg_call *call, int input, int rank, unsigned *mask) {
  const cg_tensor *axes = call->inputs[input];
  *mask = 0;
  for (int64_t k = 0; k < cg_tensor_count(axes); k++) {
    int axis;
    if (!cg_resolve_axis(call, cg_tensor_get_int(axes, k), rank, &axis)) return false;
    if (*mask >> axis & 1) return cg_invalid(call, "axis %d is given twice", axis);
    *mask |= 1U << axis;
  }
  return true;
}

bool cg_size_from_input(cg_call *call, int input, int64_t *size) {
  if (!cg_with_rank(call, input, 0, NULL)) return false;
  const cg_tensor *value = cg_known(call, input);
  *size = value ? cg_tensor_get_int(value, 0) : CG_ANY;
  return !value || *size >= 0 ||
         cg_invalid(call, "'%s' must not be negative, but is %" PRId64, cg_in_name(call, input), *size);
}

bool cg_infer_like_input(cg_call *call) {
  *cg_out(call, 0) = *cg_in(call, 0);
  return true;
}

bool cg_infer_like_inputs(cg_call *call) {
  for (int k = 0; k < call->node->output_count; k++) *cg_out(call, k) = *cg_in(call, k);
  return true;
}

bool cg_infer_like_both(cg_call *call) { return cg_same_shape(call, 0, 1, cg_out(call, 0)); }

bool cg_infer_declared(cg_call *call) {
  *cg_out(call, 0) = cg_shape_attr(call, "shape");
  return true;
}

bool cg_infer_scalar(cg_call *call) {
  *cg_out(call, 0) = CG_SCALAR_SHAPE;
  return true;
}

bool cg_infer_all_scalars(cg_call *call) {
  for (int k = 0; k < call->node->output_count; k++) *cg_out(call, k) = CG_SCALAR_SHAPE;
  return cg_with_scalars(call, 0, call->node->input_count);
}

bool cg_infer_nothing(cg_call *call) {
  (void)call;
  return true;
}

bool cg_run_view(cg_call *call) {
  call->outputs[0].buffer = cg_buffer_retain(call->inputs[0]->buffer);
  call->outputs[0].data = call->inputs[0]->data;
  return true;
}

bool cg_run_pass_on(cg_call *call) {
  for (int k = 0; k < call->node->output_count; k++) call->outputs[k] = cg_tensor_share(call->inputs[k]);
  return true;
}

bool cg_allocate_output(cg_call *call, int output, cg_shape shape) {
  call->outputs[output].shape = shape;
  return cg_tensor_allocate(&call->outputs[output], call->error);
}
