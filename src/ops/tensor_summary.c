// The summary of a whole tensor, with metadata that names the TensorBoard plugin which shows it.
#include "ops/support/summary.h"

static bool infer_tensor(cg_call *call) {
  *cg_out(call, 0) = CG_SCALAR_SHAPE;
  return cg_with_rank(call, 0, 0, NULL) && cg_with_rank(call, 2, 0, NULL);
}

static bool run_tensor(cg_call *call) {
  const cg_string *serialized = cg_tensor_strings(call->inputs[2])[0];
  cg_builder builder = {0};
  Tf__SummaryMetadata *metadata =
      cg_message_unpack(&tf__summary_metadata__descriptor, cg_string_data(serialized),
                        cg_string_size(serialized), &builder.arena, call->error);
  if (!metadata) {
    cg_arena_free(&builder.arena);
    return call->error->code == CG_DATA_LOSS &&
           cg_invalid(call, "'%s' is not a SummaryMetadata message", cg_in_name(call, 2));
  }
  Tf__Summary summary = cg_summary_begin(&builder, 1);
  Tf__Summary__Value *value = cg_summary_add(&builder, &summary, cg_bytes_of(cg_summary_tag(call)));
  if (value) {
    value->value_case = TF__SUMMARY__VALUE__VALUE_TENSOR;
    value->tensor = cg_build_tensor(&builder, call->inputs[1]);
    value->metadata = metadata;
  }
  return cg_summary_finish(call, &builder, &summary);
}

static cg_op ops[] = {
    {"TensorSummaryV2", "tag:string tensor:T serialized_summary_metadata:string", "summary:string", "T:any",
     infer_tensor, run_tensor},
};
CG_OP_FAMILY(tensor_summary, ops);
