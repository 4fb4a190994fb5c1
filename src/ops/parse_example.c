// Parsing Examples into dense tensors.
#include "formats/example.h"
#include "ops/support/infer.h"

#include <stdio.h>

enum { SERIALIZED, NAMES, SPARSE_KEYS, DENSE_KEYS, RAGGED_KEYS, FIRST_DEFAULT };
enum { TEXT_SIZE = CG_PLACE_TEXT_SIZE + 256, LONGEST_KEY = 60 };

// A feature whose first size is unknown is a sequence: its default is the value that pads it.
static bool is_sequence(const cg_shape *shape) { return shape->rank > 0 && shape->dims[0] == CG_ANY; }

static bool check_default(const cg_call *call, int feature, const cg_shape *shape) {
  const cg_shape *given = cg_in(call, FIRST_DEFAULT + feature);
  int64_t count = cg_shape_count(given);
  if (count == CG_ANY || (is_sequence(shape) ? count == 1 : count == 0 || count == cg_shape_count(shape)))
    return true;
  return cg_invalid(call, "a default of shape %s does not fit a feature of shape %s", CG_SHAPE_TEXT(given),
                    CG_SHAPE_TEXT(shape));
}

static bool infer_parse_example(cg_call *call) {
  const cg_shape *batch = cg_in(call, SERIALIZED);
  int count = call->node->input_count - FIRST_DEFAULT;
  if (call->node->output_count != count)
    return cg_fail(call->error, CG_UNIMPLEMENTED, "sparse and ragged features are not supported");
  if (batch->rank > 1)
    return cg_invalid(call, "'serialized' must be a scalar or a vector, but has shape %s",
                      CG_SHAPE_TEXT(batch));
  if (!cg_shape_compatible(cg_in(call, DENSE_KEYS), &(cg_shape){1, {count}}))
    return cg_invalid(call, "each of the %d features needs a key", count);
  int64_t names = cg_shape_count(cg_in(call, NAMES)), examples = cg_shape_count(batch);
  if (names > 0 && examples != CG_ANY && names != examples)
    return cg_invalid(call, "there are %" PRId64 " names for %" PRId64 " Examples", names, examples);
  int64_t position = 0;
  for (int k = 0; k < count; k++) {
    cg_shape shape;
    if (!cg_attr_next_shape(cg_node_attr(call->node, "dense_shapes"), &position, &shape) ||
        shape.rank == CG_ANY || cg_shape_span(&shape, is_sequence(&shape), shape.rank) == CG_ANY)
      return cg_invalid(call, "each feature needs a shape in which at most the first size is unknown");
    if (!check_default(call, k, &shape) || !cg_check_rank(call, shape.rank + batch->rank)) return false;
    if (batch->rank == 1) cg_shape_insert(&shape, 0, batch->dims[0]);
    if (batch->rank != CG_ANY) *cg_out(call, k) = shape;
  }
  return true;
}

static const cg_string *record_of(const cg_call *call, int64_t example) {
  return cg_tensor_strings(call->inputs[SERIALIZED])[example];
}

// "the record 'name' (number 3 of the batch) at offset 57 of 'a.tfrecords'", as far as that is known.
static const char *describe_record(const cg_call *call, int64_t example, char text[TEXT_SIZE]) {
  const cg_string *record = record_of(call, example);
  int used = snprintf(text, TEXT_SIZE, "the record");
  if (cg_tensor_count(call->inputs[NAMES]) > 0)
    used += snprintf(text + used, TEXT_SIZE - (size_t)used, " '%.*s'", LONGEST_KEY,
                     cg_string_data(cg_tensor_strings(call->inputs[NAMES])[example]));
  if (cg_in(call, SERIALIZED)->rank == 1)
    used += snprintf(text + used, TEXT_SIZE - (size_t)used, " (index %" PRId64 " of the batch)", example);
  if (record && record->file)
    snprintf(text + used, TEXT_SIZE - (size_t)used, " at %s", CG_PLACE_TEXT(record, 0));
  return text;
}
#define RECORD(call, example) describe_record(call, example, (char[TEXT_SIZE]){0})

static const char *list_keys(const Tf__Features *features, char text[TEXT_SIZE]) {
  size_t used = 0;
  for (size_t k = 0; k < features->n_feature; k++) {
    const Tf__Features__Entry *entry = features->feature[k];
    if (used > TEXT_SIZE / 2) {
      snprintf(text + used, TEXT_SIZE - used, " and %zu more", features->n_feature - k);
      break;
    }
    cg_dtype dtype = cg_feature_dtype(entry->value);
    used += (size_t)snprintf(text + used, TEXT_SIZE - used, "%s'%.*s' (%" PRId64 " %s)", k ? ", " : "",
                             (int)cg_min((int64_t)entry->key.len, LONGEST_KEY),
                             entry->key.len ? (const char *)entry->key.data : "",
                             cg_feature_count(entry->value), dtype ? cg_dtype_name(dtype) : "values");
  }
  return used > 0 ? text : "none";
}

// One of the features that are asked for.
typedef struct {
  const cg_string *key;
  cg_shape shape;
  const cg_tensor *fallback;
  int64_t step; // the values in it; for a sequence, in one of its items
} wanted_feature;

