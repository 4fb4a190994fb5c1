// The arrays of TensorFlow 1's loops, which only imported graphs have. Unlike a list, one changes in place:
// the graph orders its uses by passing on `flow`, a number that means nothing.
#include "ops/support/list_rows.h"

#include <stdlib.h>

typedef struct gradient {
  struct gradient *next;
  cg_string *source; // names the differentiation that it belongs to
  cg_tensor handle;
} gradient;

typedef struct {
  cg_tensor list;
  bool grows;
  int order; // 0, or for a gradient 1 more than that of its array. A gradient adds up its writes.
  gradient *gradients;
} tensor_array;

static void destroy_array(void *object) {
  tensor_array *array = object;
  cg_tensor_release(&array->list);
  while (array->gradients) {
    gradient *first = array->gradients;
    array->gradients = first->next;
    cg_string_release(first->source);
    cg_tensor_release(&first->handle);
    free(first);
  }
}

static const cg_object_class array_class = {"a TensorArray", destroy_array};

static tensor_array *array_of(const cg_call *call) {
  return cg_handle_object(call->inputs[0], &array_class, call->error);
}

// The items, which must be of this type unless it is CG_NO_DTYPE.
static cg_list *items_of(const cg_call *call, cg_dtype dtype) {
  const tensor_array *array = array_of(call);
  return array ? cg_list_of(&array->list, dtype, call->error) : NULL;
}

static bool give_flow(cg_call *call) {
  int last = call->node->output_count - 1;
  if (!cg_allocate_output(call, last, CG_SCALAR_SHAPE)) return false;
  cg_tensor_set_double(&call->outputs[last], 0, 0);
  return true;
}

static bool infer_scalars(cg_call *call) {
  for (int k = 0; k < call->node->output_count; k++) *cg_out(call, k) = CG_SCALAR_SHAPE;
  return true;
}

static bool run_new(cg_call *call) {
  tensor_array *array =
      cg_handle_new(&call->outputs[0], CG_RESOURCE, &array_class, sizeof *array, call->error);
  if (!array) return false;
  array->grows = cg_int_attr(call, "dynamic_size");
  return cg_list_new(&array->list, (cg_dtype)cg_int_attr(call, "dtype"), cg_shape_attr(call, "element_shape"),
                     cg_tensor_get_int(call->inputs[0], 0), call->error) &&
         give_flow(call);
}

static gradient *add_gradient(const cg_call *call, tensor_array *array, cg_string *source) {
  enum { HIGHEST_ORDER = 64 }; // freeing recurses
  if (array->order == HIGHEST_ORDER) return (void)cg_invalid(call, "this gradient's order is too high"), NULL;
  gradient *made = calloc(1, sizeof *made);
  if (!made) return (void)cg_fail_memory(call->error), NULL;
  tensor_array *zeros = cg_handle_new(&made->handle, CG_RESOURCE, &array_class, sizeof *zeros, call->error);
  if (!zeros || !cg_list_zeros_like(&zeros->list, &array->list, call->error)) {
    cg_tensor_release(&made->handle);
    free(made);
    return NULL;
  }
  zeros->grows = array->grows;
  zeros->order = array->order + 1;
  made->source = cg_string_retain(source);
  made->next = array->gradients;
  return array->gradients = made;
}

static bool run_gradient(cg_call *call) {
  tensor_array *array = array_of(call);
  if (!array) return false;
  cg_string *source = cg_tensor_strings(cg_list_attr(call, "source"))[0];
  gradient *found = array->gradients;
  while (found && !cg_string_equal(found->source, source)) found = found->next;
  if (!found) found = add_gradient(call, array, source);
  if (found) call->outputs[0] = cg_tensor_share(&found->handle);
  return found && give_flow(call);
}

static bool run_size(cg_call *call) {
  const cg_list *list = items_of(call, CG_NO_DTYPE);
  if (list) cg_tensor_set_int(&call->outputs[0], 0, list->count);
  return list != NULL;
}

static bool infer_read(cg_call *call) { return cg_with_rank(call, 1, 0, NULL); }

static bool run_read(cg_call *call) {
  const cg_list *list = items_of(call, call->outputs[0].dtype);
  int64_t index = cg_tensor_get_int(call->inputs[1], 0);
  return list && cg_check_list_index(call, list, index) &&
         cg_read_item(call, list, index, CG_ANY_SHAPE, &call->outputs[0]);
}

