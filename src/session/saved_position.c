#include "session/saved_position.h"

#include "base/seeds.h"
#include "input/position.h"
#include "session/function.h"
#include "session/run.h"
#include "session/saved_nodes.h"

static const cg_function *function_at(const cg_transfer *transfer, size_t position) {
  return ((const cg_function **)transfer->functions.list.items)[position];
}

static bool save_functions(const cg_transfer *transfer, cg_function_state *states, cg_node_saver *saver,
                           Cglua__Position *message) {
  message->n_functions = transfer->functions.list.count;
  message->functions = CG_BUILD_LIST(&saver->builder, Cglua__Nodes *, message->n_functions);
  if (!message->functions) return cg_fail_memory(saver->error);
  for (size_t k = 0; k < message->n_functions; k++) {
    cg_function_state *state = states;
    while (state && state->function != function_at(transfer, k)) state = state->next;
    bool has_run = state && state->instance.data;
    const cg_session *session =
        has_run ? cg_instance_session(&state->instance, state->function, false, saver->error) : NULL;
    message->functions[k] = cg_save_nodes(saver, session);
    if (!message->functions[k]) return false;
  }
  return saver->left_out.count == 0 ||
         cg_fail(saver->error, CG_UNIMPLEMENTED, "%s", ((cg_left_out *)saver->left_out.items)->reason);
}

bool cg_save_position(const cg_iterator *iterator, cg_saved_position *position, cg_error *error) {
  if (iterator->saved.bytes) {
    *position = iterator->saved;
    cg_string_retain(position->bytes);
    return true;
  }
  if (iterator->is_busy) return cg_fail(error, CG_UNIMPLEMENTED, "it was being read");
  cg_cursor *cursor = iterator->cursor;
  cg_transfer transfer = {.tape.error = error};
  cg_node_saver saver = {.by_id = true, .error = error};
  Cglua__Position message = CGLUA__POSITION__INIT;
  *position = (cg_saved_position){.has_ended = cursor->ended};
  if (cg_transfer_pipeline(&transfer, &cursor, &cursor->handle, NULL, 0) &&
      save_functions(&transfer, cursor->dataset->functions, &saver, &message)) {
    cg_tape_describe(&transfer.tape, &saver.builder, &message);
    position->bytes = cg_builder_finish(&saver.builder, &message, error);
    if (!position->bytes && error->code == CG_VALUE_ERROR)
      cg_error_set(error, CG_UNIMPLEMENTED, "it holds more than 2 GB of elements");
  }
  bool has_generator = transfer.functions.has_generator;
  cg_node_saver_free(&saver);
  cg_transfer_end(&transfer, true);
  return position->bytes || has_generator;
}

static bool restore_functions(const cg_transfer *transfer, cg_function_state **states) {
  const Cglua__Position *message = transfer->tape.saved;
  cg_error *error = transfer->tape.error;
  if (message->n_functions != transfer->functions.list.count || transfer->tape.next != message->n_tape)
    return cg_tape_refuse(&transfer->tape);
  for (size_t k = 0; k < message->n_functions; k++) {
    Cglua__Nodes *nodes = message->functions[k];
    if (nodes->n_streams + nodes->n_iterators == 0) continue;
    const cg_function *function = function_at(transfer, k);
    cg_tensor *instance = cg_function_instance(states, function);
    if (!instance) return cg_fail_memory(error);
    cg_session *session =
        cg_instance_session(instance, function, cg_run_of(transfer->runtime)->session_optimizes, error);
    if (!session || !cg_restore_nodes(session, nodes, true, error)) return false;
  }
  return true;
}

// The function of a flat_map runs again meanwhile, which must use up no seeds.
static bool read_position(cg_transfer *transfer, const cg_iterator *iterator, cg_cursor **cursor,
                          cg_function_state **functions, cg_error *error) {
  const cg_string *bytes = iterator->saved.bytes;
  const Cglua__Position *message =
      cg_message_unpack(&cglua__position__descriptor, bytes->data, bytes->size, &transfer->arena, error);
  cg_seed_dealer *dealer = cg_swap_seed_dealer(NULL);
  bool succeeded = message && cg_tape_open(&transfer->tape, message, error) &&
                   cg_transfer_pipeline(transfer, cursor, &iterator->cursor->handle, NULL, 0) &&
                   restore_functions(transfer, functions);
  cg_swap_seed_dealer(dealer);
  return succeeded;
}

