// Lists of tensors to and from the rows of one tensor. The elements that are made of rows are views.
#include "kernels/copy.h"
#include "ops/support/lists.h"

static bool with_rows(cg_call *call, int64_t rows, cg_shape item, cg_shape *shape) {
  if (item.rank != CG_ANY && !cg_check_rank(call, item.rank + 1)) return false;
  if (item.rank != CG_ANY) cg_shape_insert(&item, 0, rows);
  *shape = item;
  return true;
}

// Rows [first, first + count) of a tensor, borrowed; with `count` CG_ANY one row, without its axis.
static cg_tensor rows_of(const cg_tensor *tensor, int64_t first, int64_t count) {
  cg_tensor rows = *tensor;
  rows.shape.dims[0] = 1;
  rows.data = (char *)rows.data + (size_t)first * cg_tensor_bytes(&rows);
  rows.shape.dims[0] = count;
  if (count == CG_ANY) cg_shape_remove(&rows.shape, 0);
  return rows;
}

// Puts an item, or its zeros, at `*at` in output 0 and moves on.
static void copy_item(cg_call *call, const cg_tensor *item, int64_t count, int64_t *at) {
  cg_tensor *out = &call->outputs[0];
  cg_tensor place = {.dtype = out->dtype,
                     .shape = cg_vector_shape(count),
                     .data = (char *)out->data + (size_t)*at * cg_dtype_size(out->dtype)};
  if (item->data)
    cg_tensor_overwrite(out, *at, item);
  else
    cg_fill_zeros(&place);
  *at += count;
}

static bool merge_item_shape(const cg_call *call, cg_shape *shape, cg_shape own, int64_t index) {
  if (cg_shape_compatible(shape, &own)) return cg_shape_merge(shape, &own);
  return cg_invalid(call,
                    "the elements must have one shape, but number %" PRId64 " has %s where %s is needed",
                    index, CG_SHAPE_TEXT(&own), CG_SHAPE_TEXT(shape));
}

static bool check_shape_known(const cg_call *call, const cg_shape *shape) {
  return cg_shape_is_known(shape) || cg_invalid(call,
                                                "no element has been written, and their shape %s is not "
                                                "known; a TensorArray takes it as element_shape",
                                                CG_SHAPE_TEXT(shape));
}

// Without `indices`, all items.
static bool stack_items(cg_call *call, const cg_list *list, const cg_tensor *indices, int shape_input) {
  int64_t count = indices ? cg_tensor_count(indices) : list->count, at = 0;
  cg_shape shape, stacked;
  if (!cg_item_shape_input(call, shape_input, &shape) || !merge_item_shape(call, &shape, list->item_shape, 0))
    return false;
  for (int64_t k = 0; k < count; k++) {
    int64_t index = indices ? cg_tensor_get_int(indices, k) : k;
    if (!cg_check_list_index(call, list, index)) return false;
    if (list->items[index].dtype && !merge_item_shape(call, &shape, list->items[index].shape, index))
      return false;
  }
  if (!check_shape_known(call, &shape) || !with_rows(call, count, shape, &stacked) ||
      !cg_allocate_output(call, 0, stacked))
    return false;
  for (int64_t k = 0; k < count; k++)
    copy_item(call, &list->items[indices ? cg_tensor_get_int(indices, k) : k], cg_shape_count(&shape), &at);
  return true;
}

static bool infer_stack(cg_call *call) {
  cg_shape item;
  return cg_item_shape_input(call, 1, &item) &&
         with_rows(call, cg_max(cg_int_attr(call, "num_elements"), CG_ANY), item, cg_out(call, 0));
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
         with_rows(call, indices.dims[0], item, cg_out(call, 0));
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
    cg_tensor row = rows_of(call->inputs[0], k, CG_ANY);
    if (!cg_list_set(list, k, &row, call->error)) return false;
  }
  return list != NULL;
}

