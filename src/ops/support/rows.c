#include "ops/support/rows.h"

#include "ops/support/infer.h"

bool cg_cuts_like_output(cg_call *call, bool *by_rows) {
  const cg_shape *out = cg_out(call, 0);
  for (int k = 0; k < call->node->input_count; k++)
    by_rows[k] =
        out->rank > 0 && cg_in(call, k)->rank == out->rank && cg_in(call, k)->dims[0] == out->dims[0];
  return true;
}

const cg_row_form cg_rows_like_output = {cg_cuts_like_output};
