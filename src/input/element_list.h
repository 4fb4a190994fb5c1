// Elements of a dataset that wait in line. An element is `width` tensors, its components.
#pragma once

#include "tensor/tensor.h"

// Set `width`, which is 1 or more, and leave the rest zeroed. Memory grows with the elements that are really
// there.
typedef struct {
  int width;
  int64_t count, first, capacity; // in elements
  cg_tensor *tensors;
} cg_element_list;

static inline cg_tensor *cg_element_at(const cg_element_list *list, int64_t position) {
  return list->tensors + (list->first + position) * list->width;
}

// Room for one more element at the end, which joins the list with `count++`. NULL when out of memory.
cg_tensor *cg_element_list_reserve(cg_element_list *list, cg_error *error);

// Moves an element out. The first element takes its place.
void cg_element_list_take(cg_element_list *list, int64_t position, cg_tensor *element);

// Releases the elements, and keeps the room.
void cg_element_list_clear(cg_element_list *list);
void cg_element_list_free(cg_element_list *list);

static inline void cg_element_release(cg_tensor *element, int width) {
  for (int k = 0; k < width; k++) cg_tensor_release(&element[k]);
}

static inline void cg_element_share(cg_tensor *element, const cg_tensor *source, int width) {
  for (int k = 0; k < width; k++) element[k] = cg_tensor_share(&source[k]);
}
