// Datasets that pass on the elements of others unchanged: fewer, more often, side by side or in turn.
#include "input/dataset_kinds.h"

#include "input/position.h"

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

const cg_dataset_kind cg_take_dataset = {next_taken, cg_transfer_count};
const cg_dataset_kind cg_skip_dataset = {next_unskipped, cg_transfer_count};
const cg_dataset_kind cg_shard_dataset = {next_in_shard, cg_transfer_count};
const cg_dataset_kind cg_repeat_dataset = {next_repeated, transfer_repeated, sizeof(bool)};
const cg_dataset_kind cg_zip_dataset = {next_zipped, transfer_zipped, sizeof(zip_state), drop_parts};
const cg_dataset_kind cg_concatenate_dataset = {next_concatenated, cg_transfer_count};
