#include "input/dataset.h"

#include "tensor/handle.h"

#include <stdlib.h>

static int open_pulls; // counts through flat_map, and through generators that run other pipelines

static bool chain_too_long(cg_error *error) {
  return cg_fail(error, CG_RESOURCE_EXHAUSTED,
                 "more than %d datasets are built one upon another. If a loop builds them, use "
                 "from_tensor_slices or flat_map instead",
                 CG_LONGEST_CHAIN);
}

cg_tensor *cg_function_instance(cg_function_state **functions, const cg_function *function) {
  cg_function_state **link = functions;
  while (*link && (*link)->function != function) link = &(*link)->next;
  if (!*link) *link = calloc(1, sizeof **link);
  if (!*link) return NULL;
  (*link)->function = function;
  return &(*link)->instance;
}

void cg_function_states_free(cg_function_state **functions) {
  while (*functions) {
    cg_function_state *state = *functions;
    *functions = state->next;
    cg_tensor_release(&state->instance);
    free(state);
  }
}

void cg_dataset_memory_free(cg_dataset_memory *memory) {
  cg_element_list_free(&memory->cache);
  while (memory->counts) {
    cg_pass_count *count = memory->counts;
    memory->counts = count->next;
    free(count);
  }
}

static void destroy_dataset(void *object) {
  cg_dataset *dataset = object;
  cg_function_states_free(&dataset->functions);
  cg_element_release(dataset->inputs, dataset->input_count);
  cg_dataset_memory_free(&dataset->memory);
  cg_graph_release((cg_graph *)dataset->node->graph);
}

static const cg_object_class dataset_class = {"a dataset", destroy_dataset};

bool cg_is_dataset(const cg_tensor *value) {
  return value->buffer && value->buffer->object_class == &dataset_class;
}

static int width_of(const cg_node *node) {
  if (cg_find_attr(node->op->signature, "output_shapes") == CG_NO_ATTR) return 1;
  int width = 0;
  cg_shape shape;
  for (int64_t at = 0; cg_attr_next_shape(cg_node_attr(node, "output_shapes"), &at, &shape);) width++;
  return width;
}

// A feed shares the memory of an Array, which the script may change later. A constant cannot change, and what
// a dataset's function gets has been through here before.
static bool may_change(const cg_node *node, int input, const cg_tensor *value) {
  const cg_tensor *known = &node->inputs[input].node->outputs[node->inputs[input].index];
  return !cg_is_handle(value->dtype) && !cg_tensor_is_unique(value) && value->buffer != known->buffer &&
         open_pulls == 0;
}

bool cg_dataset_new(cg_tensor *handle, const cg_dataset_kind *kind, const cg_node *node,
                    cg_tensor *const *inputs, cg_error *error) {
  int depth = 0, width = width_of(node);
  for (int k = 0; k < node->input_count; k++)
    if (cg_is_dataset(inputs[k])) depth = (int)cg_max(depth, ((cg_dataset *)inputs[k]->data)->depth);
  if (depth >= CG_LONGEST_CHAIN) return chain_too_long(error);
  if (width == 0)
    return cg_fail(error, CG_INVALID_ARGUMENT, "a dataset's elements need at least one component");
  size_t size = sizeof(cg_dataset) + (size_t)node->input_count * sizeof(cg_tensor);
  cg_dataset *dataset = cg_handle_new(handle, CG_VARIANT, &dataset_class, size, error);
  if (!dataset) return false;
  *dataset = (cg_dataset){
      kind, node, width, depth + 1, .memory.cache.width = width, .input_count = node->input_count};
  cg_graph_retain((cg_graph *)node->graph);
  bool succeeded = true;
  for (int k = 0; k < node->input_count && succeeded; k++) {
    if (may_change(node, k, inputs[k]))
      succeeded = cg_tensor_clone(&dataset->inputs[k], inputs[k], error);
    else
      dataset->inputs[k] = cg_tensor_share(inputs[k]);
  }
  if (!succeeded) cg_tensor_release(handle);
  return succeeded;
}

