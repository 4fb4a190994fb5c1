#include "session/saved_nodes.h"

#include "session/function.h"
#include "session/saved_position.h"

// The attributes of the functions whose instances a node's state holds, with their places there.
static const struct {
  const char *name;
  int place;
} held_functions[] = {
    {"dataset_factory", 0}, {"else_branch", 0}, {"then_branch", 1}, {"cond", 0}, {"body", 1}};
enum { FACTORY = 0 };

static const cg_function *function_named(const cg_node *node, const char *name) {
  int attr = cg_find_attr(node->op->signature, name);
  return attr == CG_NO_ATTR ? NULL : node->attrs[attr].function;
}

static bool is_iterator(const cg_node *node) {
  return strcmp(node->op->name, "IteratorV2") == 0 || strcmp(node->op->name, "OneShotIterator") == 0;
}

static char *path_of(cg_builder *builder, const char *prefix, const cg_node *node, bool by_id) {
  return by_id ? cg_builder_format(builder, "%s%d", prefix, node->id)
               : cg_builder_format(builder, "%s%s", prefix, node->name);
}

// Saving

typedef struct {
  cg_node_saver *saver;
  cg_growing streams, iterators; // of pointers to their messages
} saving;

static bool save_stream(saving *self, char *path, const cg_node_state *state, bool rewinds) {
  Cglua__Stream *stream = cg_builder_message(&self->saver->builder, &cglua__stream__descriptor);
  if (!stream || !CG_APPEND(&self->streams, void *, stream)) return cg_fail_memory(self->saver->error);
  stream->path = path;
  stream->seed = state->seeds[0];
  stream->seed2 = state->seeds[1];
  stream->position = rewinds ? 0 : state->position;
  return true;
}

static bool leave_out(cg_node_saver *saver, const cg_node *node, const char *reason) {
  cg_left_out entry = {node->name, cg_builder_format(&saver->builder, "%s", reason)};
  return CG_APPEND(&saver->left_out, cg_left_out, entry) || cg_fail_memory(saver->error);
}

static bool save_iterator(saving *self, char *path, cg_iterator *iterator) {
  enum { ROOM_FOR_THE_REST = 1 << 26 };
  cg_node_saver *saver = self->saver;
  if (saver->skips_iterators || !(iterator->saved.bytes || iterator->cursor)) return true;
  cg_saved_position position = {0};
  if (!cg_save_position(iterator, &position, saver->error))
    return saver->error->code == CG_UNIMPLEMENTED && leave_out(saver, iterator->node, saver->error->message);
  if (!position.bytes) return true;
  if (saver->position_bytes + position.bytes->size > CG_MAX_MESSAGE_BYTES - ROOM_FOR_THE_REST) {
    cg_string_release(position.bytes);
    return leave_out(saver, iterator->node, "the iterators hold about 2 GB of elements or more");
  }
  if (!CG_APPEND(&saver->positions, cg_string *, position.bytes))
    return cg_string_release(position.bytes), cg_fail_memory(saver->error);
  saver->position_bytes += position.bytes->size;
  Cglua__Iterator *message = cg_builder_message(&saver->builder, &cglua__iterator__descriptor);
  if (!message || !CG_APPEND(&self->iterators, void *, message)) return cg_fail_memory(saver->error);
  message->path = path;
  message->position = cg_bytes_of(position.bytes);
  message->has_ended = position.has_ended;
  return true;
}

