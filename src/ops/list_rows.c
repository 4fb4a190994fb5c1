// Lists of tensors to and from the rows of one tensor. The elements that are made of rows are views.
#include "ops/support/list_rows.h"

static bool stack_items(cg_call *call, const cg_list *list, const cg_tensor *indices, int shape_input) {
  cg_shape shape;
  return cg_item_shape_input(call, shape_input, &shape) && cg_stack_items(call, list, indices, shape);
}

static bool infer_stack(cg_call *call) {
  cg_shape item;
  return cg_item_shape_input(call, 1, &item) &&
         cg_with_rows(call, cg_max(cg_int_attr(call, "num_elements"), CG_ANY), item, cg_out(call, 0));
}

static bool run_stack(cg_call *call) {
  const cg_list *list = cg_input_list(call);
  int64_t wanted = cg_int_attr(call, "num_elements");
  if (list && wanted >= 0 && wanted != list->count)
    return cg_invalid(call, "it needs %" PRId64 " elements, but there are %" PRId64, wanted, list->count);
  return list && stack_items(call, list, NULL, 1);
}

static bool infer_gather(cg_call *call) {
  cg_shape indices, item;
  return cg_with_rank(call, 1, 1, &indices) && cg_item_shape_input(call, 2, &item) &&
         cg_with_rows(call, indices.dims[0], item, cg_out(call, 0));
}

static bool run_gather(cg_call *call) {
  const cg_list *list = cg_input_list(call);
  return list && stack_items(call, list, call->inputs[1], 2);
}

static bool infer_from_tensor(cg_call *call) {
  return cg_with_rank_at_least(call, 0, 1) && cg_infer_scalar(call);
}

static cg_list *new_list_of_rows(cg_call *call, int64_t count) {
  cg_shape shape;
  if (!cg_item_shape_input(call, 1, &shape)) return NULL;
  return cg_list_new(&call->outputs[0], call->inputs[0]->dtype, shape, count, call->error);
}

static bool run_from_tensor(cg_call *call) {
  cg_list *list = new_list_of_rows(call, cg_in(call, 0)->dims[0]);
  for (int64_t k = 0; list && k < list->count; k++) {
    cg_tensor row = cg_rows_of(call->inputs[0], k, CG_ANY);
    if (!cg_list_set(list, k, &row, call->error)) return false;
  }
  return list != NULL;
}

static bool infer_scatter(cg_call *call) { return cg_check_scatter(call, 2, 1) && cg_infer_scalar(call); }

static bool run_scatter(cg_call *call) {
  cg_list *list = cg_changed_list(call);
  for (int64_t k = 0; list && k < cg_tensor_count(call->inputs[2]); k++) {
    int64_t index = cg_tensor_get_int(call->inputs[2], k);
    cg_tensor row = cg_rows_of(call->inputs[1], k, CG_ANY);
    if (!cg_list_resize(list, cg_max(list->count, index + 1), call->error) ||
        !cg_check_list_index(call, list, index) || !cg_list_set(list, index, &row, call->error))
      return false;
  }
  return list != NULL;
}

static bool infer_split(cg_call *call) { return cg_with_rank(call, 2, 1, NULL) && infer_from_tensor(call); }

static bool run_split(cg_call *call) {
  const cg_tensor *lengths = call->inputs[2];
  cg_list *list = cg_check_split(call, 0, 2) ? new_list_of_rows(call, cg_tensor_count(lengths)) : NULL;
  for (int64_t k = 0, at = 0; list && k < list->count; at += cg_tensor_get_int(lengths, k++)) {
    cg_tensor part = cg_rows_of(call->inputs[0], at, cg_tensor_get_int(lengths, k));
    if (!cg_list_set(list, k, &part, call->error)) return false;
  }
  return list != NULL;
}

static bool infer_concat(cg_call *call) {
  if (!cg_item_shape_input(call, 1, cg_out(call, 0)) || !cg_with_rank(call, 2, 1, NULL)) return false;
  if (cg_out(call, 0)->rank == 0) return cg_invalid(call, "scalars cannot be concatenated; stack them");
  cg_out(call, 0)->dims[0] = CG_ANY;
  *cg_out(call, 1) = cg_vector_shape(CG_ANY);
  return true;
}

static bool run_concat(cg_call *call) {
  const cg_list *list = cg_input_list(call);
  return list && cg_concat_items(call, list, call->inputs[2]);
}

#define TYPED "element_dtype:any "
#define LIST_IN "input_handle:variant "
static cg_op ops[] = {
    {"TensorListStack", LIST_IN "element_shape:int32", "tensor:element_dtype", TYPED "num_elements:int=-1",
     infer_stack, run_stack, CG_OP_ALLOCATES},
    {"TensorListGather", LIST_IN "indices:int32 element_shape:int32", "values:element_dtype", TYPED,
     infer_gather, run_gather, CG_OP_ALLOCATES},
    {"TensorListConcatV2", LIST_IN "element_shape:shape_type leading_dims:int64",
     "tensor:element_dtype lengths:int64", TYPED "shape_type:index", infer_concat, run_concat,
     CG_OP_ALLOCATES},
    {"TensorListFromTensor", "tensor:element_dtype element_shape:shape_type", "output_handle:variant",
     TYPED "shape_type:index", infer_from_tensor, run_from_tensor, CG_OP_ALLOCATES},
    {"TensorListScatterIntoExistingList", LIST_IN "tensor:element_dtype indices:int32",
     "output_handle:variant", TYPED, infer_scatter, run_scatter, CG_OP_ALLOCATES},
    {"TensorListSplit", "tensor:element_dtype element_shape:shape_type lengths:int64",
     "output_handle:variant", TYPED "shape_type:index", infer_split, run_split, CG_OP_ALLOCATES},
};
CG_OP_FAMILY(list_rows, ops);
