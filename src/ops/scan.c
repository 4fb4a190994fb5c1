// Running sums and products along an axis.
#include "kernels/elementwise.h"
#include "ops/support/infer.h"

#include <string.h>

static bool infer_scan(cg_call *call) {
  int axis;
  return cg_axis_from_input(call, 1, cg_in(call, 0)->rank, &axis) && cg_infer_like_input(call);
}

// Each step combines a whole slice with the result before it.
static bool run_scan(cg_call *call) {
  const cg_tensor *x = call->inputs[0];
  cg_tensor *out = &call->outputs[0];
  int axis;
  if (!cg_axis_from_input(call, 1, x->shape.rank, &axis)) return false;
  if (cg_tensor_count(x) == 0) return true;
  bool exclusive = cg_int_attr(call, "exclusive"), reverse = cg_int_attr(call, "reverse");
  int64_t length = x->shape.dims[axis], inner = cg_shape_span(&x->shape, axis + 1, x->shape.rank);
  int64_t size = (int64_t)cg_dtype_size(x->dtype), step = (reverse ? -inner : inner) * size;
  cg_binary_loop *combine = cg_binary_loops()->loops[call->node->op->variant][x->dtype];
  for (int64_t outer = cg_shape_span(&x->shape, 0, axis) - 1; outer >= 0; outer--) {
    int64_t first = (outer * length + (reverse ? length - 1 : 0)) * inner;
    const char *from = (const char *)x->data + first * size;
    char *to = (char *)out->data + first * size;
    memcpy(to, from, (size_t)(inner * size));
    for (int64_t k = 0; exclusive && k < inner; k++)
      cg_tensor_set_int(out, first + k, call->node->op->variant == CG_Mul);
    for (int64_t k = 1; k < length; k++)
      combine(to + (k - 1) * step, from + (k - exclusive) * step, to + k * step, inner, CG_REPEAT_NEITHER);
  }
  return true;
}

#define SCAN(name, function)                                                                              \
  {                                                                                                       \
    name, "x:T axis:Tidx", "out:T", "exclusive:bool=false reverse:bool=false T:numeric Tidx:index=int32", \
        infer_scan, run_scan, 0, function                                                                 \
  }

static cg_op ops[] = {SCAN("Cumsum", CG_Add), SCAN("Cumprod", CG_Mul)};
CG_OP_FAMILY(scan, ops);
