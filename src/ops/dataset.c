// The ops that make datasets. They differ only in what they check; src/input has what each dataset does.
#include "formats/compression.h"
#include "input/dataset_kinds.h"
#include "ops/support/csv.h"

#define KIND_NUMBER(name) KIND_##name,
#define KIND_ADDRESS(name) &cg_##name##_dataset,
enum { CG_EACH_DATASET_KIND(KIND_NUMBER) };
static const cg_dataset_kind *const kinds[] = {CG_EACH_DATASET_KIND(KIND_ADDRESS)};

static bool run_dataset(cg_call *call) {
  return cg_dataset_new(&call->outputs[0], kinds[call->node->op->variant], call->node, call->inputs,
                        call->error);
}

static bool are_scalars(cg_call *call, int first, int end) {
  return cg_with_scalars(call, first, end) && cg_infer_scalar(call);
}

// For an input that is known to be a scalar.
static bool is_at_least(cg_call *call, int input, int64_t least) {
  const cg_tensor *value = cg_known(call, input);
  return !value || cg_tensor_get_int(value, 0) >= least ||
         cg_invalid(call, "'%s' must be %" PRId64 " or more, not %" PRId64, cg_in_name(call, input), least,
                    cg_tensor_get_int(value, 0));
}

// -1 is AUTOTUNE.
static bool is_count_or_autotune(cg_call *call, int input, int64_t least) {
  const cg_tensor *value = cg_known(call, input);
  return !value || cg_tensor_get_int(value, 0) == -1 || is_at_least(call, input, least);
}

static bool infer_range(cg_call *call) {
  if (!cg_infer_all_scalars(call)) return false;
  const cg_tensor *step = cg_known(call, 2);
  return !step || cg_tensor_get_int(step, 0) != 0 || cg_invalid(call, "'step' must not be 0");
}

static bool infer_slices(cg_call *call) {
  int64_t rows = CG_ANY;
  for (int k = 0; k < call->node->input_count; k++) {
    if (cg_in(call, k)->rank == 0)
      return cg_invalid(call,
                        "component %d is a scalar, which has no rows to slice. For a dataset of one "
                        "element, use from_tensors",
                        k + 1);
    if (!cg_dim_merge(&rows, cg_dim(cg_in(call, k), 0)))
      return cg_invalid(call,
                        "all components must have the same number of rows, but component %d has shape %s and "
                        "those before it have %" PRId64,
                        k + 1, CG_SHAPE_TEXT(cg_in(call, k)), rows);
  }
  return cg_infer_scalar(call);
}

static bool infer_with_size(cg_call *call) { return cg_infer_all_scalars(call) && is_at_least(call, 1, 1); }

static bool infer_prefetch(cg_call *call) {
  return cg_infer_all_scalars(call) && is_count_or_autotune(call, 1, 0);
}

static bool infer_parallel_map(cg_call *call) {
  int last = call->node->input_count - 1;
  return are_scalars(call, last, last + 1) && is_count_or_autotune(call, last, 1);
}

static bool infer_shard(cg_call *call) {
  if (!infer_with_size(call) || !is_at_least(call, 2, 0)) return false;
  const cg_tensor *count = cg_known(call, 1), *index = cg_known(call, 2);
  return !count || !index || cg_tensor_get_int(index, 0) < cg_tensor_get_int(count, 0) ||
         cg_invalid(call, "'index' counts from 0, so it must be below %" PRId64 ", but is %" PRId64,
                    cg_tensor_get_int(count, 0), cg_tensor_get_int(index, 0));
}

static bool infer_cache(cg_call *call) {
  if (!cg_infer_all_scalars(call)) return false;
  const cg_tensor *name = cg_known(call, 1);
  return !name || cg_string_size(cg_tensor_strings(name)[0]) == 0 ||
         cg_fail(call->error, CG_UNIMPLEMENTED, "a cache is kept only in memory; leave out 'filename'");
}

static bool infer_padded_batch(cg_call *call) {
  int width = (int)cg_int_attr(call, "N");
  if (!are_scalars(call, 0, 2) || !is_at_least(call, 1, 1) ||
      !are_scalars(call, 2 + width, call->node->input_count))
    return false;
  cg_shape sizes;
  for (int k = 0; k < width; k++)
    if (!cg_sizes_from_input(call, 2 + k, &sizes) || !cg_check_rank(call, sizes.rank + 1)) return false;
  return true;
}

// Input 0 names the files, and the others before `end` are scalars.
static bool check_files(cg_call *call, int end, int compression_input, int buffer_size_input) {
  if (cg_in(call, 0)->rank > 1)
    return cg_invalid(call, "'filenames' must be one name or a list of names, but has shape %s",
                      CG_SHAPE_TEXT(cg_in(call, 0)));
  if (!are_scalars(call, 1, end) || !is_at_least(call, buffer_size_input, 0)) return false;
  const cg_tensor *name = cg_known(call, compression_input);
  cg_compression compression;
  return !name || cg_compression_named(cg_string_data(cg_tensor_strings(name)[0]), &compression, call->error);
}

