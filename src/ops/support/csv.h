// The check that DecodeCSV and CSVDataset share.
#pragma once

#include "formats/csv.h"
#include "ops/support/infer.h"

// The inputs from `first` on are the defaults of the columns.
static inline bool cg_check_csv_defaults(const cg_call *call, int first) {
  for (int k = first; k < call->node->input_count; k++) {
    const cg_tensor *given = call->inputs[k];
    if (given->dtype != CG_STRING && !cg_is_floating(given->dtype) && !cg_is_index(given->dtype))
      return cg_fail(
          call->error, CG_TYPE_ERROR,
          "entry %d of 'record_defaults' is %s, but a column must be float32, float64, int32, int64 or "
          "string",
          k - first + 1, cg_dtype_name(given->dtype));
    if (given->shape.rank > 1 || (given->shape.rank == 1 && given->shape.dims[0] > 1))
      return cg_invalid(call,
                        "entry %d of 'record_defaults' must hold one value, or none for a required column, "
                        "but has shape %s",
                        k - first + 1, CG_SHAPE_TEXT(&given->shape));
  }
  return true;
}