// A one-shot iterator's factory runs once in each session. Its streams are saved at their start, so that it
// makes the same dataset again.
static bool save_session(saving *self, const cg_session *session, const char *prefix, bool rewinds) {
  cg_node_saver *saver = self->saver;
  const cg_graph *graph = cg_session_graph(session);
  for (int id = 0; id < graph->node_count; id++) {
    const cg_node *node = graph->nodes[id];
    cg_node_state *state = cg_session_find_state(session, node);
    if (!state || node->op->flags & CG_OP_VARIABLE) continue;
    char *path = path_of(&saver->builder, prefix, node, saver->by_id);
    if (state->started && !save_stream(self, path, state, rewinds)) return false;
    if (is_iterator(node) && state->value.data && !save_iterator(self, path, state->value.data)) return false;
    for (int k = 0; k < CG_COUNT(held_functions); k++) {
      const cg_function *function = function_named(node, held_functions[k].name);
      cg_tensor *instance = &state->functions[held_functions[k].place];
      if (!function || !instance->data || (k == FACTORY && saver->skips_iterators)) continue;
      const cg_session *inner = cg_instance_session(instance, function, false, saver->error);
      const char *inner_prefix = cg_builder_format(&saver->builder, "%s:%s:", path, held_functions[k].name);
      if (!inner || !save_session(self, inner, inner_prefix, rewinds || k == FACTORY)) return false;
    }
  }
  return true;
}

static void *move_to_builder(cg_builder *builder, cg_growing *list, size_t *count) {
  void **items = CG_BUILD_LIST(builder, void *, list->count);
  for (*count = 0; items && *count < list->count; ++*count) items[*count] = ((void **)list->items)[*count];
  return items;
}

Cglua__Nodes *cg_save_nodes(cg_node_saver *saver, const cg_session *session) {
  saving self = {saver};
  bool succeeded = !session || save_session(&self, session, "", false);
  Cglua__Nodes *nodes = cg_builder_message(&saver->builder, &cglua__nodes__descriptor);
  if (nodes) {
    nodes->streams = move_to_builder(&saver->builder, &self.streams, &nodes->n_streams);
    nodes->iterators = move_to_builder(&saver->builder, &self.iterators, &nodes->n_iterators);
  }
  free(self.streams.items);
  free(self.iterators.items);
  return succeeded && (!saver->builder.failed || cg_fail_memory(saver->error)) ? nodes : NULL;
}

void cg_node_saver_free(cg_node_saver *saver) {
  for (size_t k = 0; k < saver->positions.count; k++)
    cg_string_release(((cg_string **)saver->positions.items)[k]);
  free(saver->positions.items);
  free(saver->left_out.items);
  cg_arena_free(&saver->builder.arena);
}

// Restoring

// What a saved stream or iterator is for. `state` stays NULL if the graph has no such node.
typedef struct {
  const cg_node *node;
  cg_node_state *state;
  cg_string *position;
} target;

// Messages that start with a path, sorted by that.
typedef struct {
  Cglua__Stream **items;
  size_t count;
  target *targets;
} sorted_list;

_Static_assert(offsetof(Cglua__Stream, path) == offsetof(Cglua__Iterator, path), "one list serves for both");

typedef struct {
  sorted_list streams, iterators;
  bool by_id;
  cg_builder builder;
  cg_error *error;
} restoring;

static int by_path(const void *a, const void *b) {
  return strcmp((*(Cglua__Stream *const *)a)->path, (*(Cglua__Stream *const *)b)->path);
}

static sorted_list sort(cg_builder *builder, void *items, size_t count) {
  if (count > 1) qsort(items, count, sizeof(void *), by_path);
  return (sorted_list){items, count, CG_BUILD_LIST(builder, target, count)};
}

// The first entry that has this path, or with `is_prefix` one that starts with it; or NULL.
static target *find(const sorted_list *list, const char *path, bool is_prefix) {
  size_t low = 0;
  for (size_t high = list->count; low < high;) {
    size_t middle = low + (high - low) / 2;
    if (strcmp(list->items[middle]->path, path) < 0)
      low = middle + 1;
    else
      high = middle;
  }
  bool is_found = low < list->count && strncmp(list->items[low]->path, path, strlen(path) + !is_prefix) == 0;
  return is_found ? &list->targets[low] : NULL;
}

