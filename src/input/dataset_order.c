// Datasets that pass on the elements of others unchanged: fewer, more often, or in another order.
#include "input/dataset_kinds.h"

#include "base/entropy.h"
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

// As in TensorFlow, pass n is seeded with words 2n and 2n + 1 of the stream of the dataset's seeds, and each
// use of the dataset in a pipeline counts its own passes. So two branches of one shuffle can be zipped again.
static bool seed_pass(const cg_cursor *cursor, cg_stream *stream, cg_error *error) {
  cg_dataset *dataset = cursor->dataset;
  *stream = (cg_stream){(uint64_t)cg_dataset_int(dataset, 2), (uint64_t)cg_dataset_int(dataset, 3)};
  if (!cg_node_attr(dataset->node, "reshuffle_each_iteration")->integer) return true;
  cg_pass_count **count = &dataset->counts;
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

// Two zeros ask for seeds of the dataset's own. They take the place of its inputs, to serve all its passes.
static bool choose_seeds(cg_dataset *dataset, cg_error *error) {
  if (cg_dataset_int(dataset, 2) != 0 || cg_dataset_int(dataset, 3) != 0) return true;
  for (cg_tensor *seed = &dataset->inputs[2]; seed <= &dataset->inputs[3]; seed++) {
    if (!cg_tensor_make_unique(seed, error)) return false;
    cg_tensor_set_int(seed, 0, (int64_t)cg_entropy());
  }
  return true;
}

// `position` is 1 once the draws are seeded.
static cg_pull_status next_shuffled(cg_cursor *cursor, cg_tensor *element, const cg_pull *pull) {
  cg_draws *draws = cursor->state;
  if (cursor->position == 0) {
    if (!choose_seeds(cursor->dataset, pull->error) || !seed_pass(cursor, &draws->stream, pull->error))
      return CG_PULL_FAILED;
    cursor->position = 1;
  }
  if (cg_cursor_fill(cursor, cg_dataset_int(cursor->dataset, 1), pull) == CG_PULL_FAILED)
    return CG_PULL_FAILED;
  if (cursor->held.count == 0) return CG_PULL_END;
  cg_element_list_take(&cursor->held, cg_draw_word(draws) % cursor->held.count, element);
  return CG_PULL_OK;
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
  const cg_element_list *source = &dataset->cache;
  if (cursor->inputs[0] || !dataset->is_cached) {
    status = cg_cursor_fill(cursor, cursor->position + 1, pull);
    source = &cursor->held;
  }
  if (cursor->position < source->count) {
    cg_element_share(element, cg_element_at(source, cursor->position++), dataset->width);
    return CG_PULL_OK;
  }
  if (status == CG_PULL_END && !dataset->is_cached) {
    dataset->cache = cursor->held;
    dataset->is_cached = true;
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

const cg_dataset_kind cg_take_dataset = {next_taken};
const cg_dataset_kind cg_skip_dataset = {next_unskipped};
const cg_dataset_kind cg_shard_dataset = {next_in_shard};
const cg_dataset_kind cg_repeat_dataset = {next_repeated, sizeof(bool)};
const cg_dataset_kind cg_shuffle_dataset = {next_shuffled, sizeof(cg_draws)};
const cg_dataset_kind cg_zip_dataset = {next_zipped, sizeof(zip_state), drop_parts};
const cg_dataset_kind cg_concatenate_dataset = {next_concatenated};
const cg_dataset_kind cg_cache_dataset = {next_cached};
const cg_dataset_kind cg_prefetch_dataset = {next_prefetched, sizeof(cg_error)};
