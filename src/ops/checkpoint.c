// Writing and reading checkpoints as steps of a run.
#include "formats/bundle.h"
#include "formats/stored_type.h"
#include "ops/support/paths.h"

enum { PREFIX, NAMES, SLICES, FIRST_TENSOR };

static const cg_string *string_at(const cg_call *call, int input, int k) {
  return cg_tensor_strings(call->inputs[input])[k];
}

static cg_span key_at(const cg_call *call, int k) {
  return (cg_span){cg_string_data(string_at(call, NAMES, k)), cg_string_size(string_at(call, NAMES, k))};
}

static bool infer_checkpoint(cg_call *call) {
  cg_shape wanted = cg_vector_shape(cg_tensor_count(cg_list_attr(call, "dtypes")));
  for (int input = NAMES; input <= SLICES; input++)
    if (!cg_shape_compatible(cg_in(call, input), &wanted))
      return cg_invalid(call, "'%s' must have a string for each of the %" PRId64 " tensors, but has shape %s",
                        cg_in_name(call, input), wanted.dims[0], CG_SHAPE_TEXT(cg_in(call, input)));
  return cg_with_rank(call, PREFIX, 0, NULL);
}

static bool make_item(const cg_call *call, int k, cg_bundle_item *item, cg_arena *arena) {
  *item = (cg_bundle_item){key_at(call, k), call->inputs[FIRST_TENSOR + k]};
  const char *notation = cg_string_data(string_at(call, SLICES, k));
  if (!*notation) return true;
  cg_tensor_slice *slice = CG_NEW(arena, cg_tensor_slice, 1);
  if (!slice) return cg_fail_memory(call->error);
  item->slice = slice;
  return cg_tensor_slice_parse_for(notation, &item->value->shape, slice, call->error);
}

static bool run_save(cg_call *call) {
  int count = call->node->input_count - FIRST_TENSOR;
  cg_arena arena = {0};
  cg_bundle_item *items = CG_NEW(&arena, cg_bundle_item, count);
  bool succeeded = items ? cg_check_path(call, string_at(call, PREFIX, 0)) : cg_fail_memory(call->error);
  for (int k = 0; succeeded && k < count; k++) succeeded = make_item(call, k, &items[k], &arena);
  succeeded = succeeded &&
              cg_bundle_write(cg_string_data(string_at(call, PREFIX, 0)), items, (size_t)count, call->error);
  cg_arena_free(&arena);
  return succeeded;
}

// Replaces output `k` by a slice of it.
static bool cut_output(cg_call *call, int k, const char *notation) {
  cg_tensor *output = &call->outputs[k], part;
  cg_tensor_slice slice;
  if (!cg_tensor_slice_parse(notation, &slice, call->error)) return false;
  if (!cg_shape_equal(&slice.whole, &output->shape))
    return cg_invalid(call, "'%s' has the shape %s in the checkpoint, which is not that of the slice '%s'",
                      key_at(call, k).data, CG_SHAPE_TEXT(&output->shape), notation);
  if (!cg_tensor_new(&part, output->dtype, cg_tensor_slice_shape(&slice), call->error)) return false;
  cg_tensor_slice_extract(&slice, output, &part);
  cg_tensor_release(output);
  *output = part;
  return true;
}

static bool restore_output(cg_call *call, const cg_bundle *bundle, int k) {
  cg_span key = key_at(call, k);
  const cg_bundle_entry *entry = cg_bundle_find(bundle, key);
  if (!entry)
    return cg_fail(call->error, CG_NOT_FOUND, "Key %s not found in checkpoint '%s'", key.data,
                   bundle->prefix);
  cg_tensor *output = &call->outputs[k];
  if (entry->proto->dtype != (int)output->dtype)
    return cg_invalid(call, "'%s' is %s in the checkpoint '%s', not %s", key.data,
                      cg_stored_type_of(entry->proto->dtype)->name, bundle->prefix,
                      cg_dtype_name(output->dtype));
  const char *notation = cg_string_data(string_at(call, SLICES, k));
  return cg_bundle_read(bundle, entry, output, call->error) && (!*notation || cut_output(call, k, notation));
}

static bool run_restore(cg_call *call) {
  cg_bundle bundle = {0};
  bool succeeded = cg_check_path(call, string_at(call, PREFIX, 0)) &&
                   cg_bundle_open(&bundle, cg_string_data(string_at(call, PREFIX, 0)), call->error);
  for (int k = 0; succeeded && k < call->node->output_count; k++)
    succeeded = restore_output(call, &bundle, k);
  cg_bundle_close(&bundle);
  return succeeded;
}

static cg_op ops[] = {
    {"SaveV2", "prefix:string tensor_names:string shape_and_slices:string tensors:dtypes", NULL,
     "dtypes:types/any", infer_checkpoint, run_save, CG_OP_STATEFUL},
    {"RestoreV2", "prefix:string tensor_names:string shape_and_slices:string", "tensors:dtypes",
     "dtypes:types/any", infer_checkpoint, run_restore, CG_OP_STATEFUL | CG_OP_ALLOCATES},
};
CG_OP_FAMILY(checkpoint, ops);
