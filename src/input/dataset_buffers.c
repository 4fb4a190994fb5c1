// Datasets that hold elements back: to shuffle them, to give them again, or to have them early.
#include "input/dataset_kinds.h"

#include "base/seeds.h"
#include "input/position.h"
#include "kernels/draws.h"

#include <stdlib.h>
#include <string.h>

// As in TensorFlow, pass n is seeded with words 2n and 2n + 1 of the stream of the dataset's seeds, and each
// use of the dataset in a pipeline counts its own passes. So two branches of one shuffle can be zipped again.
static bool seed_pass(const cg_cursor *cursor, cg_stream *stream, cg_error *error) {
  cg_dataset *dataset = cursor->dataset;
  *stream = (cg_stream){(uint64_t)cg_dataset_int(dataset, 2), (uint64_t)cg_dataset_int(dataset, 3)};
  if (stream->seed == 0 && stream->seed2 == 0) { // asks for seeds of the dataset's own, for all its passes
    uint64_t *seeds = dataset->memory.seeds;
    if (seeds[0] == 0 && seeds[1] == 0) seeds[0] = cg_deal_seed(), seeds[1] = cg_deal_seed();
    *stream = (cg_stream){seeds[0], seeds[1]};
  }
  if (!cg_node_attr(dataset->node, "reshuffle_each_iteration")->integer) return true;
  cg_pass_count **count = &dataset->memory.counts;
  while (*count && (*count)->place != cursor->place) count = &(*count)->next;
  if (!*count) *count = calloc(1, sizeof **count);
  if (!*count) return cg_fail_memory(error);
  (*count)->place = cursor->place;
  uint32_t words[4];
  int64_t first = 2 * (*count)->passes++;
  stream->block = (uint64_t)first / 4;
  cg_philox_block(*stream, words);
  *stream = (cg_stream){words[first % 4], words[first % 4 + 1]};
  return true;
}

// `position` is 1 once the draws are seeded.
static cg_pull_status next_shuffled(cg_cursor *cursor, cg_tensor *element, const cg_pull *pull) {
  cg_draws *draws = cursor->state;
  if (cursor->position == 0) {
    if (!seed_pass(cursor, &draws->stream, pull->error)) return CG_PULL_FAILED;
    cursor->position = 1;
  }
  if (cg_cursor_fill(cursor, cg_dataset_int(cursor->dataset, 1), pull) == CG_PULL_FAILED)
    return CG_PULL_FAILED;
  if (cursor->held.count == 0) return CG_PULL_END;
  cg_element_list_take(&cursor->held, cg_draw_word(draws) % cursor->held.count, element);
  return CG_PULL_OK;
}

static bool transfer_shuffled(cg_cursor *cursor, cg_transfer *transfer) {
  cg_tape *tape = &transfer->tape;
  cg_draws *draws = cursor->state;
  int64_t left = draws->left;
  if (!cg_transfer_held(cursor, transfer) || !cg_tape_word(tape, &draws->stream.seed) ||
      !cg_tape_word(tape, &draws->stream.seed2) || !cg_tape_word(tape, &draws->stream.block) ||
      !cg_tape_int(tape, &left, 0, CG_COUNT(draws->words)))
    return false;
  draws->left = (int)left;
  cg_philox_block((cg_stream){draws->stream.seed, draws->stream.seed2, draws->stream.block - 1},
                  draws->words);
  return true;
}

// A pass that starts before the cache is complete collects its elements in `held`; the first of those to
// reach the end gives them to the dataset.
static cg_pull_status next_cached(cg_cursor *cursor, cg_tensor *element, const cg_pull *pull) {
  cg_dataset *dataset = cursor->dataset;
  cg_pull_status status = CG_PULL_END;
  const cg_element_list *source = &dataset->memory.cache;
  if (cursor->inputs[0] || !dataset->memory.is_cached) {
    status = cg_cursor_fill(cursor, cursor->position + 1, pull);
    source = &cursor->held;
  }
  if (cursor->position < source->count) {
    cg_element_share(element, cg_element_at(source, cursor->position++), dataset->width);
    return CG_PULL_OK;
  }
  if (status == CG_PULL_END && !dataset->memory.is_cached) {
    dataset->memory.cache = cursor->held;
    dataset->memory.is_cached = true;
    cursor->held = (cg_element_list){0};
  }
  return status;
}

// Only one thread may make tensors, so elements are made early in bursts, whenever none is left. A size of 0
// or -1 asks for no particular number. The state is damage that was met early: a file's records before it
// come first. Other failures cannot wait, since only this run knows the node to blame.
static cg_pull_status next_prefetched(cg_cursor *cursor, cg_tensor *element, const cg_pull *pull) {
  int64_t size = cg_max(cg_dataset_int(cursor->dataset, 1), 1);
  cg_error *damage = cursor->state;
  if (cursor->held.count == 0 && damage->code != CG_OK) {
    *pull->error = *damage;
    damage->code = CG_OK;
    return CG_PULL_FAILED;
  }
  if (cursor->held.count == 0 && cg_cursor_fill(cursor, size, pull) == CG_PULL_FAILED) {
    if (cursor->held.count == 0 || pull->error->code != CG_DATA_LOSS) return CG_PULL_FAILED;
    *damage = *pull->error;
  }
  if (cursor->held.count == 0) return CG_PULL_END;
  cg_element_list_take(&cursor->held, 0, element);
  return CG_PULL_OK;
}

static bool transfer_prefetched(cg_cursor *cursor, cg_transfer *transfer) {
  cg_error *damage = cursor->state;
  int64_t size = damage->code == CG_OK ? 0 : (int64_t)strlen(damage->message);
  if (!cg_transfer_held(cursor, transfer) ||
      !cg_tape_int(&transfer->tape, &size, 0, sizeof damage->message - 1))
    return false;
  for (int64_t k = 0; k < size; k++) {
    int64_t byte = (uint8_t)damage->message[k];
    if (!cg_tape_int(&transfer->tape, &byte, 1, UINT8_MAX)) return false;
    damage->message[k] = (char)byte;
  }
  if (size > 0) damage->code = CG_DATA_LOSS;
  return true;
}

const cg_dataset_kind cg_shuffle_dataset = {next_shuffled, transfer_shuffled, sizeof(cg_draws)};
const cg_dataset_kind cg_cache_dataset = {next_cached, cg_transfer_held};
const cg_dataset_kind cg_prefetch_dataset = {next_prefetched, transfer_prefetched, sizeof(cg_error)};
