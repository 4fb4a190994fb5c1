// Datasets of numbers, of tensors, and of the rows of tensors. A row is a view, so it costs no copy.
#include "input/dataset_kinds.h"

#include "input/position.h"

// `position` is the distance from the start, modulo 2^64.
static cg_pull_status next_in_range(cg_cursor *cursor, cg_tensor *element, const cg_pull *pull) {
  bool *has_overflowed = cursor->state;
  int64_t value = cg_dataset_int(cursor->dataset, 0) + cursor->position, following;
  int64_t stop = cg_dataset_int(cursor->dataset, 1), step = cg_dataset_int(cursor->dataset, 2);
  if (*has_overflowed || (step > 0 ? value >= stop : value <= stop)) return CG_PULL_END;
  if (!cg_tensor_new(element, CG_INT64, CG_SCALAR_SHAPE, pull->error)) return CG_PULL_FAILED;
  *(int64_t *)element->data = value;
  *has_overflowed = __builtin_add_overflow(value, step, &following);
  cursor->position += step;
  return CG_PULL_OK;
}

static bool transfer_range(cg_cursor *cursor, cg_transfer *transfer) {
  return cg_tape_int(&transfer->tape, &cursor->position, INT64_MIN, INT64_MAX) &&
         cg_tape_flag(&transfer->tape, cursor->state);
}

static cg_pull_status next_tensors(cg_cursor *cursor, cg_tensor *element, const cg_pull *pull) {
  (void)pull;
  if (cursor->position++ > 0) return CG_PULL_END;
  cg_element_share(element, cursor->dataset->inputs, cursor->dataset->width);
  return CG_PULL_OK;
}

static void view_rows(cg_tensor *rows, const cg_tensor *wholes, int width, int64_t position) {
  for (int k = 0; k < width; k++) {
    rows[k] = cg_tensor_row(&wholes[k], position);
    cg_buffer_retain(rows[k].buffer);
  }
}

static cg_pull_status next_slice(cg_cursor *cursor, cg_tensor *element, const cg_pull *pull) {
  (void)pull;
  const cg_dataset *dataset = cursor->dataset;
  if (cursor->position >= dataset->inputs[0].shape.dims[0]) return CG_PULL_END;
  view_rows(element, dataset->inputs, dataset->width, cursor->position++);
  return CG_PULL_OK;
}

static bool check_batch(const cg_cursor *cursor, const cg_tensor *batch, cg_error *error) {
  for (int k = 0; k < cursor->dataset->width; k++)
    if (batch[k].shape.rank == 0 || batch[k].shape.dims[0] != batch[0].shape.dims[0])
      return cg_fail(error, CG_INVALID_ARGUMENT,
                     "unbatch '%s' needs components with a first axis of one size, but component 1 has shape "
                     "%s and component %d has %s",
                     cursor->dataset->node->name, CG_SHAPE_TEXT(&batch[0].shape), k + 1,
                     CG_SHAPE_TEXT(&batch[k].shape));
  return true;
}

// `held` is the batch, and `position` its next row.
static cg_pull_status next_unbatched(cg_cursor *cursor, cg_tensor *element, const cg_pull *pull) {
  for (;; cursor->position = 0) {
    cg_pull_status status = cg_cursor_fill(cursor, 1, pull);
    if (status != CG_PULL_OK) return status;
    const cg_tensor *batch = cg_element_at(&cursor->held, 0);
    bool is_valid = check_batch(cursor, batch, pull->error);
    if (is_valid && cursor->position < batch[0].shape.dims[0]) {
      view_rows(element, batch, cursor->dataset->width, cursor->position++);
      return CG_PULL_OK;
    }
    cg_element_list_clear(&cursor->held);
    if (!is_valid) return CG_PULL_FAILED;
  }
}

const cg_dataset_kind cg_range_dataset = {next_in_range, transfer_range, sizeof(bool)};
const cg_dataset_kind cg_tensors_dataset = {next_tensors, cg_transfer_count};
const cg_dataset_kind cg_slices_dataset = {next_slice, cg_transfer_count};
const cg_dataset_kind cg_unbatch_dataset = {next_unbatched, cg_transfer_held};
