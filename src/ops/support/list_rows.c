#include "ops/support/list_rows.h"

#include "kernels/copy.h"

bool cg_with_rows(cg_call *call, int64_t rows, cg_shape item, cg_shape *shape) {
  if (item.rank != CG_ANY && !cg_check_rank(call, item.rank + 1)) return false;
  if (item.rank != CG_ANY) cg_shape_insert(&item, 0, rows);
  *shape = item;
  return true;
}

cg_tensor cg_rows_of(const cg_tensor *tensor, int64_t first, int64_t count) {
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

bool cg_stack_items(cg_call *call, const cg_list *list, const cg_tensor *indices, cg_shape shape) {
  int64_t count = indices ? cg_tensor_count(indices) : list->count, at = 0;
  cg_shape stacked;
  if (!merge_item_shape(call, &shape, list->item_shape, 0)) return false;
  for (int64_t k = 0; k < count; k++) {
    int64_t index = indices ? cg_tensor_get_int(indices, k) : k;
    if (!cg_check_list_index(call, list, index)) return false;
    if (list->items[index].dtype && !merge_item_shape(call, &shape, list->items[index].shape, index))
      return false;
  }
  if (!check_shape_known(call, &shape) || !cg_with_rows(call, count, shape, &stacked) ||
      !cg_allocate_output(call, 0, stacked))
    return false;
  for (int64_t k = 0; k < count; k++)
    copy_item(call, &list->items[indices ? cg_tensor_get_int(indices, k) : k], cg_shape_count(&shape), &at);
  return true;
}

static bool measure_parts(cg_call *call, const cg_list *list, const cg_tensor *unwritten, cg_shape *shape) {
  int64_t *lengths = call->outputs[1].data, total = 0;
  for (int64_t k = 0; k < list->count; k++) {
    const cg_tensor *item = &list->items[k];
    cg_shape own = item->dtype ? item->shape : list->item_shape;
    if (own.rank == 0) return cg_invalid(call, "scalars cannot be concatenated; stack them");
    lengths[k] = cg_dim(&own, 0);
    if (lengths[k] == CG_ANY && unwritten && k < cg_tensor_count(unwritten))
      lengths[k] = cg_tensor_get_int(unwritten, k);
    if (lengths[k] < 0 || lengths[k] > CG_MAX_ELEMENTS - total)
      return cg_invalid(call, "element %" PRId64 " has not been written", k);
    total += lengths[k];
    own.dims[0] = CG_ANY;
    if (!merge_item_shape(call, shape, own, k)) return false;
  }
  shape->dims[0] = total;
  return check_shape_known(call, shape);
}

bool cg_concat_items(cg_call *call, const cg_list *list, const cg_tensor *unwritten) {
  cg_shape shape = *cg_out(call, 0); // inferred in this run, since its first size is never known
  if (!cg_allocate_output(call, 1, cg_vector_shape(list->count)) ||
      !measure_parts(call, list, unwritten, &shape) || !cg_allocate_output(call, 0, shape))
    return false;
  int64_t row = cg_shape_span(&shape, 1, shape.rank), at = 0;
  for (int64_t k = 0; k < list->count; k++)
    copy_item(call, &list->items[k], row * cg_tensor_get_int(&call->outputs[1], k), &at);
  return true;
}

bool cg_check_scatter(const cg_call *call, int indices_input, int rows_input) {
  cg_shape indices;
  if (!cg_with_rank_at_least(call, rows_input, 1) || !cg_with_rank(call, indices_input, 1, &indices))
    return false;
  return cg_dim_merge(&indices.dims[0], cg_dim(cg_in(call, rows_input), 0)) ||
         cg_invalid(call, "there are %" PRId64 " indices for a value of shape %s", indices.dims[0],
                    CG_SHAPE_TEXT(cg_in(call, rows_input)));
}

bool cg_check_split(const cg_call *call, int rows_input, int lengths_input) {
  const cg_tensor *lengths = call->inputs[lengths_input];
  int64_t rows = cg_in(call, rows_input)->dims[0], left = rows;
  for (int64_t k = 0; k < cg_tensor_count(lengths) && left >= 0; k++)
    left = cg_tensor_get_int(lengths, k) < 0 ? -1 : left - cg_tensor_get_int(lengths, k);
  return left == 0 ||
         cg_invalid(call,
                    "the lengths must add up to the %" PRId64 " rows of the value, and none may be negative",
                    rows);
}
