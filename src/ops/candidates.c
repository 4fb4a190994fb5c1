// Candidate sampling: a few classes that stand in for all. No cost here grows with the number of classes.
#include "kernels/draws.h"
#include "ops/support/element_table.h"
#include "ops/support/indices.h"
#include "ops/support/stream.h"

#include <float.h>
#include <math.h>

enum { UNIFORM, LOG_UNIFORM };

static bool check_positive(const cg_call *call, const char *attr) {
  return cg_int_attr(call, attr) >= 1 ||
         cg_invalid(call, "%s must be at least 1, but is %" PRId64, attr, cg_int_attr(call, attr));
}

static bool with_true_classes(const cg_call *call, cg_shape *shape) {
  if (!check_positive(call, "num_true")) return false;
  int64_t num_true = cg_int_attr(call, "num_true");
  return (cg_with_rank(call, 0, 2, shape) && cg_dim_merge(&shape->dims[1], num_true)) ||
         cg_invalid(call,
                    "'true_classes' must have the shape [batch, num_true] = [?,%" PRId64 "], but has %s",
                    num_true, CG_SHAPE_TEXT(cg_in(call, 0)));
}

static bool infer_sampler(cg_call *call) {
  if (!with_true_classes(call, cg_out(call, 1)) || !check_positive(call, "num_sampled") ||
      !check_positive(call, "range_max"))
    return false;
  *cg_out(call, 0) = *cg_out(call, 2) = cg_vector_shape(cg_int_attr(call, "num_sampled"));
  return true;
}

typedef struct {
  bool is_uniform;
  int64_t range, count, tries; // `count` classes took `tries` draws
  double log_range;
} sampler;

static int64_t draw_class(const sampler *s, cg_draws *draws) {
  if (s->is_uniform) return (int64_t)(cg_draw_pair(draws) % (uint64_t)s->range);
  return (int64_t)(((uint64_t)exp(cg_draw_fraction(draws) * s->log_range) - 1) % (uint64_t)s->range);
}

// How often each class is expected among the sampled. Once a draw was refused as a repeat, that is the chance
// that any of the tries gave it.
static void expect_counts(const sampler *s, const cg_tensor *classes, cg_tensor *counts) {
  for (int64_t k = 0; k < cg_tensor_count(classes); k++) {
    double class = (double)((const int64_t *)classes->data)[k];
    float chance = (float)(s->is_uniform ? 1 / (double)s->range : log1p(1 / (class + 1)) / s->log_range);
    ((float *)counts->data)[k] =
        s->tries == s->count ? chance * (float)s->count : -expm1f((float)s->tries * log1pf(-chance));
  }
}

static bool run_sampler(cg_call *call) {
  enum { BLOCKS_PER_SAMPLE = 512 }; // what TensorFlow sets aside
  int64_t range = cg_int_attr(call, "range_max"), count = cg_int_attr(call, "num_sampled");
  sampler s = {call->node->op->variant == UNIFORM, range, count, 0, log1p((double)range)};
  bool unique = cg_int_attr(call, "unique");
  if (unique && count > range)
    return cg_invalid(
        call, "Sampler's range is too small: %" PRId64 " different classes cannot be drawn from %" PRId64,
        count, range);
  cg_element_table table;
  if (!cg_check_indices(call, 0, range) || !cg_element_table_new(&table, &call->outputs[0], call->error))
    return false;
  cg_draws draws = {.stream = cg_reserve_stream(call, (uint64_t)count * BLOCKS_PER_SAMPLE)};
  int64_t *sampled = call->outputs[0].data;
  for (int64_t kept = 0; kept < count; s.tries++) {
    sampled[kept] = draw_class(&s, &draws);
    int64_t *slot = cg_element_slot(&table, &call->outputs[0], kept);
    if (!unique || *slot == CG_NOWHERE) *slot = kept++;
  }
  cg_element_table_free(&table);
  expect_counts(&s, call->inputs[0], &call->outputs[1]);
  expect_counts(&s, &call->outputs[0], &call->outputs[2]);
  return true;
}

static bool infer_hits(cg_call *call) {
  cg_shape true_classes;
  for (int k = 0; k < 3; k++) *cg_out(call, k) = cg_vector_shape(CG_ANY);
  return with_true_classes(call, &true_classes) && cg_with_rank(call, 1, 1, NULL);
}

// Counts the true classes that were sampled, and lists them in `outputs` if that is not NULL.
static int64_t find_hits(const cg_call *call, const cg_element_table *table, cg_tensor *outputs) {
  const cg_tensor *classes = call->inputs[0];
  int64_t hits = 0;
  for (int64_t at = 0; at < cg_tensor_count(classes); at++) {
    int64_t position = *cg_element_slot(table, classes, at);
    if (position != CG_NOWHERE && outputs) {
      cg_tensor_set_int(&outputs[0], hits, at / classes->shape.dims[1]);
      cg_tensor_set_int(&outputs[1], hits, position);
      cg_tensor_set_double(&outputs[2], hits, -FLT_MAX);
    }
    hits += position != CG_NOWHERE;
  }
  return hits;
}

static bool run_hits(cg_call *call) {
  const cg_tensor *sampled = call->inputs[1];
  cg_element_table table;
  if (!cg_element_table_new(&table, sampled, call->error)) return false;
  for (int64_t k = 0; k < sampled->shape.dims[0]; k++) *cg_element_slot(&table, sampled, k) = k;
  cg_shape shape = cg_vector_shape(find_hits(call, &table, NULL));
  bool allocated = true;
  for (int k = 0; k < 3 && allocated; k++) allocated = cg_allocate_output(call, k, shape);
  if (allocated) find_hits(call, &table, call->outputs);
  cg_element_table_free(&table);
  return allocated;
}

#define SAMPLER(name, distribution)                                                                         \
  {                                                                                                         \
    name, "true_classes:int64",                                                                             \
        "sampled_candidates:int64 true_expected_count:float32 sampled_expected_count:float32",              \
        CG_SEED_ATTRS "num_true:int num_sampled:int unique:bool range_max:int", infer_sampler, run_sampler, \
        CG_OP_STATEFUL, distribution                                                                        \
  }

static cg_op ops[] = {
    SAMPLER("UniformCandidateSampler", UNIFORM),
    SAMPLER("LogUniformCandidateSampler", LOG_UNIFORM),
    {"ComputeAccidentalHits", "true_classes:int64 sampled_candidates:int64",
     "indices:int32 ids:int64 weights:float32", CG_SEED_ATTRS "num_true:int", infer_hits, run_hits,
     CG_OP_ALLOCATES},
};
CG_OP_FAMILY(candidates, ops);
