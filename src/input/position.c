#include "input/position.h"

#include "graph/call.h"

// A larger input of an outermost dataset is only compared, since it may well be a whole data set.
enum { LARGEST_STORED_INPUT = 1 << 20 };

// Elements

// The types and shapes of a dataset's components, in the arena. One without such attributes gives strings.
static cg_tensor *declared_by(cg_transfer *transfer, const cg_dataset *dataset) {
  const cg_node *node = dataset->node;
  cg_tensor *declared = CG_NEW(&transfer->arena, cg_tensor, dataset->width + 1);
  if (!declared) return (void)cg_fail_memory(transfer->tape.error), NULL;
  int attr = cg_find_attr(node->op->signature, "output_types");
  if (attr == CG_NO_ATTR) attr = cg_find_attr(node->op->signature, "Toutput_types");
  if (attr == CG_NO_ATTR) return declared->dtype = CG_STRING, declared;
  const cg_tensor *types = node->attrs[attr].values;
  if (cg_tensor_count(types) != dataset->width || dataset->width == 0)
    return (void)cg_tape_refuse(&transfer->tape), NULL;
  int64_t at = 0;
  for (int k = 0; k < dataset->width; k++) {
    declared[k].dtype = (cg_dtype)cg_tensor_get_int(types, k);
    cg_attr_next_shape(cg_node_attr(node, "output_shapes"), &at, &declared[k].shape);
  }
  return declared;
}

static bool transfer_element(cg_tape *tape, cg_tensor *element, int count, const cg_tensor *declared,
                             const cg_tensor *previous) {
  for (int k = 0; k < count; k++) {
    if (cg_tape_tensor(tape, &element[k], &declared[k], previous ? &previous[k] : NULL)) continue;
    if (cg_tape_reads(tape)) cg_element_release(element, k);
    return false;
  }
  return true;
}

bool cg_transfer_components(cg_transfer *transfer, cg_tensor *element, int count, const cg_dataset *dataset) {
  if (count > dataset->width) return cg_tape_refuse(&transfer->tape);
  const cg_tensor *declared = declared_by(transfer, dataset);
  return declared && transfer_element(&transfer->tape, element, count, declared, NULL);
}

static bool transfer_list(cg_transfer *transfer, cg_element_list *list, const cg_dataset *source,
                          int64_t most) {
  cg_tape *tape = &transfer->tape;
  int64_t count = list->count;
  if (!cg_tape_int(tape, &count, 0, most)) return false;
  if (count == 0) return true;
  const cg_tensor *declared = declared_by(transfer, source);
  bool reads = cg_tape_reads(tape);
  if (reads) list->width = source->width;
  for (int64_t k = 0; declared && k < count; k++) {
    cg_tensor *element = reads ? cg_element_list_reserve(list, tape->error) : cg_element_at(list, k);
    if (!element ||
        !transfer_element(tape, element, list->width, declared, k > 0 ? element - list->width : NULL))
      return false;
    list->count += reads;
  }
  return declared != NULL;
}

bool cg_transfer_pulled(cg_transfer *transfer, cg_element_list *list, const cg_cursor *cursor, int64_t most) {
  const cg_dataset *source = cg_dataset_of(&cursor->dataset->inputs[0], transfer->tape.error);
  return source && transfer_list(transfer, list, source, most);
}

bool cg_transfer_count(cg_cursor *cursor, cg_transfer *transfer) {
  return cg_tape_int(&transfer->tape, &cursor->position, 0, INT64_MAX);
}

bool cg_transfer_held(cg_cursor *cursor, cg_transfer *transfer) {
  return cg_transfer_count(cursor, transfer) &&
         cg_transfer_pulled(transfer, &cursor->held, cursor, INT64_MAX);
}

// Datasets

// A dataset that has been met. While reading, this holds the state that the dataset does not have at present.
typedef struct {
  cg_tensor handle;
  cg_tensor *inputs; // without data for those that stay
  cg_dataset_memory memory;
  bool is_swapped;
} met_dataset;

static void swap_state(met_dataset *other) {
  cg_dataset *dataset = other->handle.data;
  cg_dataset_memory memory = dataset->memory;
  dataset->memory = other->memory;
  other->memory = memory;
  for (int k = 0; k < dataset->input_count; k++) {
    if (!other->inputs[k].data) continue;
    cg_tensor input = dataset->inputs[k];
    dataset->inputs[k] = other->inputs[k];
    other->inputs[k] = input;
  }
  other->is_swapped = !other->is_swapped;
}

