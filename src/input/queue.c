#include "input/queue.h"

#include "base/memory.h"
#include "input/element_list.h"
#include "kernels/copy.h"
#include "tensor/handle.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

// The elements of one enqueue, less the first `next`.
typedef struct cg_queue_block {
  struct cg_queue_block *later;
  bool many;
  int64_t next, count;
  cg_tensor values[];
} block;

static cg_tensor *element_at(const cg_queue *queue, int64_t position) {
  return queue->ring + ((queue->first + position) & (queue->room - 1)) * queue->width;
}

static void drop_first_block(cg_queue *queue) {
  block *first = queue->backlog;
  queue->backlog = first->later;
  queue->backlog_count -= first->count - first->next;
  cg_element_release(first->values, queue->width);
  free(first);
}

void cg_queue_drop_backlog(cg_queue *queue) {
  while (queue->backlog) drop_first_block(queue);
}

static void destroy(void *object) {
  cg_queue *queue = object;
  cg_queue_drop_backlog(queue);
  for (int64_t at = 0; at < queue->count; at++) cg_element_release(element_at(queue, at), queue->width);
  free(queue->ring);
  free(queue->components);
}

static const cg_object_class queue_class = {"a queue", destroy};

bool cg_queue_new(cg_tensor *handle, const cg_queue_spec *spec, cg_error *error) {
  int width = (int)cg_tensor_count(spec->types->values);
  cg_tensor *components = calloc((size_t)width, sizeof *components);
  cg_queue *queue =
      components ? cg_handle_new(handle, CG_RESOURCE, &queue_class, sizeof *queue, error) : NULL;
  if (!queue) {
    free(components);
    return cg_fail_memory(error);
  }
  *queue = (cg_queue){.spec = *spec, .width = width, .components = components, .draws.stream = spec->stream};
  int64_t position = 0;
  for (int k = 0; k < width; k++) {
    components[k].dtype = (cg_dtype)cg_tensor_get_int(spec->types->values, k);
    if (!cg_attr_next_shape(spec->shapes, &position, &components[k].shape))
      components[k].shape = CG_ANY_SHAPE;
  }
  return true;
}

cg_queue *cg_queue_of(const cg_tensor *handle, cg_error *error) {
  return cg_handle_object(handle, &queue_class, error);
}

const char *cg_queue_kind_name(const cg_queue *queue) {
  static const char *const names[] = {"FIFOQueue", "PaddingFIFOQueue", "RandomShuffleQueue"};
  return names[queue->spec.kind];
}

bool cg_queue_check(const cg_queue *queue, cg_tensor *const *values, int width, bool many, int64_t *count,
                    cg_error *error) {
  if (width != queue->width)
    return cg_fail(error, CG_INVALID_ARGUMENT, "an element of '%s' has %d components, not %d",
                   queue->spec.name, queue->width, width);
  *count = many && values[0]->shape.rank > 0 ? values[0]->shape.dims[0] : 1;
  for (int k = 0; k < width; k++) {
    const cg_tensor *wanted = &queue->components[k];
    cg_shape shape = values[k]->shape;
    if (many && (shape.rank == 0 || shape.dims[0] != *count))
      return cg_fail(
          error, CG_INVALID_ARGUMENT,
          "the components need a first axis of one size, but component %d has shape %s, and the first %s", k,
          CG_SHAPE_TEXT(&shape), CG_SHAPE_TEXT(&values[0]->shape));
    if (many) cg_shape_remove(&shape, 0);
    if (values[k]->dtype != wanted->dtype || !cg_shape_compatible(&shape, &wanted->shape))
      return cg_fail(error, CG_INVALID_ARGUMENT,
                     "Shape or type mismatch in tuple component %d. Expected %s %s, got %s %s", k,
                     cg_dtype_name(wanted->dtype), CG_SHAPE_TEXT(&wanted->shape),
                     cg_dtype_name(values[k]->dtype), CG_SHAPE_TEXT(&shape));
  }
  return true;
}

bool cg_queue_put(cg_queue *queue, cg_tensor *const *values, bool many, bool (*may_keep)(const void *, int),
                  const void *context, cg_error *error) {
  int64_t count = many ? values[0]->shape.dims[0] : 1;
  if (count == 0) return true;
  block *added = malloc(sizeof *added + (size_t)queue->width * sizeof(cg_tensor));
  if (!added) return cg_fail_memory(error);
  *added = (block){.many = many, .count = count};
  for (int k = 0; k < queue->width; k++) {
    if (may_keep(context, k)) {
      added->values[k] = cg_tensor_share(values[k]);
    } else if (!cg_tensor_clone(&added->values[k], values[k], error)) {
      cg_element_release(added->values, k);
      free(added);
      return false;
    }
  }
  *(queue->backlog ? &queue->backlog_end->later : &queue->backlog) = added;
  queue->backlog_end = added;
  queue->backlog_count += count;
  return true;
}