cg_dataset *cg_dataset_of(const cg_tensor *handle, cg_error *error) {
  return cg_handle_object(handle, &dataset_class, error);
}

cg_cursor *cg_cursor_open(const cg_tensor *handle, const cg_cursor *parent, int input, cg_error *error) {
  cg_dataset *dataset = cg_dataset_of(handle, error);
  if (!dataset) return NULL;
  size_t links = (size_t)dataset->input_count * sizeof(cg_cursor *);
  cg_cursor *cursor = calloc(1, sizeof *cursor + links + dataset->kind->state_size);
  if (!cursor) return (void)cg_fail_memory(error), NULL;
  cursor->handle = cg_tensor_share(handle);
  cursor->dataset = dataset;
  cursor->place = parent ? cg_hash_mix(parent->place, (uint64_t)input + 1) : 0;
  cursor->inputs = (cg_cursor **)(cursor + 1);
  cursor->state = cursor->inputs + dataset->input_count;
  return cursor;
}

// Gives back all but the cursor itself, such as open files.
static void finish(cg_cursor *cursor, const cg_pull *pull) {
  if (cursor->ended) return;
  cursor->ended = true;
  if (cursor->dataset->kind->close) cursor->dataset->kind->close(cursor, pull);
  for (int k = 0; k < cursor->dataset->input_count; k++) cg_cursor_close(&cursor->inputs[k], pull);
  cg_element_list_free(&cursor->held);
}

void cg_cursor_close(cg_cursor **cursor, const cg_pull *pull) {
  if (!*cursor) return;
  finish(*cursor, pull);
  cg_tensor_release(&(*cursor)->handle);
  free(*cursor);
  *cursor = NULL;
}

cg_pull_status cg_cursor_next(cg_cursor *cursor, cg_tensor *element, const cg_pull *pull) {
  if (cursor->ended) return CG_PULL_END;
  if (!cg_may_go_on(pull->runtime, pull->error)) return CG_PULL_FAILED;
  if (open_pulls >= CG_LONGEST_CHAIN) return cg_pull_status_of(chain_too_long(pull->error));
  open_pulls++;
  cg_pull_status status = cursor->dataset->kind->next(cursor, element, pull);
  open_pulls--;
  if (status == CG_PULL_END) finish(cursor, pull);
  return status;
}

// The functions are taken away meanwhile, since one may call the script, and that go over the same dataset.
cg_pull_status cg_pipeline_next(cg_cursor *cursor, cg_tensor *element, cg_runtime *runtime, cg_error *error) {
  cg_dataset *dataset = cursor->dataset;
  cg_function_state *functions = dataset->functions;
  dataset->functions = NULL;
  cg_pull_status status = cg_cursor_next(cursor, element, &(cg_pull){runtime, &functions, error});
  cg_function_states_free(&dataset->functions);
  dataset->functions = functions;
  return status;
}

cg_pull_status cg_cursor_pull(cg_cursor *cursor, int input, cg_tensor *element, const cg_pull *pull) {
  cg_cursor **source = &cursor->inputs[input];
  if (!*source) *source = cg_cursor_open(&cursor->dataset->inputs[input], cursor, input, pull->error);
  return *source ? cg_cursor_next(*source, element, pull) : CG_PULL_FAILED;
}

cg_pull_status cg_cursor_fill(cg_cursor *cursor, int64_t count, const cg_pull *pull) {
  cg_element_list *held = &cursor->held;
  if (held->width == 0) {
    const cg_dataset *input = cg_dataset_of(&cursor->dataset->inputs[0], pull->error);
    if (!input) return CG_PULL_FAILED;
    held->width = input->width;
  }
  for (; held->count < count; held->count++) {
    cg_tensor *room = cg_element_list_reserve(held, pull->error);
    cg_pull_status status = room ? cg_cursor_pull(cursor, 0, room, pull) : CG_PULL_FAILED;
    if (status != CG_PULL_OK) return status;
  }
  return CG_PULL_OK;
}
