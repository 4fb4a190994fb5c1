// Datasets that stack elements.
#include "input/dataset_kinds.h"

#include "input/position.h"
#include "kernels/copy.h"

#include <inttypes.h>

enum { BATCH_SIZE = 1, FIRST_PADDED_SHAPE };

static bool allocate_batch(const cg_cursor *cursor, cg_dtype dtype, cg_shape shape, cg_tensor *batch,
                           cg_error *error) {
  if (shape.rank == CG_MAX_RANK)
    return cg_fail(error, CG_INVALID_ARGUMENT, "batch '%s': a tensor has at most %d axes",
                   cursor->dataset->node->name, CG_MAX_RANK);
  cg_shape_insert(&shape, 0, cursor->held.count);
  return cg_tensor_new(batch, dtype, shape, error);
}

static bool stack(const cg_cursor *cursor, int component, cg_tensor *batch, cg_error *error) {
  const cg_element_list *held = &cursor->held;
  const cg_tensor *first = &cg_element_at(held, 0)[component];
  for (int64_t k = 1; k < held->count; k++) {
    const cg_shape *shape = &cg_element_at(held, k)[component].shape;
    if (!cg_shape_equal(shape, &first->shape))
      return cg_fail(
          error, CG_INVALID_ARGUMENT,
          "batch '%s' cannot stack tensors of different shapes: component %d has shape %s in element "
          "1 of the batch and %s in element %" PRId64 ". Use padded_batch, or give them one shape",
          cursor->dataset->node->name, component + 1, CG_SHAPE_TEXT(&first->shape), CG_SHAPE_TEXT(shape),
          k + 1);
  }
  if (!allocate_batch(cursor, first->dtype, first->shape, batch, error)) return false;
  int64_t size = cg_tensor_count(first);
  for (int64_t k = 0; k < held->count; k++)
    cg_tensor_overwrite(batch, k * size, &cg_element_at(held, k)[component]);
  return true;
}

// The sizes that were asked for, with the batch's largest in place of each -1.
static bool find_padded_shape(const cg_cursor *cursor, int component, cg_shape *padded, cg_error *error) {
  const cg_tensor *sizes = &cursor->dataset->inputs[FIRST_PADDED_SHAPE + component];
  cg_shape asked = {.rank = (int)cg_tensor_count(sizes)};
  for (int axis = 0; axis < asked.rank; axis++) asked.dims[axis] = cg_tensor_get_int(sizes, axis);
  *padded = asked;
  for (int64_t k = 0; k < cursor->held.count; k++) {
    const cg_shape *shape = &cg_element_at(&cursor->held, k)[component].shape;
    bool fits = shape->rank == asked.rank;
    for (int axis = 0; fits && axis < asked.rank; axis++) {
      fits = asked.dims[axis] == CG_ANY || shape->dims[axis] <= asked.dims[axis];
      padded->dims[axis] = cg_max(padded->dims[axis], shape->dims[axis]);
    }
    if (!fits)
      return cg_fail(
          error, shape->rank == asked.rank ? CG_DATA_LOSS : CG_INVALID_ARGUMENT,
          "padded_batch '%s': component %d of an element has shape %s, which does not fit into the "
          "padded shape %s. A size of cg.None pads to the longest in the batch",
          cursor->dataset->node->name, component + 1, CG_SHAPE_TEXT(shape), CG_SHAPE_TEXT(&asked));
  }
  return true;
}

static bool stack_padded(const cg_cursor *cursor, int component, cg_tensor *batch, cg_error *error) {
  const cg_tensor *padding =
      &cursor->dataset->inputs[FIRST_PADDED_SHAPE + cursor->dataset->width + component];
  cg_shape padded;
  if (!find_padded_shape(cursor, component, &padded, error) ||
      !allocate_batch(cursor, padding->dtype, padded, batch, error))
    return false;
  cg_copy_broadcast(batch, padding);
  for (int64_t k = 0; k < cursor->held.count; k++) {
    const cg_tensor *part = &cg_element_at(&cursor->held, k)[component];
    cg_copy copy = cg_copy_block(&part->shape, &padded, &part->shape);
    copy.to_offset = k * cg_shape_count(&padded);
    cg_copy_strided(&copy, batch, part);
  }
  cg_tensor_retain_strings(batch);
  return true;
}

// The last input says whether to drop a short batch.
static cg_pull_status next_stacked(cg_cursor *cursor, cg_tensor *element, const cg_pull *pull,
                                   bool (*combine)(const cg_cursor *, int, cg_tensor *, cg_error *)) {
  const cg_dataset *dataset = cursor->dataset;
  cg_pull_status status = cg_cursor_fill(cursor, cg_dataset_int(dataset, BATCH_SIZE), pull);
  if (status == CG_PULL_FAILED) return status;
  if (status == CG_PULL_END && (cursor->held.count == 0 || cg_dataset_int(dataset, dataset->input_count - 1)))
    return status;
  int made = 0;
  while (made < dataset->width && combine(cursor, made, &element[made], pull->error)) made++;
  if (made < dataset->width) cg_element_release(element, made);
  cg_element_list_clear(&cursor->held);
  return cg_pull_status_of(made == dataset->width);
}

static cg_pull_status next_batch(cg_cursor *cursor, cg_tensor *element, const cg_pull *pull) {
  return next_stacked(cursor, element, pull, stack);
}

static cg_pull_status next_padded_batch(cg_cursor *cursor, cg_tensor *element, const cg_pull *pull) {
  return next_stacked(cursor, element, pull, stack_padded);
}

const cg_dataset_kind cg_batch_dataset = {next_batch, cg_transfer_held};
const cg_dataset_kind cg_padded_batch_dataset = {next_padded_batch, cg_transfer_held};