static bool infer_scatter(cg_call *call) {
  cg_shape indices;
  if (!cg_with_rank_at_least(call, 1, 1) || !cg_with_rank(call, 2, 1, &indices)) return false;
  if (!cg_dim_merge(&indices.dims[0], cg_dim(cg_in(call, 1), 0)))
    return cg_invalid(call, "there are %" PRId64 " indices for a value of shape %s", indices.dims[0],
                      CG_SHAPE_TEXT(cg_in(call, 1)));
  return cg_infer_scalar(call);
}

static bool run_scatter(cg_call *call) {
  cg_list *list = cg_changed_list(call);
  for (int64_t k = 0; list && k < cg_tensor_count(call->inputs[2]); k++) {
    int64_t index = cg_tensor_get_int(call->inputs[2], k);
    cg_tensor row = rows_of(call->inputs[1], k, CG_ANY);
    if (!cg_list_resize(list, cg_max(list->count, index + 1), call->error) ||
        !cg_check_list_index(call, list, index) || !cg_list_set(list, index, &row, call->error))
      return false;
  }
  return list != NULL;
}

static bool infer_split(cg_call *call) { return cg_with_rank(call, 2, 1, NULL) && infer_from_tensor(call); }

static bool run_split(cg_call *call) {
  int64_t rows = cg_in(call, 0)->dims[0], at = 0, k = 0;
  cg_list *list = new_list_of_rows(call, cg_tensor_count(call->inputs[2]));
  if (!list) return false;
  for (; k < list->count; k++) {
    int64_t length = cg_tensor_get_int(call->inputs[2], k);
    if (length < 0 || length > rows - at) break;
    cg_tensor part = rows_of(call->inputs[0], at, length);
    if (!cg_list_set(list, k, &part, call->error)) return false;
    at += length;
  }
  return (k == list->count && at == rows) ||
         cg_invalid(call,
                    "the lengths must add up to the %" PRId64 " rows of the value, and none may be negative",
                    rows);
}

static bool infer_concat(cg_call *call) {
  if (!cg_item_shape_input(call, 1, cg_out(call, 0)) || !cg_with_rank(call, 2, 1, NULL)) return false;
  if (cg_out(call, 0)->rank == 0) return cg_invalid(call, "scalars cannot be concatenated; stack them");
  cg_out(call, 0)->dims[0] = CG_ANY;
  *cg_out(call, 1) = cg_vector_shape(CG_ANY);
  return true;
}

// The lengths of unwritten items come from the third input.
static bool measure_parts(cg_call *call, const cg_list *list, cg_shape *shape) {
  int64_t *lengths = call->outputs[1].data, total = 0;
  for (int64_t k = 0; k < list->count; k++) {
    const cg_tensor *item = &list->items[k];
    cg_shape own = item->dtype ? item->shape : list->item_shape;
    if (own.rank == 0) return cg_invalid(call, "scalars cannot be concatenated; stack them");
    lengths[k] = cg_dim(&own, 0);
    if (lengths[k] == CG_ANY && k < cg_tensor_count(call->inputs[2]))
      lengths[k] = cg_tensor_get_int(call->inputs[2], k);
    if (lengths[k] < 0 || lengths[k] > CG_MAX_ELEMENTS - total)
      return cg_invalid(call, "element %" PRId64 " has not been written", k);
    total += lengths[k];
    own.dims[0] = CG_ANY;
    if (!merge_item_shape(call, shape, own, k)) return false;
  }
  shape->dims[0] = total;
  return check_shape_known(call, shape);
}

static bool run_concat(cg_call *call) {
  const cg_list *list = cg_input_list(call);
  cg_shape shape = *cg_out(call, 0); // inferred in this run, since its first size is never known
  if (!list || !cg_allocate_output(call, 1, cg_vector_shape(list->count)) ||
      !measure_parts(call, list, &shape) || !cg_allocate_output(call, 0, shape))
    return false;
  int64_t row = cg_shape_span(&shape, 1, shape.rank), at = 0;
  for (int64_t k = 0; k < list->count; k++)
    copy_item(call, &list->items[k], row * cg_tensor_get_int(&call->outputs[1], k), &at);
  return true;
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