static bool check_feature(const cg_call *call, const wanted_feature *wanted, const Tf__Features *features,
                          int64_t example, int64_t *count) {
  const Tf__Feature *found = cg_example_find(features, wanted->key);
  cg_dtype dtype = cg_feature_dtype(found);
  const char *key = cg_string_data(wanted->key), *wanted_type = cg_dtype_name(wanted->fallback->dtype);
  *count = cg_feature_count(found);
  if (dtype == CG_NO_DTYPE)
    return cg_tensor_count(wanted->fallback) > 0 ||
           cg_invalid(call,
                      "the feature '%s' (%s) has no default_value, and is missing from %s. Its features: %s",
                      key, wanted_type, RECORD(call, example), list_keys(features, (char[TEXT_SIZE]){0}));
  if (dtype != wanted->fallback->dtype)
    return cg_invalid(call, "the feature '%s' is asked for as %s, but is %s in %s", key, wanted_type,
                      cg_dtype_name(dtype), RECORD(call, example));
  if (!is_sequence(&wanted->shape))
    return *count == wanted->step ||
           cg_invalid(call,
                      "the feature '%s' is asked for with shape %s, which holds %" PRId64 ", but has %" PRId64
                      " values in %s. For lists of any length, use FixedLenSequenceFeature",
                      key, CG_SHAPE_TEXT(&wanted->shape), wanted->step, *count, RECORD(call, example));
  return *count == 0 || (wanted->step > 0 && *count % wanted->step == 0) ||
         cg_invalid(call,
                    "the feature '%s' is asked for with shape %s, but its %" PRId64
                    " values in %s are no multiple of %" PRId64,
                    key, CG_SHAPE_TEXT(&wanted->shape), *count, RECORD(call, example), wanted->step);
}

static bool gather_feature(cg_call *call, int output, cg_shape shape, const Tf__Features *const *examples) {
  bool sequence = is_sequence(&shape);
  wanted_feature wanted = {cg_tensor_strings(call->inputs[DENSE_KEYS])[output], shape,
                           call->inputs[FIRST_DEFAULT + output], cg_shape_span(&shape, sequence, shape.rank)};
  int64_t batch = cg_tensor_count(call->inputs[SERIALIZED]), row = sequence ? 0 : wanted.step;
  for (int64_t k = 0, count; k < batch; k++) {
    if (!check_feature(call, &wanted, examples[k], k, &count)) return false;
    row = cg_max(row, count);
  }
  if (sequence) shape.dims[0] = row / cg_max(wanted.step, 1);
  if (cg_in(call, SERIALIZED)->rank == 1) cg_shape_insert(&shape, 0, batch);
  if (!cg_allocate_output(call, output, shape)) return false;
  cg_tensor *out = &call->outputs[output];
  for (int64_t k = 0; k < batch; k++) {
    const Tf__Feature *found = cg_example_find(examples[k], wanted.key);
    if (!cg_feature_copy(found, record_of(call, k), out, k * row, call->error)) return false;
    for (int64_t at = cg_feature_count(found); at < row; at += cg_tensor_count(wanted.fallback))
      cg_tensor_overwrite(out, k * row + at, wanted.fallback);
  }
  return true;
}

static bool parse_examples(cg_call *call, cg_arena *arena) {
  int64_t batch = cg_tensor_count(call->inputs[SERIALIZED]), position = 0;
  const Tf__Features **examples = CG_NEW(arena, const Tf__Features *, batch);
  if (!examples) return cg_fail_memory(call->error);
  for (int64_t k = 0; k < batch; k++) {
    const cg_string *record = record_of(call, k);
    examples[k] = cg_example_unpack(cg_string_data(record), cg_string_size(record), arena, call->error);
    if (!examples[k])
      return cg_invalid(call, "the %zu bytes of %s are not a serialized Example", cg_string_size(record),
                        RECORD(call, k));
  }
  for (int k = 0; k < call->node->output_count; k++) {
    cg_shape shape;
    cg_attr_next_shape(cg_node_attr(call->node, "dense_shapes"), &position, &shape);
    if (!gather_feature(call, k, shape, examples)) return false;
  }
  return true;
}

static bool run_parse_example(cg_call *call) {
  cg_arena arena = {0};
  bool succeeded = parse_examples(call, &arena);
  cg_arena_free(&arena);
  return succeeded;
}

static cg_op ops[] = {
    {"ParseExampleV2",
     "serialized:string names:string sparse_keys:string dense_keys:string ragged_keys:string "
     "dense_defaults:Tdense",
     "sparse_indices:num_sparse*int64 sparse_values:sparse_types sparse_shapes:num_sparse*int64 "
     "dense_values:Tdense ragged_values:ragged_value_types ragged_row_splits:ragged_split_types",
     "Tdense:types/float32|int64|string num_sparse:int sparse_types:types ragged_value_types:types "
     "ragged_split_types:types dense_shapes:shapes",
     infer_parse_example, run_parse_example, CG_OP_ALLOCATES},
};
CG_OP_FAMILY(parse_example, ops);
