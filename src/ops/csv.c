// Parsing lines of CSV that are already in a tensor.
#include "ops/support/csv.h"

#include <string.h>

static bool infer_decode_csv(cg_call *call) {
  for (int k = 0; k < call->node->output_count; k++) *cg_out(call, k) = *cg_in(call, 0);
  return cg_check_csv_defaults(call, 1) &&
         cg_csv_check(cg_list_attr(call, "field_delim"), cg_list_attr(call, "select_cols"),
                      call->node->output_count, call->error);
}

static bool blame_record(cg_call *call, const cg_csv_format *format, const cg_string *record, int64_t row) {
  cg_error cause = *call->error;
  const char *advice = cg_csv_may_be_header(format, cg_string_data(record), cg_string_size(record))
                           ? ". If this line is a header, skip it"
                           : "";
  if (record && record->file)
    return cg_fail(call->error, cause.code, "the line at %s: %s%s", CG_PLACE_TEXT(record, 0), cause.message,
                   advice);
  return cg_fail(call->error, cause.code, "record %" PRId64 ": %s%s", row + 1, cause.message, advice);
}

static bool run_decode_csv(cg_call *call) {
  static const char byte_order_mark[] = "\xef\xbb\xbf";
  cg_csv_format format = {.delimiter = cg_string_attr(call, "field_delim")[0],
                          .has_quotes = cg_int_attr(call, "use_quote_delim"),
                          .na_value = cg_tensor_strings(cg_list_attr(call, "na_value"))[0],
                          .selected = cg_list_attr(call, "select_cols"),
                          .column_count = call->node->output_count};
  for (int64_t row = 0, rows = cg_tensor_count(call->inputs[0]); row < rows; row++) {
    const cg_string *record = cg_tensor_strings(call->inputs[0])[row];
    const char *text = cg_string_data(record), *end = text + cg_string_size(record);
    if (strncmp(text, byte_order_mark, strlen(byte_order_mark)) == 0) text += strlen(byte_order_mark);
    while (end > text && (end[-1] == '\n' || end[-1] == '\r')) end--;
    if (!cg_csv_parse(&format, text, (size_t)(end - text), call->inputs + 1, call->outputs, row, call->error))
      return blame_record(call, &format, record, row);
  }
  return true;
}

static cg_op ops[] = {
    {"DecodeCSV", "records:string record_defaults:OUT_TYPE", "OUT_TYPE",
     "OUT_TYPE:types field_delim:string=, use_quote_delim:bool=true na_value:string= select_cols:ints=",
     infer_decode_csv, run_decode_csv},
};
CG_OP_FAMILY(csv, ops);
