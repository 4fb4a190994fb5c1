#include "ops/support/lists.h"

#include "kernels/copy.h"
#include "kernels/elementwise.h"

bool cg_item_shape_input(cg_call *call, int input, cg_shape *shape) {
  *shape = CG_ANY_SHAPE;
  return cg_in(call, input)->rank == 0 || cg_sizes_from_input(call, input, shape);
}

bool cg_infer_item(cg_call *call, int shape_input, int output) {
  if (!cg_item_shape_input(call, shape_input, cg_out(call, output))) return false;
  cg_shape usual = cg_list_usual_shape(call->inputs[0]);
  cg_shape_merge(cg_out(call, output), &usual);
  return true;
}

const cg_list *cg_input_list(const cg_call *call) {
  bool is_typed = call->node->op->signature->attr_count > 0 && !(call->node->op->flags & CG_OP_SUMS);
  return cg_list_of(call->inputs[0], is_typed ? (cg_dtype)call->node->attrs[0].integer : CG_NO_DTYPE,
                    call->error);
}

cg_list *cg_changed_list(cg_call *call) {
  const cg_list *list = cg_input_list(call);
  if (!list) return NULL;
  if (!cg_call_owns(call, 0)) return cg_list_copy(&call->outputs[0], list, call->error);
  call->outputs[0] = cg_tensor_share(call->inputs[0]);
  return call->outputs[0].data;
}

bool cg_check_list_index(const cg_call *call, const cg_list *list, int64_t index) {
  return (index >= 0 && index < list->count) ||
         cg_invalid(call, "index %" PRId64 " is not in [0, %" PRId64 "); indices count from 0", index,
                    list->count);
}

bool cg_read_item(const cg_call *call, const cg_list *list, int64_t index, cg_shape shape, cg_tensor *item) {
  const cg_tensor *stored = &list->items[index];
  const cg_shape *own = stored->dtype ? &stored->shape : &list->item_shape;
  if (!cg_shape_compatible(&shape, own))
    return cg_invalid(call, "element %" PRId64 " has shape %s, where %s is needed", index, CG_SHAPE_TEXT(own),
                      CG_SHAPE_TEXT(&shape));
  if (stored->data) {
    *item = cg_tensor_share(stored);
    return true;
  }
  cg_shape_merge(&shape, own);
  cg_shape_merge(&shape, &list->usual_shape);
  for (int64_t k = 0; k < list->count && !cg_shape_is_known(&shape); k++)
    if (list->items[k].dtype && cg_shape_compatible(&shape, &list->items[k].shape))
      shape = list->items[k].shape;
  if (!cg_shape_is_known(&shape))
    return cg_invalid(call,
                      "element %" PRId64
                      " has not been written, and its shape %s is not known well enough to give zeros",
                      index, CG_SHAPE_TEXT(&shape));
  if (!cg_tensor_new(item, list->dtype, shape, call->error)) return false;
  cg_fill_zeros(item);
  return true;
}

static bool add_list(const cg_call *call, cg_list *sum, const cg_tensor *handle);

static bool add_values(const cg_call *call, const cg_tensor *a, const cg_tensor *b, cg_tensor *sum) {
  if (a->dtype == CG_VARIANT) {
    const cg_list *inner = cg_list_of(a, CG_NO_DTYPE, call->error);
    cg_list *copy = inner ? cg_list_copy(sum, inner, call->error) : NULL;
    return copy && add_list(call, copy, b);
  }
  if (!cg_shape_equal(&a->shape, &b->shape) || !(cg_is_floating(a->dtype) || cg_is_integer(a->dtype)))
    return cg_invalid(call, "%s elements of the shapes %s and %s cannot be added", cg_dtype_name(a->dtype),
                      CG_SHAPE_TEXT(&a->shape), CG_SHAPE_TEXT(&b->shape));
  if (!cg_tensor_new(sum, a->dtype, a->shape, call->error)) return false;
  cg_binary(CG_Add, a, b, sum);
  return true;
}

bool cg_add_item(const cg_call *call, cg_tensor *sum, const cg_tensor *term) {
  if (!sum->data || !term->data) {
    if (!sum->data && term->dtype) *sum = cg_tensor_share(term);
    return true;
  }
  cg_tensor first = *sum;
  *sum = (cg_tensor){0};
  bool succeeded = add_values(call, &first, term, sum);
  cg_tensor_release(&first);
  return succeeded;
}

static bool add_list(const cg_call *call, cg_list *sum, const cg_tensor *handle) {
  const cg_list *term = cg_list_of(handle, sum->dtype, call->error);
  if (!term) return false;
  if (term->count != sum->count)
    return cg_invalid(call, "lists of %" PRId64 " and %" PRId64 " elements cannot be added", sum->count,
                      term->count);
  if (term->has_had_items) cg_list_note_shape(sum, term->usual_shape);
  sum->depth = (int)cg_max(sum->depth, term->depth); // where the sum has no item, it takes the term's
  for (int64_t k = 0; k < sum->count; k++)
    if (!cg_add_item(call, &sum->items[k], &term->items[k])) return false;
  return true;
}

bool cg_add_lists(cg_call *call) {
  cg_list *sum = cg_changed_list(call);
  for (int k = 1; sum && k < call->node->input_count; k++)
    if (!add_list(call, sum, call->inputs[k])) return false;
  return sum != NULL;
}