static bool infer_files(cg_call *call) { return check_files(call, 3, 1, 2); }

static bool infer_fixed_records(cg_call *call) {
  return check_files(call, 6, 5, 4) && is_at_least(call, 1, 0) && is_at_least(call, 2, 1) &&
         is_at_least(call, 3, 0);
}

static bool infer_csv(cg_call *call) {
  enum { DELIMITER = 4, SELECTED = 7, FIRST_DEFAULT };
  return check_files(call, SELECTED, 1, 2) && cg_with_rank(call, SELECTED, 1, NULL) &&
         cg_check_csv_defaults(call, FIRST_DEFAULT) &&
         cg_csv_check(cg_known(call, DELIMITER), cg_known(call, SELECTED),
                      call->node->input_count - FIRST_DEFAULT, call->error);
}

// All count as stateful: two equal shuffles or caches must not be merged into one.
#define DATASET(name, kind, inputs, attrs, infer)                              \
  {                                                                            \
    name, inputs, "handle:variant", attrs, infer, run_dataset,                 \
        CG_OP_STATEFUL | CG_OP_ALLOCATES | CG_OP_DEFERS_FUNCTIONS, KIND_##kind \
  }
#define INPUT "input_dataset:variant "
#define CAPTURED INPUT "other_arguments:Targuments "
#define ELEMENTS "output_types:types/all output_shapes:shapes "
#define CALLS(function) function ":function Targuments:types/all " ELEMENTS
#define COMPONENTS "Toutput_types:types/all output_shapes:shapes "
#define FILES "filenames:string compression_type:string buffer_size:int64 "

static cg_op ops[] = {
    DATASET("RangeDataset", range, "start:int64 stop:int64 step:int64", ELEMENTS, infer_range),
    DATASET("TensorDataset", tensors, "components:Toutput_types", COMPONENTS, cg_infer_scalar),
    DATASET("TensorSliceDataset", slices, "components:Toutput_types", COMPONENTS, infer_slices),
    DATASET("UnbatchDataset", unbatch, INPUT, ELEMENTS, cg_infer_all_scalars),
    DATASET("TakeDataset", take, INPUT "count:int64", ELEMENTS, cg_infer_all_scalars),
    DATASET("SkipDataset", skip, INPUT "count:int64", ELEMENTS, cg_infer_all_scalars),
    DATASET("RepeatDataset", repeat, INPUT "count:int64", ELEMENTS, cg_infer_all_scalars),
    DATASET("ShardDataset", shard, INPUT "num_shards:int64 index:int64", ELEMENTS, infer_shard),
    DATASET("ShuffleDataset", shuffle, INPUT "buffer_size:int64 seed:int64 seed2:int64",
            ELEMENTS "reshuffle_each_iteration:bool=true", infer_with_size),
    DATASET("ZipDataset", zip, "input_datasets:N*variant", ELEMENTS "N:int", cg_infer_all_scalars),
    DATASET("ConcatenateDataset", concatenate, INPUT "another_dataset:variant", ELEMENTS,
            cg_infer_all_scalars),
    DATASET("CacheDataset", cache, INPUT "filename:string", ELEMENTS, infer_cache),
    DATASET("PrefetchDataset", prefetch, INPUT "buffer_size:int64", ELEMENTS, infer_prefetch),
    DATASET("BatchDatasetV2", batch, INPUT "batch_size:int64 drop_remainder:bool", ELEMENTS, infer_with_size),
    DATASET("PaddedBatchDatasetV2", padded_batch,
            INPUT "batch_size:int64 padded_shapes:N*int64 padding_values:Toutput_types drop_remainder:bool",
            "Toutput_types:types output_shapes:shapes N:int", infer_padded_batch),
    DATASET("MapDataset", map, CAPTURED, CALLS("f"), cg_infer_scalar),
    DATASET("ParallelMapDataset", map, CAPTURED "num_parallel_calls:int32", CALLS("f"), infer_parallel_map),
    DATASET("FilterDataset", filter, CAPTURED, CALLS("predicate"), cg_infer_scalar),
    DATASET("FlatMapDataset", flat_map, CAPTURED, CALLS("f"), cg_infer_scalar),
    DATASET("GeneratorDataset", generator, "init_func_other_args:Tinit_func_args",
            "init_func:function next_func:function finalize_func:function Tinit_func_args:types "
            "Tnext_func_args:types Tfinalize_func_args:types " ELEMENTS,
            cg_infer_scalar),
    DATASET("TextLineDataset", lines, FILES, "", infer_files),
    DATASET("TFRecordDataset", records, FILES, "", infer_files),
    DATASET("FixedLengthRecordDatasetV2", fixed_records,
            "filenames:string header_bytes:int64 record_bytes:int64 footer_bytes:int64 buffer_size:int64 "
            "compression_type:string",
            "", infer_fixed_records),
    DATASET("CSVDataset", csv,
            FILES "header:bool field_delim:string use_quote_delim:bool na_value:string select_cols:int64 "
                  "record_defaults:output_types",
            "output_types:types output_shapes:shapes", infer_csv),
};
CG_OP_FAMILY(dataset, ops);
