#include "tensor/list.h"

#include "base/memory.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

static void destroy_list(void *object) {
  cg_list *list = object;
  for (int64_t k = 0; k < list->count; k++) cg_tensor_release(&list->items[k]);
  free(list->items);
}

static const cg_object_class list_class = {"a list", destroy_list};

static bool no_memory_for(int64_t count, cg_error *error) {
  return cg_fail(error, CG_RESOURCE_EXHAUSTED, "out of memory for a list of %" PRId64 " tensors", count);
}

bool cg_list_resize(cg_list *list, int64_t count, cg_error *error) {
  enum { MOST_ITEMS = 1 << 27 };
  if (count < 0) return cg_fail(error, CG_INVALID_ARGUMENT, "a list cannot have %" PRId64 " tensors", count);
  if (count > MOST_ITEMS)
    return cg_fail(error, CG_RESOURCE_EXHAUSTED, "a list holds at most 2^27 tensors, not %" PRId64, count);
  if (count > list->count && !cg_memory_claim((size_t)(count - list->count) * sizeof(cg_tensor)))
    return no_memory_for(count, error);
  if (count > list->capacity) {
    int64_t capacity = cg_max(count, 2 * list->capacity);
    cg_tensor *items = realloc(list->items, (size_t)capacity * sizeof *items);
    if (!items) return no_memory_for(count, error);
    list->items = items;
    list->capacity = capacity;
  }
  while (list->count > count) cg_tensor_release(&list->items[--list->count]);
  while (list->count < count) list->items[list->count++] = (cg_tensor){0};
  return true;
}

cg_list *cg_list_new(cg_tensor *handle, cg_dtype dtype, cg_shape item_shape, int64_t count, cg_error *error) {
  cg_list *list = cg_handle_new(handle, CG_VARIANT, &list_class, sizeof *list, error);
  if (!list) return NULL;
  *list = (cg_list){.dtype = dtype, .item_shape = item_shape, .usual_shape = CG_ANY_SHAPE};
  if (cg_list_resize(list, count, error)) return list;
  cg_tensor_release(handle);
  return NULL;
}

static cg_list *new_like(cg_tensor *handle, const cg_list *source, cg_error *error) {
  cg_list *list = cg_list_new(handle, source->dtype, source->item_shape, source->count, error);
  if (list) list->usual_shape = source->usual_shape;
  if (list) list->has_had_items = source->has_had_items;
  if (list) list->depth = source->depth;
  return list;
}

cg_list *cg_list_copy(cg_tensor *handle, const cg_list *source, cg_error *error) {
  cg_list *list = new_like(handle, source, error);
  for (int64_t k = 0; list && k < list->count; k++) list->items[k] = cg_tensor_share(&source->items[k]);
  return list;
}

cg_list *cg_list_of(const cg_tensor *handle, cg_dtype dtype, cg_error *error) {
  cg_list *list = cg_handle_object(handle, &list_class, error);
  if (!list || dtype == CG_NO_DTYPE || list->dtype == dtype) return list;
  cg_error_set(error, CG_INVALID_ARGUMENT, "the list holds %s, not %s", cg_dtype_name(list->dtype),
               cg_dtype_name(dtype));
  return NULL;
}

void cg_list_note_shape(cg_list *list, cg_shape shape) {
  list->usual_shape =
      !list->has_had_items || cg_shape_equal(&list->usual_shape, &shape) ? shape : CG_ANY_SHAPE;
  list->has_had_items = true;
}

static const cg_list *as_list(const cg_tensor *value) {
  return value->buffer && value->buffer->object_class == &list_class ? value->data : NULL;
}

bool cg_list_set(cg_list *list, int64_t index, const cg_tensor *item, cg_error *error) {
  enum { DEEPEST = 256 }; // freeing and adding lists recurse
  const cg_list *inner = as_list(item);
  if (inner && inner->depth >= DEEPEST)
    return cg_fail(error, CG_RESOURCE_EXHAUSTED, "lists may be nested at most %d deep", DEEPEST);
  if (inner) list->depth = (int)cg_max(list->depth, inner->depth + 1);
  if (!cg_shape_compatible(&item->shape, &list->item_shape))
    return cg_fail(error, CG_INVALID_ARGUMENT,
                   "the elements have shape %s, but the one for index %" PRId64 " has %s",
                   CG_SHAPE_TEXT(&list->item_shape), index, CG_SHAPE_TEXT(&item->shape));
  cg_list_note_shape(list, item->shape);
  cg_tensor shared = cg_tensor_share(item);
  cg_tensor_release(&list->items[index]);
  list->items[index] = shared;
  return true;
}

bool cg_list_zeros_like(cg_tensor *handle, const cg_tensor *source, cg_error *error) {
  const cg_list *original = cg_list_of(source, CG_NO_DTYPE, error);
  cg_list *list = original ? new_like(handle, original, error) : NULL;
  for (int64_t k = 0; list && k < list->count; k++) {
    const cg_tensor *item = &original->items[k];
    list->items[k] = (cg_tensor){.dtype = item->dtype, .shape = item->shape};
    if (item->dtype == CG_VARIANT && !cg_list_zeros_like(&list->items[k], item, error)) return false;
  }
  return list != NULL;
}

cg_shape cg_list_usual_shape(const cg_tensor *value) {
  return as_list(value) ? as_list(value)->usual_shape : CG_ANY_SHAPE;
}