static bool set_text(cg_tensor *tensor, const char *text, cg_error *error) {
  if (!cg_tensor_new(tensor, CG_STRING, CG_SCALAR_SHAPE, error)) return false;
  *cg_tensor_strings(tensor) = cg_string_new(text, strlen(text));
  return *cg_tensor_strings(tensor) || cg_fail_memory(error);
}

// Calls the script with the iterator's name and a text, which may be that of `error`.
static bool tell_script(const char *token, const cg_iterator *iterator, const char *text, cg_runtime *runtime,
                        cg_error *error) {
  if (!runtime->host) return true;
  cg_tensor name = {0}, detail = {0};
  bool succeeded =
      set_text(&detail, text, error) && set_text(&name, iterator->node->name, error) &&
      runtime->host->call(runtime->host, token, (cg_tensor *[]){&name, &detail}, 2, NULL, 0, error);
  cg_tensor_release(&name);
  cg_tensor_release(&detail);
  // The function may be missing: a string handle can be read in a Session that was not restored.
  return succeeded || error->code == CG_NOT_FOUND;
}

static void swap_functions(cg_dataset *dataset, cg_function_state **functions) {
  cg_function_state *own = dataset->functions;
  dataset->functions = *functions;
  *functions = own;
}

// An iterator that was initialized since the restore starts that pass if the saved one has nothing left: the
// checkpoint then fell between two epochs.
static cg_pull_status resume(cg_iterator *iterator, cg_tensor *element, cg_runtime *runtime,
                             cg_error *error) {
  cg_dataset *dataset = iterator->cursor->dataset;
  cg_transfer transfer = {.runtime = runtime, .restore_number = iterator->restore_number};
  cg_cursor *cursor = NULL;
  cg_function_state *functions = NULL;
  cg_pull_status status = CG_PULL_END;
  bool is_over = iterator->saved.has_ended && iterator->was_restarted;
  bool fits = !is_over && read_position(&transfer, iterator, &cursor, &functions, error);
  bool takes_functions = fits && dataset->functions_restored_in != iterator->restore_number;
  if (takes_functions) swap_functions(dataset, &functions);
  if (fits) status = cg_pipeline_next(cursor, element, runtime, error);
  bool is_resumed = fits && !(status == CG_PULL_END && iterator->was_restarted);
  if (takes_functions && !is_resumed) swap_functions(dataset, &functions);
  if (is_resumed) dataset->functions_restored_in = iterator->restore_number;
  cg_cursor_close(is_resumed ? &iterator->cursor : &cursor, NULL);
  if (is_resumed) iterator->cursor = cursor;
  cg_function_states_free(&functions);
  cg_transfer_end(&transfer, is_resumed);

  bool is_lost = !is_over && !fits;
  if (is_lost &&
      (cg_pull_was_interrupted(&(cg_pull){.error = error}) || error->code == CG_RESOURCE_EXHAUSTED))
    return CG_PULL_FAILED; // the next read tries again
  cg_string_release(iterator->saved.bytes);
  iterator->saved.bytes = NULL;
  if (is_resumed && iterator->was_restarted) {
    cg_error ignored; // the element must not be lost
    tell_script("cg.restart_undone", iterator, "", runtime, &ignored);
  }
  if (is_resumed) return status;
  if (is_lost && !tell_script("cg.position_lost", iterator, error->message, runtime, error))
    return CG_PULL_FAILED;
  return cg_pipeline_next(iterator->cursor, element, runtime, error);
}

void cg_restore_position(cg_iterator *iterator, cg_saved_position position, uint64_t restore_number) {
  cg_string_retain(position.bytes);
  cg_string_release(iterator->saved.bytes);
  iterator->saved = position;
  iterator->restore_number = restore_number;
  iterator->was_restarted = false;
  iterator->resume = resume;
}
