// The records of the ops in kernels/elementwise_list.h, and Cast.
#include "kernels/elementwise.h"
#include "ops/support/infer.h"
#include "ops/support/rows.h"

static bool run_unary(cg_call *call) {
  cg_unary((cg_unary_function)call->node->op->variant, call->inputs[0], &call->outputs[0]);
  return true;
}

static bool infer_broadcast(cg_call *call) {
  const cg_shape *x = cg_in(call, 0), *y = cg_in(call, 1);
  if (cg_shape_broadcast(x, y, cg_out(call, 0))) return true;
  const int64_t *a = x->dims + x->rank - 1, *b = y->dims + y->rank - 1;
  for (; *a == *b || *a == 1 || *b == 1 || *a == CG_ANY || *b == CG_ANY; a--) b--;
  return cg_invalid(
      call, "Incompatible shapes: %s vs. %s. Dimensions must be equal, but are %" PRId64 " and %" PRId64,
      CG_SHAPE_TEXT(x), CG_SHAPE_TEXT(y), *a, *b);
}

static bool run_binary(cg_call *call) {
  cg_binary((cg_binary_function)call->node->op->variant, call->inputs[0], call->inputs[1], &call->outputs[0]);
  return true;
}

static bool has_integer_in(const cg_tensor *tensor, int64_t low, int64_t high) {
  for (int64_t at = cg_is_integer(tensor->dtype) ? cg_tensor_count(tensor) - 1 : -1; at >= 0; at--) {
    int64_t value = cg_tensor_get_int(tensor, at);
    if (value >= low && value <= high) return true;
  }
  return false;
}

static bool run_division(cg_call *call) {
  return has_integer_in(call->inputs[1], 0, 0) ? cg_invalid(call, "Integer division by zero")
                                               : run_binary(call);
}

static bool run_power(cg_call *call) {
  if (!has_integer_in(call->inputs[1], INT64_MIN, -1)) return run_binary(call);
  return cg_invalid(call, "Integers to negative integer powers are not allowed");
}

static void equal_strings(const void *x, const void *y, void *out, int64_t count, cg_repeat repeat) {
  const cg_string *const *xs = x, *const *ys = y;
  for (int64_t k = 0; k < count; k++)
    ((uint8_t *)out)[k] =
        cg_string_equal(xs[repeat == CG_REPEAT_X ? 0 : k], ys[repeat == CG_REPEAT_Y ? 0 : k]);
}

static bool run_comparison(cg_call *call) {
  if (call->inputs[0]->dtype != CG_STRING) return run_binary(call);
  cg_broadcast_loop(equal_strings, call->inputs[0], call->inputs[1], &call->outputs[0]);
  if (call->node->op->variant == CG_NotEqual) cg_unary(CG_LogicalNot, &call->outputs[0], &call->outputs[0]);
  return true;
}

static bool run_cast(cg_call *call) {
  cg_cast(call->inputs[0], &call->outputs[0]);
  return true;
}

// Integers may be refused. A binary loop with an exponential rounds its tail differently.
static bool cut_binary(cg_call *call, bool *by_rows) {
  const cg_op *op = call->node->op;
  bool may_fail =
      (op->run == run_division || op->run == run_power) && !cg_is_floating(call->inputs[0]->dtype);
  return !may_fail && op->variant != CG_SoftplusGrad && cg_cuts_like_output(call, by_rows);
}

static const cg_row_form binary_by_rows = {cut_binary};

// How a class of types reads in a signature. TensorFlow's logical ops have no type attribute, and the ops for
// plain types (the two equalities) also take strings.
#define TYPE_floating "T"
#define TYPE_numeric "T"
#define TYPE_plain "T"
#define TYPE_logical "bool"
#define ATTRS_floating "T:floating"
#define ATTRS_numeric "T:numeric"
#define ATTRS_plain "T:any"
#define ATTRS_logical ""

#define ONE_INPUT(name, types, result)                                                \
  {#name,     "x:" TYPE_##types, result,    ATTRS_##types,       cg_infer_like_input, \
   run_unary, CG_OP_IN_PLACE,    CG_##name, &cg_rows_like_output},
#define TWO_INPUTS(name, types, result, infer, run)      \
  {#name,          "x:" TYPE_##types " y:" TYPE_##types, \
   result,         ATTRS_##types,                        \
   infer,          run,                                  \
   CG_OP_IN_PLACE, CG_##name,                            \
   &binary_by_rows},

#define UNARY(name, types, ...) ONE_INPUT(name, types, "y:" TYPE_##types)
#define ACTIVATION(name, types, ...) ONE_INPUT(name, types, "activations:T")
#define PREDICATE(name, types, ...) ONE_INPUT(name, types, "y:bool")
#define BINARY(name, types, ...) TWO_INPUTS(name, types, "z:" TYPE_##types, infer_broadcast, run_binary)
#define DIVISION(name, types, ...) TWO_INPUTS(name, types, "z:T", infer_broadcast, run_division)
#define POWER(name, types, ...) TWO_INPUTS(name, types, "z:T", infer_broadcast, run_power)
#define COMPARISON(name, types, ...) TWO_INPUTS(name, types, "z:bool", infer_broadcast, run_comparison)
#define BACKWARD(name, types, ...) TWO_INPUTS(name, types, "z:T", cg_infer_like_both, run_binary)
#define ACTIVATION_BACKWARD(name, types, ...) \
  TWO_INPUTS(name, types, "backprops:T", cg_infer_like_both, run_binary)

static cg_op ops[] = {
    {"Cast", "x:SrcT", "y:DstT", "SrcT:plain DstT:plain", cg_infer_like_input, run_cast,
     CG_OP_IN_PLACE | CG_OP_MAY_FORWARD, .by_rows = &cg_rows_like_output},
    // clang-format off
    CG_UNARY_OPS(UNARY)
    CG_ACTIVATION_OPS(ACTIVATION)
    CG_PREDICATE_OPS(PREDICATE)
    CG_BINARY_OPS(BINARY)
    CG_DIVISION_OPS(DIVISION)
    CG_POWER_OPS(POWER)
    CG_COMPARISON_OPS(COMPARISON)
    CG_BACKWARD_OPS(BACKWARD)
    CG_ACTIVATION_BACKWARD_OPS(ACTIVATION_BACKWARD)
    // clang-format on
};
CG_OP_FAMILY(elementwise, ops);
