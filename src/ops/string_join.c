// Joining strings, element by element. A scalar goes with every element.
#include "ops/support/infer.h"

#include <string.h>

static bool infer_join(cg_call *call) {
  cg_shape *out = cg_out(call, 0);
  bool all_scalars = true;
  *out = cg_shape_of_rank(CG_ANY);
  for (int k = 0; k < call->node->input_count; k++) {
    const cg_shape *shape = cg_in(call, k);
    all_scalars &= shape->rank == 0;
    if (shape->rank != 0 && !cg_shape_merge(out, shape))
      return cg_invalid(call, "the inputs must be scalars or have one shape, but one has %s",
                        CG_SHAPE_TEXT(shape));
  }
  if (all_scalars) *out = CG_SCALAR_SHAPE;
  return true;
}

// The parts of a result alternate between an input's element and the separator.
static const cg_string *part_of(const cg_call *call, int part, int64_t at) {
  const cg_tensor *from = part % 2 ? cg_list_attr(call, "separator") : call->inputs[part / 2];
  return cg_tensor_strings(from)[from->shape.rank == 0 ? 0 : at];
}

static bool run_join(cg_call *call) {
  int parts = 2 * call->node->input_count - 1;
  for (int64_t at = 0; at < cg_tensor_count(&call->outputs[0]); at++) {
    size_t size = 0;
    for (int part = 0; part < parts; part++) size += cg_string_size(part_of(call, part, at));
    cg_string *joined = cg_string_new(NULL, size);
    if (!joined) return cg_fail_memory(call->error);
    cg_tensor_strings(&call->outputs[0])[at] = joined;
    char *end = joined->data;
    for (int part = 0; part < parts; part++) {
      const cg_string *string = part_of(call, part, at);
      end = mempcpy(end, cg_string_data(string), cg_string_size(string));
    }
  }
  return true;
}

static cg_op ops[] = {
    {"StringJoin", "inputs:N*string", "string", "N:int separator:string=", infer_join, run_join},
};
CG_OP_FAMILY(string_join, ops);
