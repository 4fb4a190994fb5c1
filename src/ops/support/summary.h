// What the summary ops share. Each has its tag as input 0, and gives a string scalar that holds a Summary.
#pragma once

#include "formats/summary.h"
#include "ops/support/infer.h"

static inline const cg_string *cg_summary_tag(const cg_call *call) {
  return cg_tensor_strings(call->inputs[0])[0];
}

// An empty Summary with room for `count` values. Check `builder->failed` before adding to it.
static inline Tf__Summary cg_summary_begin(cg_builder *builder, int64_t count) {
  Tf__Summary summary = TF__SUMMARY__INIT;
  summary.value = CG_BUILD_LIST(builder, Tf__Summary__Value *, count);
  return summary;
}

// Makes the Summary the op's output, and empties the builder.
static inline bool cg_summary_finish(cg_call *call, cg_builder *builder, const Tf__Summary *summary) {
  cg_tensor_strings(&call->outputs[0])[0] = cg_builder_finish(builder, summary, call->error);
  return cg_tensor_strings(&call->outputs[0])[0] != NULL;
}