static bool has_state_of_its_own(const cg_node *node) {
  if (node->op->flags & CG_OP_VARIABLE || cg_node_is_random(node) || cg_node_has_function(node)) return true;
  return node->output_count > 0 && node->outputs[0].dtype == CG_RESOURCE;
}

// By node id: whether it depends on a variable, a random op or a resource. NULL when out of memory.
static const bool *varying_nodes(cg_transfer *transfer, const cg_graph *graph) {
  int64_t *known = cg_pointer_map_at(&transfer->varying_by_graph, graph);
  if (known && *known) return (const bool *)(intptr_t)*known; // NOLINT(performance-no-int-to-ptr)
  bool *varies = known ? CG_NEW(&transfer->arena, bool, graph->node_count) : NULL;
  if (!varies) return (void)cg_fail_memory(transfer->tape.error), NULL;
  for (int id = 0; id < graph->node_count; id++) {
    const cg_node *node = graph->nodes[id];
    varies[id] = has_state_of_its_own(node);
    for (int k = 0; k < node->input_count; k++) varies[id] |= varies[node->inputs[k].node->id];
  }
  *known = (intptr_t)varies;
  return varies;
}

// Only the outermost datasets are sources, since those of a flat_map are made from an element on the tape.
static bool transfer_input(cg_transfer *transfer, cg_dataset *dataset, int input, cg_tensor *stored) {
  cg_tape *tape = &transfer->tape;
  cg_tensor *value = &dataset->inputs[input];
  cg_endpoint from = dataset->node->inputs[input];
  const bool *varies = varying_nodes(transfer, dataset->node->graph);
  if (!varies) return false;
  bool may_be_stored = varies[from.node->id] && !cg_is_handle(value->dtype), is_same;
  bool is_stored = may_be_stored && (cg_tensor_bytes(value) <= LARGEST_STORED_INPUT || transfer->depth > 0);
  if (!cg_tape_flag(tape, &is_stored)) return false;
  if (is_stored && may_be_stored)
    return cg_tape_tensor(tape, cg_tape_reads(tape) ? stored : value, &from.node->outputs[from.index], NULL);
  if (!is_stored && !cg_tape_compare(tape, cg_tensor_fingerprint(value), &is_same)) return false;
  if (is_stored || !is_same)
    return cg_fail(tape->error, CG_FAILED_PRECONDITION, "the '%s' of '%s' had another value",
                   cg_node_input_name(dataset->node, input), dataset->node->name);
  return transfer->depth > 0 || cg_is_handle(value->dtype) || cg_tape_add_source(tape, value);
}

static bool transfer_dataset(cg_transfer *transfer, const cg_tensor *handle) {
  cg_tape *tape = &transfer->tape;
  cg_dataset *dataset = handle->data;
  if (cg_pointer_map_get(&transfer->met, dataset)) return true;
  int64_t *is_met = cg_pointer_map_at(&transfer->met, dataset);
  met_dataset entry = {*handle,
                       CG_NEW(&transfer->arena, cg_tensor, dataset->input_count + 1),
                       {.cache.width = dataset->width}};
  uint32_t fingerprint;
  if (!is_met || !entry.inputs || !cg_node_fingerprint(dataset->node, &transfer->functions, &fingerprint) ||
      !cg_growing_add(&transfer->datasets, &entry, 1, sizeof entry))
    return cg_fail_memory(tape->error);
  cg_buffer_retain(handle->buffer);
  *is_met = true;
  bool is_same;
  if (!cg_tape_compare(tape, fingerprint, &is_same)) return false;
  if (!is_same)
    return cg_fail(tape->error, CG_FAILED_PRECONDITION,
                   "in place of '%s' it had another kind of dataset, function or element",
                   dataset->node->name);
  if (transfer->functions.has_generator) return cg_fail(tape->error, CG_UNIMPLEMENTED, "it has a generator");
  for (int k = 0; k < dataset->input_count; k++)
    if (!(cg_is_dataset(&dataset->inputs[k]) ? transfer_dataset(transfer, &dataset->inputs[k])
                                             : transfer_input(transfer, dataset, k, &entry.inputs[k])))
      return false;
  return true;
}

