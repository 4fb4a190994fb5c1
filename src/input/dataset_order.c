// Datasets that pass on the elements of others unchanged: fewer, more often, or in another order.
#include "input/dataset_kinds.h"

#include "base/seeds.h"
#include "input/position.h"
#include "kernels/draws.h"

#include <stdlib.h>

// A negative count takes all.
static cg_pull_status next_taken(cg_cursor *cursor, cg_tensor *element, const cg_pull *pull) {
  if (cursor->position == cg_dataset_int(cursor->dataset, 1)) return CG_PULL_END;
  cg_pull_status status = cg_cursor_pull(cursor, 0, element, pull);
  cursor->position += status == CG_PULL_OK;
  return status;
}

// Passes on the next element whose position in the input `is_wanted` accepts.
static cg_pull_status next_at(cg_cursor *cursor, cg_tensor *element, const cg_pull *pull,
                              bool (*is_wanted)(const cg_dataset *dataset, int64_t position)) {
  for (;;) {
    cg_pull_status status = cg_cursor_pull(cursor, 0, element, pull);
    if (status != CG_PULL_OK || is_wanted(cursor->dataset, cursor->position++)) return status;
    cg_element_release(element, cursor->dataset->width);
  }
}

static bool is_past_skipped(const cg_dataset *dataset, int64_t position) {
  return position >= cg_dataset_int(dataset, 1);
}

// A negative count skips all.
static cg_pull_status next_unskipped(cg_cursor *cursor, cg_tensor *element, const cg_pull *pull) {
  if (cg_dataset_int(cursor->dataset, 1) < 0) return CG_PULL_END;
  return next_at(cursor, element, pull, is_past_skipped);
}

static bool is_in_shard(const cg_dataset *dataset, int64_t position) {
  return position % cg_dataset_int(dataset, 1) == cg_dataset_int(dataset, 2);
}

static cg_pull_status next_in_shard(cg_cursor *cursor, cg_tensor *element, const cg_pull *pull) {
  return next_at(cursor, element, pull, is_in_shard);
}

// `position` counts the finished passes. A negative count repeats until a pass is empty.
static cg_pull_status next_repeated(cg_cursor *cursor, cg_tensor *element, const cg_pull *pull) {
  bool *pass_has_elements = cursor->state;
  int64_t count = cg_dataset_int(cursor->dataset, 1);
  for (; cursor->position != count; cursor->position++) {
    cg_pull_status status = cg_cursor_pull(cursor, 0, element, pull);
    *pass_has_elements |= status == CG_PULL_OK;
    if (status != CG_PULL_END || (count < 0 && !*pass_has_elements)) return status;
    cg_cursor_close(&cursor->inputs[0], pull);
    *pass_has_elements = false;
  }
  return CG_PULL_END;
}

static bool transfer_repeated(cg_cursor *cursor, cg_transfer *transfer) {
  int64_t count = cg_dataset_int(cursor->dataset, 1);
  return cg_tape_int(&transfer->tape, &cursor->position, 0, count < 0 ? INT64_MAX : count) &&
         cg_tape_flag(&transfer->tape, cursor->state);
}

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

typedef struct {
  int filled;     // how many components the inputs before `position` have given
  bool is_spoilt; // one of those inputs failed
} zip_state;

static void drop_parts(cg_cursor *cursor, const cg_pull *pull) {
  (void)pull;
  zip_state *zip = cursor->state;
  if (zip->filled > 0) cg_element_release(cursor->held.tensors, zip->filled);
  *zip = (zip_state){0};
  cursor->position = 0;
}

// The element is put together in the room of `held`. The inputs stay in step: an interrupted pull is made
// again, and a bad element of one input takes its partners with it.
static cg_pull_status next_zipped(cg_cursor *cursor, cg_tensor *element, const cg_pull *pull) {
  zip_state *zip = cursor->state;
  cursor->held.width = cursor->dataset->width;
  cg_tensor *parts = cg_element_list_reserve(&cursor->held, pull->error);
  if (!parts) return CG_PULL_FAILED;
  for (;; drop_parts(cursor, pull)) {
    while (cursor->position < cursor->dataset->input_count) {
      cg_pull_status status = cg_cursor_pull(cursor, (int)cursor->position, parts + zip->filled, pull);
      if (status == CG_PULL_FAILED && !cg_pull_was_interrupted(pull)) {
        zip->is_spoilt = true;
        cursor->position++;
      }
      if (status != CG_PULL_OK) return status;
      zip->filled += cursor->inputs[cursor->position++]->dataset->width;
    }
    if (zip->is_spoilt) continue;
    cg_element_share(element, parts, zip->filled);
    drop_parts(cursor, pull);
    return CG_PULL_OK;
  }
}

// The parts of a spoilt element are left out, since they will be dropped.
static bool transfer_zipped(cg_cursor *cursor, cg_transfer *transfer) {
  zip_state *zip = cursor->state;
  const cg_dataset *dataset = cursor->dataset;
  cg_error *error = transfer->tape.error;
  if (!cg_tape_int(&transfer->tape, &cursor->position, 0, dataset->input_count) ||
      !cg_tape_flag(&transfer->tape, &zip->is_spoilt))
    return false;
  if (zip->is_spoilt || cursor->position == 0) return true;
  int filled = 0;
  for (int k = 0; k < cursor->position; k++) {
    const cg_dataset *input = cg_dataset_of(&dataset->inputs[k], error);
    if (!input) return false;
    filled += input->width;
  }
  cursor->held.width = dataset->width;
  cg_tensor *parts = cg_element_list_reserve(&cursor->held, error);
  if (!parts || !cg_transfer_components(transfer, parts, filled, dataset)) return false;
  zip->filled = filled;
  return true;
}

static cg_pull_status next_concatenated(cg_cursor *cursor, cg_tensor *element, const cg_pull *pull) {
  for (; cursor->position < cursor->dataset->input_count; cursor->position++) {
    cg_pull_status status = cg_cursor_pull(cursor, (int)cursor->position, element, pull);
    if (status != CG_PULL_END) return status;
  }
  return CG_PULL_END;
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

const cg_dataset_kind cg_take_dataset = {next_taken, cg_transfer_count};
const cg_dataset_kind cg_skip_dataset = {next_unskipped, cg_transfer_count};
const cg_dataset_kind cg_shard_dataset = {next_in_shard, cg_transfer_count};
const cg_dataset_kind cg_repeat_dataset = {next_repeated, transfer_repeated, sizeof(bool)};
const cg_dataset_kind cg_shuffle_dataset = {next_shuffled, transfer_shuffled, sizeof(cg_draws)};
const cg_dataset_kind cg_zip_dataset = {next_zipped, transfer_zipped, sizeof(zip_state), drop_parts};
const cg_dataset_kind cg_concatenate_dataset = {next_concatenated, cg_transfer_count};
const cg_dataset_kind cg_cache_dataset = {next_cached, cg_transfer_held};
const cg_dataset_kind cg_prefetch_dataset = {next_prefetched, transfer_prefetched, sizeof(cg_error)};