static bool grow_ring(cg_queue *queue, cg_error *error) {
  int64_t room = queue->room ? 2 * queue->room : 16;
  size_t element_size = (size_t)queue->width * sizeof(cg_tensor);
  cg_tensor *ring = cg_memory_claim((size_t)room * element_size) ? malloc((size_t)room * element_size) : NULL;
  if (!ring) return cg_fail_memory(error);
  for (int64_t at = 0; at < queue->count; at++)
    memcpy(ring + at * queue->width, element_at(queue, at), element_size);
  free(queue->ring);
  queue->ring = ring;
  queue->room = room;
  queue->first = 0;
  return true;
}

// Rows are copied, since a view that lingers in a shuffling queue would keep its whole block alive.
static bool admit_one(cg_queue *queue, cg_error *error) {
  if (queue->count == queue->room && !grow_ring(queue, error)) return false;
  block *from = queue->backlog;
  cg_tensor *element = element_at(queue, queue->count);
  for (int k = 0; k < queue->width; k++) {
    if (!from->many) {
      element[k] = cg_tensor_share(&from->values[k]);
      continue;
    }
    cg_tensor row = cg_tensor_row(&from->values[k], from->next);
    if (cg_tensor_clone(&element[k], &row, error)) continue;
    cg_element_release(element, k);
    return false;
  }
  queue->count++;
  queue->backlog_count--;
  if (++from->next == from->count) drop_first_block(queue);
  return true;
}

bool cg_queue_admit(cg_queue *queue, int64_t wanted, cg_error *error) {
  int64_t limit = queue->spec.capacity < 0 ? INT64_MAX : cg_max(queue->spec.capacity, wanted);
  while (queue->backlog && queue->count < limit)
    if (!admit_one(queue, error)) return false;
  return true;
}

// The result is valid until the next change to the queue. A shuffling queue fills the gap with its last
// element, as TensorFlow's does, and so gives the same order.
static cg_tensor *remove_next(cg_queue *queue) {
  cg_tensor *element = element_at(queue, 0);
  if (queue->spec.kind == CG_SHUFFLE_QUEUE) {
    cg_tensor *drawn = element_at(queue, cg_draw_word(&queue->draws) % queue->count);
    element = element_at(queue, queue->count - 1);
    for (int k = 0; k < queue->width; k++) {
      cg_tensor last = element[k];
      element[k] = drawn[k];
      drawn[k] = last;
    }
  } else {
    queue->first = (queue->first + 1) & (queue->room - 1);
  }
  queue->count--;
  return element;
}

void cg_queue_take(cg_queue *queue, cg_tensor *values) {
  memcpy(values, remove_next(queue), (size_t)queue->width * sizeof *values);
}

// Only a padding queue has unknown sizes here, and it gives its first elements.
static bool allocate_batch(const cg_queue *queue, int component, int64_t count, cg_tensor *batch,
                           cg_error *error) {
  cg_shape shape = queue->components[component].shape;
  if (shape.rank == CG_ANY || shape.rank == CG_MAX_RANK)
    return cg_fail(error, CG_INVALID_ARGUMENT,
                   "to make batches, '%s' needs `shapes`, each with fewer than %d axes", queue->spec.name,
                   CG_MAX_RANK);
  bool pads = !cg_shape_is_known(&shape);
  for (int axis = 0; pads && axis < shape.rank; axis++) {
    shape.dims[axis] = cg_max(shape.dims[axis], 0);
    for (int64_t at = 0; at < count; at++)
      shape.dims[axis] = cg_max(shape.dims[axis], element_at(queue, at)[component].shape.dims[axis]);
  }
  cg_shape_insert(&shape, 0, count);
  if (!cg_tensor_new(batch, queue->components[component].dtype, shape, error)) return false;
  if (pads) cg_fill_zeros(batch);
  return true;
}

static void copy_to_row(cg_tensor *batch, int64_t position, const cg_tensor *value) {
  cg_tensor row = cg_tensor_row(batch, position);
  if (cg_shape_equal(&row.shape, &value->shape)) {
    memcpy(row.data, value->data, cg_tensor_bytes(value));
  } else {
    cg_copy corner = cg_copy_block(&value->shape, &row.shape, &value->shape);
    cg_copy_strided(&corner, &row, value);
  }
  cg_tensor_retain_strings(&row);
}

bool cg_queue_take_many(cg_queue *queue, int64_t count, cg_tensor *values, cg_error *error) {
  for (int k = 0; k < queue->width; k++) {
    if (allocate_batch(queue, k, count, &values[k], error)) continue;
    cg_element_release(values, k);
    return false;
  }
  for (int64_t at = 0; at < count; at++) {
    cg_tensor *element = remove_next(queue);
    for (int k = 0; k < queue->width; k++) copy_to_row(&values[k], at, &element[k]);
    cg_element_release(element, queue->width);
  }
  return true;
}
