// Ops that look for elements: the true ones, and the distinct ones.
#include "ops/support/element_table.h"
#include "ops/support/infer.h"

static bool infer_where(cg_call *call) {
  *cg_out(call, 0) = cg_matrix_shape(CG_ANY, cg_in(call, 0)->rank);
  return true;
}

static bool run_where(cg_call *call) {
  const cg_tensor *x = call->inputs[0];
  int64_t count = cg_tensor_count(x), found = 0;
  for (int64_t at = 0; at < count; at++) found += cg_tensor_get_double(x, at) != 0;
  if (!cg_allocate_output(call, 0, cg_matrix_shape(found, x->shape.rank))) return false;
  int64_t *point = call->outputs[0].data;
  for (int64_t at = 0; at < count; at++) {
    if (cg_tensor_get_double(x, at) == 0) continue;
    int64_t rest = at;
    for (int axis = x->shape.rank - 1; axis >= 0; rest /= x->shape.dims[axis--])
      point[axis] = rest % x->shape.dims[axis];
    point += x->shape.rank;
  }
  return true;
}

static bool infer_unique(cg_call *call) {
  *cg_out(call, 0) = cg_vector_shape(CG_ANY);
  return cg_with_rank(call, 0, 1, cg_out(call, 1));
}

// Numbers the distinct elements in order of appearance, and returns how many there are.
static int64_t number_elements(const cg_element_table *table, cg_tensor *numbers) {
  const cg_tensor *x = table->elements;
  int64_t distinct = 0;
  for (int64_t at = 0; at < x->shape.dims[0]; at++) {
    int64_t *first = cg_element_slot(table, x, at);
    cg_tensor_set_int(numbers, at, *first == CG_NOWHERE ? distinct++ : cg_tensor_get_int(numbers, *first));
    if (*first == CG_NOWHERE) *first = at;
  }
  return distinct;
}

static bool run_unique(cg_call *call) {
  const cg_tensor *x = call->inputs[0];
  cg_tensor *numbers = &call->outputs[1];
  cg_element_table table;
  if (!cg_allocate_output(call, 1, x->shape) || !cg_element_table_new(&table, x, call->error)) return false;
  int64_t distinct = number_elements(&table, numbers);
  cg_element_table_free(&table);
  if (!cg_allocate_output(call, 0, cg_vector_shape(distinct))) return false;
  for (int64_t at = 0, next = 0; next < distinct && at < x->shape.dims[0]; at++) {
    if (cg_tensor_get_int(numbers, at) != next) continue;
    cg_tensor element = {.dtype = x->dtype, .data = (char *)x->data + (size_t)at * cg_dtype_size(x->dtype)};
    cg_tensor_overwrite(&call->outputs[0], next++, &element);
  }
  return true;
}

static cg_op ops[] = {
    {"Where", "input:T", "index:int64", "T:plain=bool", infer_where, run_where, CG_OP_ALLOCATES},
    {"Unique", "x:T", "y:T idx:out_idx", "T:any out_idx:index=int32", infer_unique, run_unique,
     CG_OP_ALLOCATES},
};
CG_OP_FAMILY(search, ops);