// Makes the states, instances and iterators that the saved entries need, as their first runs would.
static bool find_targets(restoring *self, cg_session *session, const char *prefix) {
  const cg_graph *graph = cg_session_graph(session);
  for (int id = 0; id < graph->node_count; id++) {
    const cg_node *node = graph->nodes[id];
    if (!(node->op->flags & CG_OP_STATEFUL) || node->op->flags & CG_OP_VARIABLE) continue;
    const char *path = path_of(&self->builder, prefix, node, self->by_id);
    cg_node_state *state = cg_session_state(session, node);
    if (!state || self->builder.failed) return cg_fail_memory(self->error);
    bool is_random = cg_node_is_random(node);
    target *found = is_random           ? find(&self->streams, path, false)
                    : is_iterator(node) ? find(&self->iterators, path, false)
                                        : NULL;
    if (found) *found = (target){node, state};
    if (found && !is_random && !state->value.data && !cg_iterator_new(&state->value, node, self->error))
      return false;
    for (int k = 0; k < CG_COUNT(held_functions); k++) {
      const cg_function *function = function_named(node, held_functions[k].name);
      if (!function) continue;
      const char *inner_prefix = cg_builder_format(&self->builder, "%s:%s:", path, held_functions[k].name);
      if (!find(&self->streams, inner_prefix, true) && !find(&self->iterators, inner_prefix, true)) continue;
      cg_session *inner = cg_instance_session(&state->functions[held_functions[k].place], function,
                                              cg_session_optimizes(session), self->error);
      if (!inner || !find_targets(self, inner, inner_prefix)) return false;
    }
  }
  return true;
}

static bool copy_positions(restoring *self, const Cglua__Nodes *saved) {
  for (size_t k = 0; k < saved->n_iterators; k++) {
    const Cglua__Iterator *message = saved->iterators[k];
    target *found = &self->iterators.targets[k];
    if (!found->state) continue;
    found->position = cg_string_new(message->position.data, message->position.len);
    if (!found->position) return cg_fail_memory(self->error);
  }
  return true;
}

// A seed in the script counts for more than the saved one.
static void set_stream(const target *to, const Cglua__Stream *stream) {
  uint64_t seed = (uint64_t)cg_node_attr(to->node, "seed")->integer;
  uint64_t seed2 = (uint64_t)cg_node_attr(to->node, "seed2")->integer;
  bool is_seeded = seed != 0 || seed2 != 0;
  to->state->seeds[0] = is_seeded ? seed : stream->seed;
  to->state->seeds[1] = is_seeded ? seed2 : stream->seed2;
  to->state->position = stream->position;
  to->state->started = true;
}

bool cg_restore_nodes(cg_session *session, Cglua__Nodes *saved, bool by_id, cg_error *error) {
  static uint64_t restores;
  restores++;
  restoring self = {.by_id = by_id, .error = error};
  self.streams = sort(&self.builder, saved->streams, saved->n_streams);
  self.iterators = sort(&self.builder, saved->iterators, saved->n_iterators);
  if (self.builder.failed) return cg_arena_free(&self.builder.arena), cg_fail_memory(error);
  bool succeeded = find_targets(&self, session, "") && copy_positions(&self, saved);
  for (size_t k = 0; succeeded && k < saved->n_streams; k++)
    if (self.streams.targets[k].state) set_stream(&self.streams.targets[k], saved->streams[k]);
  saved->n_iterators = 0;
  for (size_t k = 0; k < self.iterators.count; k++) {
    const target *to = &self.iterators.targets[k];
    if (succeeded && to->state)
      cg_restore_position(to->state->value.data,
                          (cg_saved_position){to->position, saved->iterators[k]->has_ended}, restores);
    if (!to->state) saved->iterators[saved->n_iterators++] = saved->iterators[k];
    cg_string_release(to->position);
  }
  cg_arena_free(&self.builder.arena);
  return succeeded;
}
