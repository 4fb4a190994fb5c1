#include "input/iterator.h"

#include "tensor/handle.h"

#include <inttypes.h>
#include <stdio.h>
#include <string.h>

static cg_iterator *first_named;

static void destroy_iterator(void *object) {
  cg_iterator *iterator = object;
  cg_cursor_close(&iterator->cursor, NULL);
  for (cg_iterator **link = &first_named; iterator->name && *link; link = &(*link)->next_named) {
    if (*link != iterator) continue;
    *link = iterator->next_named;
    break;
  }
  cg_string_release(iterator->name);
  cg_string_release(iterator->saved.bytes);
  cg_graph_release((cg_graph *)iterator->node->graph);
}

static const cg_object_class iterator_class = {"an iterator", destroy_iterator};

cg_iterator *cg_iterator_new(cg_tensor *handle, const cg_node *node, cg_error *error) {
  cg_iterator *iterator = cg_handle_new(handle, CG_RESOURCE, &iterator_class, sizeof *iterator, error);
  if (!iterator) return NULL;
  iterator->node = node;
  cg_graph_retain((cg_graph *)node->graph);
  return iterator;
}

cg_iterator *cg_iterator_of(const cg_tensor *handle, cg_error *error) {
  return cg_handle_object(handle, &iterator_class, error);
}

cg_string *cg_iterator_name(const cg_tensor *handle, cg_error *error) {
  static uint64_t names_given;
  cg_iterator *iterator = cg_iterator_of(handle, error);
  if (!iterator || iterator->name) return iterator ? iterator->name : NULL;
  char text[128];
  snprintf(text, sizeof text, "iterator %" PRIu64 ": %.80s", ++names_given, iterator->node->name);
  iterator->name = cg_string_new(text, strlen(text));
  if (!iterator->name) return (void)cg_fail_memory(error), NULL;
  iterator->buffer = handle->buffer;
  iterator->next_named = first_named;
  first_named = iterator;
  return iterator->name;
}

bool cg_iterator_named(const cg_string *name, cg_tensor *handle, cg_error *error) {
  for (cg_iterator *iterator = first_named; iterator; iterator = iterator->next_named) {
    if (!cg_string_equal(iterator->name, name)) continue;
    *handle =
        (cg_tensor){.dtype = CG_RESOURCE, .data = iterator, .buffer = cg_buffer_retain(iterator->buffer)};
    return true;
  }
  return cg_fail(error, CG_INVALID_ARGUMENT,
                 "\"%.100s\" is not the handle of an iterator in an open Session. Feed what "
                 "sess:run(iterator:string_handle()) gives",
                 cg_string_data(name));
}

static bool check_idle(const cg_iterator *iterator, cg_error *error) {
  return !iterator->is_busy ||
         cg_fail(error, CG_FAILED_PRECONDITION, "the iterator '%s' was used from inside its own pipeline",
                 iterator->node->name);
}

bool cg_iterator_start(cg_iterator *iterator, const cg_tensor *dataset, cg_runtime *runtime,
                       cg_error *error) {
  cg_cursor *cursor = check_idle(iterator, error) ? cg_cursor_open(dataset, NULL, 0, error) : NULL;
  if (!cursor) return false;
  cg_function_state *functions = NULL; // a generator's last one needs no earlier state
  iterator->is_busy = true;
  cg_cursor_close(&iterator->cursor, &(cg_pull){runtime, &functions, error});
  iterator->is_busy = false;
  cg_function_states_free(&functions);
  iterator->cursor = cursor;
  return true;
}

bool cg_iterator_restart(cg_iterator *iterator, const cg_tensor *dataset, cg_runtime *runtime,
                         cg_error *error) {
  cg_tensor verdict = {.dtype = CG_BOOL};
  if (iterator->saved.bytes && runtime->host &&
      !runtime->host->call(runtime->host, "cg.training_has_resumed", NULL, 0, &verdict, 1, error) &&
      error->code != CG_NOT_FOUND)
    return false;
  bool is_new_pass = verdict.data && cg_tensor_count(&verdict) == 1 && cg_tensor_get_int(&verdict, 0);
  cg_tensor_release(&verdict);
  if (!cg_iterator_start(iterator, dataset, runtime, error)) return false;
  iterator->was_restarted = true;
  if (!is_new_pass) return true;
  cg_string_release(iterator->saved.bytes);
  iterator->saved.bytes = NULL;
  return true;
}

bool cg_iterator_next(cg_iterator *iterator, cg_tensor *element, int width, cg_runtime *runtime,
                      cg_error *error) {
  if (!check_idle(iterator, error)) return false;
  if (!iterator->cursor)
    return cg_fail(error, CG_FAILED_PRECONDITION,
                   "the iterator '%s' has not been initialized. First run its initializer in this Session; "
                   "cg.global_variables_initializer() does not cover it",
                   iterator->node->name);
  if (iterator->cursor->dataset->width != width)
    return cg_fail(error, CG_INVALID_ARGUMENT, "the iterator '%s' gives %d components, where %d are needed",
                   iterator->node->name, iterator->cursor->dataset->width, width);
  iterator->is_busy = true;
  cg_pull_status status = iterator->saved.bytes ? iterator->resume(iterator, element, runtime, error)
                                                : cg_pipeline_next(iterator->cursor, element, runtime, error);
  iterator->is_busy = false;
  if (status == CG_PULL_END) return cg_fail(error, CG_OUT_OF_RANGE, "End of sequence");
  return status == CG_PULL_OK;
}