static bool write_item(const cg_call *call, int64_t index, const cg_tensor *item) {
  cg_list *list = items_of(call, item->dtype);
  if (!list) return false;
  const tensor_array *array = array_of(call);
  if (array->grows && index >= list->count && !cg_list_resize(list, index + 1, call->error)) return false;
  if (!cg_check_list_index(call, list, index)) return false;
  if (array->order > 0 && list->items[index].data) return cg_add_item(call, &list->items[index], item);
  return cg_list_set(list, index, item, call->error);
}

static bool infer_write(cg_call *call) { return cg_with_rank(call, 1, 0, NULL) && infer_scalars(call); }

static bool run_write(cg_call *call) {
  return write_item(call, cg_tensor_get_int(call->inputs[1], 0), call->inputs[2]) && give_flow(call);
}

static bool infer_scatter(cg_call *call) { return cg_check_scatter(call, 1, 2) && infer_scalars(call); }

static bool run_scatter(cg_call *call) {
  for (int64_t k = 0; k < cg_tensor_count(call->inputs[1]); k++) {
    cg_tensor row = cg_rows_of(call->inputs[2], k, CG_ANY);
    if (!write_item(call, cg_tensor_get_int(call->inputs[1], k), &row)) return false;
  }
  return give_flow(call);
}

static bool infer_split(cg_call *call) {
  return cg_with_rank_at_least(call, 1, 1) && cg_with_rank(call, 2, 1, NULL) && infer_scalars(call);
}

static bool run_split(cg_call *call) {
  const cg_tensor *lengths = call->inputs[2];
  if (!cg_check_split(call, 1, 2)) return false;
  for (int64_t k = 0, at = 0; k < cg_tensor_count(lengths); at += cg_tensor_get_int(lengths, k++)) {
    cg_tensor part = cg_rows_of(call->inputs[1], at, cg_tensor_get_int(lengths, k));
    if (!write_item(call, k, &part)) return false;
  }
  return give_flow(call);
}

static bool infer_gather(cg_call *call) {
  cg_shape indices;
  call->lacked_value = true; // the items may not have the shape that the attribute claims
  return cg_with_rank(call, 1, 1, &indices) &&
         cg_with_rows(call, indices.dims[0], cg_shape_attr(call, "element_shape"), cg_out(call, 0));
}

static bool run_gather(cg_call *call) {
  const cg_list *list = items_of(call, call->outputs[0].dtype);
  return list && cg_stack_items(call, list, call->inputs[1], cg_shape_attr(call, "element_shape"));
}

static bool infer_concat(cg_call *call) {
  *cg_out(call, 1) = cg_vector_shape(CG_ANY);
  return cg_with_rows(call, CG_ANY, cg_shape_attr(call, "element_shape_except0"), cg_out(call, 0));
}

static bool run_concat(cg_call *call) {
  const cg_list *list = items_of(call, call->outputs[0].dtype);
  return list && cg_concat_items(call, list, NULL);
}

#define FLOW " flow_in:float32"
enum { FLAGS = CG_OP_STATEFUL | CG_OP_ALLOCATES };

static cg_op ops[] = {
    {"TensorArrayV3", "size:int32", "handle:resource flow:float32",
     "dtype:any element_shape:shape= dynamic_size:bool=false clear_after_read:bool=true",
     cg_infer_all_scalars, run_new, FLAGS},
    {"TensorArrayGradV3", "handle:resource" FLOW, "grad_handle:resource flow_out:float32", "source:string",
     infer_scalars, run_gradient, FLAGS},
    {"TensorArraySizeV3", "handle:resource" FLOW, "size:int32", "", infer_scalars, run_size, CG_OP_STATEFUL},
    {"TensorArrayReadV3", "handle:resource index:int32" FLOW, "value:dtype", "dtype:any", infer_read,
     run_read, FLAGS},
    {"TensorArrayWriteV3", "handle:resource index:int32 value:T" FLOW, "flow_out:float32", "T:any",
     infer_write, run_write, FLAGS},
    {"TensorArrayScatterV3", "handle:resource indices:int32 value:T" FLOW, "flow_out:float32", "T:any",
     infer_scatter, run_scatter, FLAGS},
    {"TensorArraySplitV3", "handle:resource value:T lengths:int64" FLOW, "flow_out:float32", "T:any",
     infer_split, run_split, FLAGS},
    {"TensorArrayGatherV3", "handle:resource indices:int32" FLOW, "value:dtype",
     "dtype:any element_shape:shape=", infer_gather, run_gather, FLAGS},
    {"TensorArrayConcatV3", "handle:resource" FLOW, "value:dtype lengths:int64",
     "dtype:any element_shape_except0:shape=", infer_concat, run_concat, FLAGS},
};
CG_OP_FAMILY(tensor_array, ops);
