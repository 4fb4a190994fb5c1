// Datasets that call a function. Its parameters are an element, and then what it captured: the dataset's
// inputs from number 1 on.
#include "input/dataset_kinds.h"

#include "input/position.h"

// As in TensorFlow, a function that raises OutOfRangeError ends the dataset.
static cg_pull_status call(const cg_cursor *cursor, const char *attr, cg_tensor *element, int width,
                           cg_tensor *results, const cg_pull *pull) {
  const cg_function *function = cg_node_attr(cursor->dataset->node, attr)->function;
  cg_tensor *instance = cg_function_instance(pull->functions, function);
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

typedef struct {
  cg_cursor *inner;         // over the dataset that the function gave last
  cg_element_list argument; // the element that it was given then
} flat_state;

static void close_inner(cg_cursor *cursor, const cg_pull *pull) {
  flat_state *state = cursor->state;
  cg_cursor_close(&state->inner, pull);
  cg_element_list_clear(&state->argument);
}

static void close_flattened(cg_cursor *cursor, const cg_pull *pull) {
  close_inner(cursor, pull);
  cg_element_list_free(&((flat_state *)cursor->state)->argument);
}

static cg_pull_status next_flattened(cg_cursor *cursor, cg_tensor *element, const cg_pull *pull) {
  for (flat_state *state = cursor->state;;) {
    cg_pull_status status = state->inner ? cg_cursor_next(state->inner, element, pull) : CG_PULL_END;
    if (status != CG_PULL_END) return status;
    close_inner(cursor, pull);
    cg_tensor handle;
    status = call_with_next(cursor, "f", &handle, pull);
    if (status != CG_PULL_OK) return status;
    cg_element_list empty = state->argument;
    state->argument = cursor->held;
    cursor->held = empty;
    state->inner = cg_cursor_open(&handle, cursor, -1, pull->error);
    cg_tensor_release(&handle);
    if (!state->inner) return CG_PULL_FAILED;
  }
}

static bool transfer_called(cg_cursor *cursor, cg_transfer *transfer) {
  return cg_transfer_pulled(transfer, &cursor->held, cursor, 1);
}

// The inner dataset is made again by the function, with streams that are then thrown away. What those drew is
// on the tape, with the dataset's inputs.
static bool transfer_flattened(cg_cursor *cursor, cg_transfer *transfer) {
  flat_state *state = cursor->state;
  cg_tape *tape = &transfer->tape;
  bool has_inner = state->inner != NULL;
  if (!transfer_called(cursor, transfer) || !cg_tape_flag(tape, &has_inner)) return false;
  if (!has_inner) return true;
  if (!cg_transfer_pulled(transfer, &state->argument, cursor, 1)) return false;
  if (state->inner) return cg_transfer_pipeline(transfer, &state->inner, &state->inner->handle, cursor, -1);
  if (state->argument.count == 0) return cg_tape_refuse(tape);
  cg_function_state *functions = NULL;
  cg_tensor handle = {0};
  bool succeeded = call(cursor, "f", cg_element_at(&state->argument, 0), state->argument.width, &handle,
                        &(cg_pull){transfer->runtime, &functions, tape->error}) == CG_PULL_OK &&
                   cg_transfer_pipeline(transfer, &state->inner, &handle, cursor, -1);
  cg_tensor_release(&handle);
  cg_function_states_free(&functions);
  return succeeded;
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

const cg_dataset_kind cg_map_dataset = {next_mapped, transfer_called};
const cg_dataset_kind cg_filter_dataset = {next_accepted, transfer_called};
const cg_dataset_kind cg_flat_map_dataset = {next_flattened, transfer_flattened, sizeof(flat_state),
                                             close_flattened};
const cg_dataset_kind cg_generator_dataset = {next_generated, NULL, sizeof(cg_tensor), close_generator};
