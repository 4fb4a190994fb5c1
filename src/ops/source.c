// Where values enter a graph, and the ops that pass them on unchanged.
#include "ops/support/infer.h"

static bool infer_const(cg_call *call) {
  const cg_tensor *value = cg_list_attr(call, "value");
  if (value->dtype != call->outputs[0].dtype)
    return cg_fail(call->error, CG_TYPE_ERROR, "the value is %s, but 'dtype' is %s",
                   cg_dtype_name(value->dtype), cg_dtype_name(call->outputs[0].dtype));
  call->outputs[0] = cg_tensor_share(value);
  return true;
}

// The op counts as stateful so that nothing is concluded from the default's value: a feed may replace it.
static bool infer_placeholder_with_default(cg_call *call) {
  cg_infer_declared(call);
  return cg_shape_compatible(cg_out(call, 0), cg_in(call, 0)) ||
         cg_invalid(call, "the default has shape %s, which is not %s", CG_SHAPE_TEXT(cg_in(call, 0)),
                    CG_SHAPE_TEXT(cg_out(call, 0)));
}

#define FORWARDING(name)                                             \
  {                                                                  \
    name, "input:T", "T", "T:all", cg_infer_like_input, cg_run_view, \
        CG_OP_FORWARDS | CG_OP_ALLOCATES | CG_OP_MOVES               \
  }

static cg_op ops[] = {
    {"Const", "", "dtype", "dtype:any value:tensor", infer_const},
    {"Placeholder", "", "dtype", "dtype:all shape:shape=", cg_infer_declared, NULL, CG_OP_PLACEHOLDER},
    {"PlaceholderWithDefault", "input:dtype", "dtype", "dtype:any shape:shape",
     infer_placeholder_with_default, cg_run_pass_on, CG_OP_ALLOCATES | CG_OP_STATEFUL},
    {"NoOp", "", "", "", cg_infer_nothing},
    FORWARDING("Identity"),
    FORWARDING("StopGradient"),
    {"IdentityN", "input:T", "T", "T:types/all", cg_infer_like_inputs, cg_run_pass_on, CG_OP_ALLOCATES},
    {"Foreign", "input:Tin", "Tout", "definition:string Tin:types/all Tout:types/all", cg_infer_nothing, NULL,
     CG_OP_FOREIGN | CG_OP_STATEFUL},
};
CG_OP_FAMILY(source, ops);
