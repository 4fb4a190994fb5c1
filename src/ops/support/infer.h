// What shape functions and kernels are written with. Functions that return bool fill in the call's error.
#pragma once

#include "graph/call.h"
#include "ops/support/registry.h"

#include <inttypes.h>

// The message follows the node's type and name, so it starts in lower case unless it is TensorFlow's own.
#define cg_invalid(call, ...) cg_fail((call)->error, CG_INVALID_ARGUMENT, __VA_ARGS__)

static inline const cg_shape *cg_in(const cg_call *call, int input) { return &call->inputs[input]->shape; }
static inline cg_shape *cg_out(const cg_call *call, int output) { return &call->outputs[output].shape; }
static inline const char *cg_in_name(const cg_call *call, int input) {
  return cg_node_input_name(call->node, input);
}

static inline bool cg_has_attr(const cg_call *call, const char *name) {
  return cg_find_attr(call->node->op->signature, name) != CG_NO_ATTR;
}

// Attributes; cg_int_attr also serves bool and type.
static inline int64_t cg_int_attr(const cg_call *call, const char *name) {
  return cg_node_attr(call->node, name)->integer;
}
static inline float cg_float_attr(const cg_call *call, const char *name) {
  return cg_node_attr(call->node, name)->real;
}
static inline const cg_tensor *cg_list_attr(const cg_call *call, const char *name) {
  return cg_node_attr(call->node, name)->values;
}
static inline const char *cg_string_attr(const cg_call *call, const char *name) {
  return cg_string_data(cg_tensor_strings(cg_list_attr(call, name))[0]);
}
static inline cg_shape cg_shape_attr(const cg_call *call, const char *name) {
  return cg_attr_as_shape(cg_node_attr(call->node, name));
}

// An input's value, or NULL if it is not known yet; the shape function is then run again with the real one.
const cg_tensor *cg_known(cg_call *call, int input);

// Checks an input's rank. `shape` (or NULL) receives its shape, with that rank even if it was unknown.
bool cg_with_rank(const cg_call *call, int input, int rank, cg_shape *shape);
bool cg_with_rank_at_least(const cg_call *call, int input, int rank);

// Checks that the inputs [first, end) may be scalars.
bool cg_with_scalars(const cg_call *call, int first, int end);

// Checks that two inputs may have one shape. `shape` (or NULL) receives what is known of it.
bool cg_same_shape(const cg_call *call, int a, int b, cg_shape *shape);

// Checks the rank of a result.
bool cg_check_rank(const cg_call *call, int64_t rank);

// The shape that an input vector of sizes describes, as far as it is known.
bool cg_shape_from_input(cg_call *call, int input, cg_shape *shape);

// The same, for a vector in which a -1 is allowed; it comes back as an unknown size.
bool cg_sizes_from_input(cg_call *call, int input, cg_shape *sizes);

// Checks an axis, which may count from the end, and makes it count from the start.
bool cg_resolve_axis(const cg_call *call, int64_t axis, int rank, int *resolved);

// The same, for a scalar input. `*axis` is CG_ANY if the input or the rank is not known.
bool cg_axis_from_input(cg_call *call, int input, int rank, int *axis);

// A known input that lists different axes, as a bit for each.
bool cg_axis_mask(const cg_call *call, int input, int rank, unsigned *mask);

// A scalar input that is a size: CG_ANY if not known; negative is an error.
bool cg_size_from_input(cg_call *call, int input, int64_t *size);

// Shape functions that many ops share.
bool cg_infer_like_input(cg_call *call);  // output 0 has the shape of input 0
bool cg_infer_like_inputs(cg_call *call); // each output has the shape of the input at its position
bool cg_infer_like_both(cg_call *call);   // inputs 0 and 1, and output 0, have one shape
bool cg_infer_declared(cg_call *call);    // output 0 has the attribute `shape`
bool cg_infer_scalar(cg_call *call);      // output 0 is a scalar
bool cg_infer_all_scalars(cg_call *call); // every input and output is one
bool cg_infer_nothing(cg_call *call);

// Kernels for CG_OP_ALLOCATES ops.
bool cg_run_view(cg_call *call);    // output 0 shares the elements of input 0
bool cg_run_pass_on(cg_call *call); // each output is the input at its position

// For the kernels of CG_OP_ALLOCATES ops.
bool cg_allocate_output(cg_call *call, int output, cg_shape shape);
