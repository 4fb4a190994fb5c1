// Datasets that call a function. Its parameters are an element, and then what it captured: the dataset's
// inputs from number 1 on.
#include "input/dataset_kinds.h"

#include <stdlib.h>

static cg_tensor *instance_of(const cg_function *function, const cg_pull *pull) {
  cg_function_state **link = pull->functions;
  while (*link && (*link)->function != function) link = &(*link)->next;
  if (!*link) *link = calloc(1, sizeof **link);
  if (!*link) return NULL;
  (*link)->function = function;
  return &(*link)->instance;
}

// As in TensorFlow, a function that raises OutOfRangeError ends the dataset.
static cg_pull_status call(const cg_cursor *cursor, const char *attr, cg_tensor *element, int width,
                           cg_tensor *results, const cg_pull *pull) {
  const cg_function *function = cg_node_attr(cursor->dataset->node, attr)->function;
  cg_tensor *instance = instance_of(function, pull);
  cg_buffer *list = instance ? cg_buffer_new((size_t)function->parameter_count * sizeof(cg_tensor *)) : NULL;
  if (!list) return cg_pull_status_of(cg_fail_memory(pull->error));
  cg_tensor **arguments = (cg_tensor **)list->data;
  for (int k = 0; k < function->parameter_count; k++)
    arguments[k] = k < width ? &element[k] : &cursor->dataset->inputs[1 + k - width];
  cg_invocation invocation = {
      .function = function, .instance = instance, .arguments = arguments, .results = results};
  bool succeeded = pull->runtime->invoke(pull->runtime, &invocation);
  cg_buffer_release(list);
  return succeeded ? CG_PULL_OK : pull->error->code == CG_OUT_OF_RANGE ? CG_PULL_END : CG_PULL_FAILED;
}

// Calls the function with the input's next element, and leaves that in `held` for the caller. An element at
// which the function fails is dropped; one at which it is interrupted is tried again by the next pull.
static cg_pull_status call_with_next(cg_cursor *cursor, const char *attr, cg_tensor *results,
                                     const cg_pull *pull) {
  cg_pull_status status = cg_cursor_fill(cursor, 1, pull);
  if (status != CG_PULL_OK) return status;
  status = call(cursor, attr, cg_element_at(&cursor->held, 0), cursor->held.width, results, pull);
  if (status == CG_PULL_FAILED && !cg_pull_was_interrupted(pull)) cg_element_list_clear(&cursor->held);
  return status;
}

static cg_pull_status next_mapped(cg_cursor *cursor, cg_tensor *element, const cg_pull *pull) {
  cg_pull_status status = call_with_next(cursor, "f", element, pull);
  if (status == CG_PULL_OK) cg_element_list_clear(&cursor->held);
  return status;
}

static cg_pull_status next_accepted(cg_cursor *cursor, cg_tensor *element, const cg_pull *pull) {
  for (;;) {
    cg_tensor verdict;
    cg_pull_status status = call_with_next(cursor, "predicate", &verdict, pull);
    if (status != CG_PULL_OK) return status;
    bool is_scalar = verdict.shape.rank == 0, accepts = is_scalar && cg_tensor_get_int(&verdict, 0);
    cg_tensor_release(&verdict);
    if (accepts) break;
    cg_element_list_clear(&cursor->held);
    if (!is_scalar)
      return cg_pull_status_of(cg_fail(pull->error, CG_INVALID_ARGUMENT,
                                       "filter '%s': the predicate must give one bool, but gave shape %s",
                                       cursor->dataset->node->name, CG_SHAPE_TEXT(&verdict.shape)));
  }
  cg_element_list_take(&cursor->held, 0, element);
  return CG_PULL_OK;
}

static void close_inner(cg_cursor *cursor, const cg_pull *pull) { cg_cursor_close(cursor->state, pull); }

// The state is a cursor over the dataset that the function gave last.
static cg_pull_status next_flattened(cg_cursor *cursor, cg_tensor *element, const cg_pull *pull) {
  for (cg_cursor **inner = cursor->state;;) {
    cg_pull_status status = *inner ? cg_cursor_next(*inner, element, pull) : CG_PULL_END;
    if (status != CG_PULL_END) return status;
    close_inner(cursor, pull);
    cg_tensor handle;
    status = next_mapped(cursor, &handle, pull);
    if (status != CG_PULL_OK) return status;
    *inner = cg_cursor_open(&handle, cursor, -1, pull->error);
    cg_tensor_release(&handle);
    if (!*inner) return CG_PULL_FAILED;
  }
}

// The state is what `init_func` made of the dataset's inputs: one tensor, which the other two functions take.
static cg_pull_status next_generated(cg_cursor *cursor, cg_tensor *element, const cg_pull *pull) {
  cg_tensor *pass = cursor->state;
  cg_dataset *dataset = cursor->dataset;
  int64_t deadline = pull->runtime->deadline;
  pull->runtime->deadline = 0; // it could not stop the script, and would only lose what that has made
  cg_pull_status status =
      pass->data ? CG_PULL_OK : call(cursor, "init_func", dataset->inputs, dataset->input_count, pass, pull);
  if (status == CG_PULL_OK) status = call(cursor, "next_func", pass, 1, element, pull);
  pull->runtime->deadline = deadline;
  return status;
}

static void close_generator(cg_cursor *cursor, const cg_pull *pull) {
  cg_tensor *pass = cursor->state, result;
  if (pull && pass->data && call(cursor, "finalize_func", pass, 1, &result, pull) == CG_PULL_OK)
    cg_tensor_release(&result);
  cg_tensor_release(pass);
}

const cg_dataset_kind cg_map_dataset = {next_mapped};
const cg_dataset_kind cg_filter_dataset = {next_accepted};
const cg_dataset_kind cg_flat_map_dataset = {next_flattened, sizeof(cg_cursor *), close_inner};
const cg_dataset_kind cg_generator_dataset = {next_generated, sizeof(cg_tensor), close_generator};
