// Lists of tensors, an element at a time. They hold TensorArrays, and what a loop keeps for its gradient.
#include "ops/support/lists.h"

static bool infer_list(cg_call *call) {
  *cg_out(call, 0) = CG_SCALAR_SHAPE;
  for (int k = 0; k < call->node->input_count; k++)
    if (call->node->op->variant >> k & 1 && !cg_with_rank(call, k, 0, NULL)) return false;
  return true;
}

static bool run_new_list(cg_call *call, int64_t count) {
  cg_shape shape;
  return cg_item_shape_input(call, 0, &shape) &&
         cg_list_new(&call->outputs[0], (cg_dtype)cg_int_attr(call, "element_dtype"), shape, count,
                     call->error);
}

static bool run_empty(cg_call *call) {
  if (cg_tensor_get_int(call->inputs[1], 0) == -1) return run_new_list(call, 0);
  return cg_fail(call->error, CG_UNIMPLEMENTED, "max_num_elements must be -1");
}

static bool run_reserve(cg_call *call) {
  int64_t count;
  return cg_size_from_input(call, 1, &count) && run_new_list(call, count);
}

static bool run_length(cg_call *call) {
  const cg_list *list = cg_input_list(call);
  if (list) cg_tensor_set_int(&call->outputs[0], 0, list->count);
  return list != NULL;
}

// The scalar -1 for an unknown rank.
static bool run_element_shape(cg_call *call) {
  const cg_list *list = cg_list_of(call->inputs[0], CG_NO_DTYPE, call->error);
  if (!list) return false;
  int rank = list->item_shape.rank;
  if (!cg_allocate_output(call, 0, rank == CG_ANY ? CG_SCALAR_SHAPE : cg_vector_shape(rank))) return false;
  for (int64_t k = 0; k < cg_tensor_count(&call->outputs[0]); k++)
    cg_tensor_set_int(&call->outputs[0], k, cg_dim(&list->item_shape, (int)k));
  return true;
}

static bool run_resize(cg_call *call) {
  int64_t count;
  cg_list *list = cg_size_from_input(call, 1, &count) ? cg_changed_list(call) : NULL;
  return list && cg_list_resize(list, count, call->error);
}

static bool run_push_back(cg_call *call) {
  cg_list *list = cg_changed_list(call);
  return list && cg_list_resize(list, list->count + 1, call->error) &&
         cg_list_set(list, list->count - 1, call->inputs[1], call->error);
}

static bool infer_pop_back(cg_call *call) { return infer_list(call) && cg_infer_item(call, 1, 1); }

static bool run_pop_back(cg_call *call) {
  cg_shape shape;
  cg_list *list = cg_item_shape_input(call, 1, &shape) ? cg_changed_list(call) : NULL;
  if (list && list->count == 0) return cg_invalid(call, "the list is empty");
  return list && cg_read_item(call, list, list->count - 1, shape, &call->outputs[1]) &&
         cg_list_resize(list, list->count - 1, call->error);
}

static bool infer_get_item(cg_call *call) { return infer_list(call) && cg_infer_item(call, 2, 0); }

static bool run_get_item(cg_call *call) {
  const cg_list *list = cg_input_list(call);
  int64_t index = cg_tensor_get_int(call->inputs[1], 0);
  cg_shape shape;
  return list && cg_check_list_index(call, list, index) && cg_item_shape_input(call, 2, &shape) &&
         cg_read_item(call, list, index, shape, &call->outputs[0]);
}

static bool run_set_item(cg_call *call) {
  cg_list *list = cg_changed_list(call);
  int64_t index = cg_tensor_get_int(call->inputs[1], 0);
  if (list && index >= list->count)
    return cg_invalid(call,
                      "index %" PRId64 " is not in [0, %" PRId64
                      "); indices count from 0, and a TensorArray grows only with dynamic_size",
                      index, list->count);
  return list && cg_check_list_index(call, list, index) &&
         cg_list_set(list, index, call->inputs[2], call->error);
}

// The variant has a bit for each input that must be a scalar.
#define TYPED "element_dtype:all "
#define LIST_IN "input_handle:variant "
static cg_op ops[] = {
    {"EmptyTensorList", "element_shape:shape_type max_num_elements:int32", "handle:variant",
     TYPED "shape_type:index", infer_list, run_empty, CG_OP_ALLOCATES, 2},
    {"TensorListReserve", "element_shape:shape_type num_elements:int32", "handle:variant",
     TYPED "shape_type:index", infer_list, run_reserve, CG_OP_ALLOCATES, 2},
    {"TensorListLength", LIST_IN, "length:int32", "", infer_list, run_length},
    {"TensorListElementShape", LIST_IN, "element_shape:shape_type", "shape_type:index", cg_infer_nothing,
     run_element_shape, CG_OP_ALLOCATES},
    {"TensorListResize", LIST_IN "size:int32", "output_handle:variant", "", infer_list, run_resize,
     CG_OP_ALLOCATES, 2},
    {"TensorListPushBack", LIST_IN "tensor:element_dtype", "output_handle:variant", TYPED, infer_list,
     run_push_back, CG_OP_ALLOCATES},
    {"TensorListPopBack", LIST_IN "element_shape:int32", "output_handle:variant tensor:element_dtype", TYPED,
     infer_pop_back, run_pop_back, CG_OP_ALLOCATES},
    {"TensorListGetItem", LIST_IN "index:int32 element_shape:int32", "item:element_dtype", TYPED,
     infer_get_item, run_get_item, CG_OP_ALLOCATES, 2},
    {"TensorListSetItem", LIST_IN "index:int32 item:element_dtype", "output_handle:variant", TYPED,
     infer_list, run_set_item, CG_OP_ALLOCATES, 2},
};
CG_OP_FAMILY(list, ops);