// The kinds rely on their op's checks.
static bool check_inputs(cg_transfer *transfer, cg_dataset *dataset) {
  cg_tensor **inputs = CG_NEW(&transfer->arena, cg_tensor *, dataset->input_count + 1),
            output = {.dtype = CG_VARIANT};
  if (!inputs) return cg_fail_memory(transfer->tape.error);
  for (int k = 0; k < dataset->input_count; k++) inputs[k] = &dataset->inputs[k];
  cg_call call = {.node = dataset->node, .inputs = inputs, .outputs = &output, .error = transfer->tape.error};
  return cg_call_infer(&call) || cg_tape_refuse(&transfer->tape);
}

static bool transfer_memory(cg_transfer *transfer, cg_dataset *dataset) {
  cg_tape *tape = &transfer->tape;
  cg_dataset_memory *memory = &dataset->memory;
  if (!cg_tape_word(tape, &memory->seeds[0]) || !cg_tape_word(tape, &memory->seeds[1])) return false;
  for (cg_pass_count **count = &memory->counts;; count = &(*count)->next) {
    bool has_more = *count != NULL;
    if (!cg_tape_flag(tape, &has_more)) return false;
    if (!has_more) break;
    if (!*count) *count = calloc(1, sizeof **count);
    if (!*count) return cg_fail_memory(tape->error);
    if (!cg_tape_word(tape, &(*count)->place) || !cg_tape_int(tape, &(*count)->passes, 0, INT64_MAX / 4))
      return false;
  }
  return cg_tape_flag(tape, &memory->is_cached) &&
         (!memory->is_cached || transfer_list(transfer, &memory->cache, dataset, INT64_MAX));
}

static bool transfer_datasets(cg_transfer *transfer, const cg_tensor *handle) {
  size_t first = transfer->datasets.count;
  if (!cg_dataset_of(handle, transfer->tape.error) || !transfer_dataset(transfer, handle)) return false;
  bool reads = cg_tape_reads(&transfer->tape);
  for (size_t k = first; k < transfer->datasets.count; k++) {
    met_dataset *entry = (met_dataset *)transfer->datasets.items + k;
    cg_dataset *dataset = entry->handle.data;
    if (reads) swap_state(entry);
    if ((reads && !check_inputs(transfer, dataset)) || !transfer_memory(transfer, dataset)) return false;
    if (!reads) continue;
    dataset->memory.restore_number = transfer->restore_number;
    if (entry->memory.restore_number == transfer->restore_number) swap_state(entry);
  }
  return true;
}

void cg_transfer_end(cg_transfer *transfer, bool keeps_changes) {
  for (size_t k = 0; k < transfer->datasets.count; k++) {
    met_dataset *entry = (met_dataset *)transfer->datasets.items + k;
    if (entry->is_swapped && !keeps_changes) swap_state(entry);
    cg_element_release(entry->inputs, ((cg_dataset *)entry->handle.data)->input_count);
    cg_dataset_memory_free(&entry->memory);
    cg_tensor_release(&entry->handle);
  }
  free(transfer->datasets.items);
  cg_pointer_map_free(&transfer->met);
  cg_pointer_map_free(&transfer->varying_by_graph);
  cg_met_functions_free(&transfer->functions);
  cg_arena_free(&transfer->arena);
  cg_tape_free(&transfer->tape);
}

// Cursors

static bool transfer_cursor(cg_transfer *transfer, cg_cursor **link, const cg_tensor *handle,
                            const cg_cursor *parent, int input) {
  cg_tape *tape = &transfer->tape;
  if (cg_tape_reads(tape)) *link = cg_cursor_open(handle, parent, input, tape->error);
  cg_cursor *cursor = *link;
  if (!cursor || !cg_tape_flag(tape, &cursor->ended)) return false;
  if (cursor->ended) return true;
  if (transfer->depth > CG_LONGEST_CHAIN) return cg_tape_refuse(tape);
  transfer->depth++;
  cg_dataset *dataset = cursor->dataset;
  bool succeeded = dataset->kind->transfer(cursor, transfer);
  for (int k = 0; succeeded && k < dataset->input_count; k++) {
    bool is_open = cursor->inputs[k] != NULL;
    if (!cg_is_dataset(&dataset->inputs[k])) continue;
    succeeded = cg_tape_flag(tape, &is_open) &&
                (!is_open || transfer_cursor(transfer, &cursor->inputs[k], &dataset->inputs[k], cursor, k));
  }
  transfer->depth--;
  return succeeded;
}

bool cg_transfer_pipeline(cg_transfer *transfer, cg_cursor **cursor, const cg_tensor *handle,
                          const cg_cursor *parent, int input) {
  return transfer_datasets(transfer, handle) && transfer_cursor(transfer, cursor, handle, parent, input);
}
