// Scalar and histogram summaries, and merging.
#include "ops/support/summary.h"
#include "graph/rows.h"
#include "kernels/histogram.h"

#include <string.h>

static bool infer_scalar(cg_call *call) {
  *cg_out(call, 0) = CG_SCALAR_SHAPE;
  if (cg_shape_compatible(cg_in(call, 0), cg_in(call, 1))) return true;
  bool has_tag = call->inputs[0]->data && cg_in(call, 0)->rank == 0;
  return cg_invalid(call,
                    "tags and values are not the same shape: %s != %s (tag '%s'). A scalar summary takes one "
                    "number: reduce the tensor first, or use a histogram",
                    CG_SHAPE_TEXT(cg_in(call, 0)), CG_SHAPE_TEXT(cg_in(call, 1)),
                    has_tag ? cg_string_data(cg_summary_tag(call)) : call->node->name);
}

static bool run_scalar(cg_call *call) {
  cg_builder builder = {0};
  int64_t count = cg_tensor_count(call->inputs[0]);
  Tf__Summary summary = cg_summary_begin(&builder, count);
  for (int64_t k = 0; k < count; k++) {
    Tf__Summary__Value *value =
        cg_summary_add(&builder, &summary, cg_bytes_of(cg_tensor_strings(call->inputs[0])[k]));
    if (!value) break;
    value->value_case = TF__SUMMARY__VALUE__VALUE_SIMPLE_VALUE;
    value->simple_value = (float)cg_tensor_get_double(call->inputs[1], k);
  }
  return cg_summary_finish(call, &builder, &summary);
}

static bool infer_histogram(cg_call *call) {
  *cg_out(call, 0) = CG_SCALAR_SHAPE;
  return cg_with_rank(call, 0, 0, NULL);
}

static bool refuse_non_finite(const cg_call *call, const cg_histogram *histogram) {
  return cg_invalid(
      call,
      "%s for: %s. Of its %" PRId64 " values, %" PRId64 " are NaN and %" PRId64 " are infinite. The "
      "summary only found them: run `cglua --check-numerics SCRIPT` to stop at the first op that makes one",
      histogram->nans > 0 ? "Nan in summary histogram" : "Infinity in Histogram",
      cg_string_data(cg_summary_tag(call)), histogram->count, histogram->nans, histogram->infinities);
}

// A run of empty buckets is written as one, with the last limit of the run.
static size_t collapse_buckets(const cg_histogram *histogram, double *limits, double *counts) {
  const double *all_limits = cg_histogram_limits();
  size_t written = 0;
  for (int k = 0; k < CG_BUCKETS; k++) {
    if (histogram->buckets[k] == 0 && k + 1 < CG_BUCKETS && histogram->buckets[k + 1] == 0) continue;
    limits[written] = all_limits[k];
    counts[written++] = (double)histogram->buckets[k];
  }
  return written;
}

static bool write_histogram(cg_call *call, const cg_histogram *histogram) {
  if (histogram->nans > 0 || histogram->infinities > 0) return refuse_non_finite(call, histogram);
  double limits[CG_BUCKETS], counts[CG_BUCKETS];
  Tf__HistogramProto proto = TF__HISTOGRAM_PROTO__INIT;
  proto.min = histogram->moments.min;
  proto.max = histogram->moments.max;
  proto.num = (double)histogram->count;
  proto.sum = histogram->moments.sum;
  proto.sum_squares = histogram->moments.sum_squares;
  proto.bucket_limit = limits;
  proto.bucket = counts;
  proto.n_bucket = proto.n_bucket_limit = collapse_buckets(histogram, limits, counts);

  cg_builder builder = {0};
  Tf__Summary summary = cg_summary_begin(&builder, 1);
  Tf__Summary__Value *value = cg_summary_add(&builder, &summary, cg_bytes_of(cg_summary_tag(call)));
  if (value) value->value_case = TF__SUMMARY__VALUE__VALUE_HISTO;
  if (value) value->histo = &proto;
  return cg_summary_finish(call, &builder, &summary);
}

static bool run_histogram(cg_call *call) {
  cg_histogram histogram;
  return cg_histogram_of(call->inputs[1], &histogram, call->error) && write_histogram(call, &histogram);
}

static bool cut_values(cg_call *call, bool *by_rows) {
  return by_rows[1] = cg_tally_goes_by_rows(cg_in(call, 1));
}

static cg_buffer *begin_tally(cg_call *call) { return cg_tally_new(cg_in(call, 1)); }

static void tally_block(cg_call *call, const cg_row_block *block) {
  cg_tally_add(block->shared, block->first_row, block->worker, call->inputs[1]);
}

static bool finish_tally(cg_call *call, void *tally) {
  cg_histogram histogram;
  cg_tally_finish(tally, &histogram);
  return write_histogram(call, &histogram);
}

static const cg_row_form histogram_by_rows = {cut_values, begin_tally, tally_block, finish_tally};

// Joins all the input strings at `to`, if that is not NULL. Returns their total size.
static size_t join_inputs(const cg_call *call, char *to) {
  size_t size = 0;
  for (int k = 0; k < call->node->input_count; k++) {
    for (int64_t at = 0; at < cg_tensor_count(call->inputs[k]); at++) {
      const cg_string *part = cg_tensor_strings(call->inputs[k])[at];
      if (to) memcpy(to + size, cg_string_data(part), cg_string_size(part));
      size += cg_string_size(part);
    }
  }
  return size;
}

static bool run_merge(cg_call *call) {
  cg_string *merged = cg_tensor_strings(&call->outputs[0])[0] = cg_string_new(NULL, join_inputs(call, NULL));
  if (!merged) return cg_fail_memory(call->error);
  join_inputs(call, merged->data);
  return cg_summary_check(merged->data, merged->size, true, call->error);
}

static cg_op ops[] = {
    {"ScalarSummary", "tags:string values:T", "summary:string", "T:numeric", infer_scalar, run_scalar},
    {"HistogramSummary", "tag:string values:T", "summary:string", "T:numeric=float32", infer_histogram,
     run_histogram, .by_rows = &histogram_by_rows},
    {"MergeSummary", "inputs:N*string", "summary:string", "N:int", cg_infer_scalar, run_merge},
};
CG_OP_FAMILY(summary, ops);
