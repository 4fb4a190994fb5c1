#include "input/element_list.h"

#include "base/memory.h"

#include <stdlib.h>
#include <string.h>

static size_t bytes_of(const cg_element_list *list, int64_t count) {
  return (size_t)count * (size_t)list->width * sizeof(cg_tensor);
}

// Moving the elements back over a gap of a quarter of their number takes constant time for each one taken.
static bool make_room(cg_element_list *list) {
  if (list->first > list->count / 4) {
    memmove(list->tensors, cg_element_at(list, 0), bytes_of(list, list->count));
    list->first = 0;
    return true;
  }
  int64_t capacity = list->capacity + list->capacity / 2 + 1;
  if (!cg_memory_claim(bytes_of(list, capacity - list->capacity))) return false;
  cg_tensor *grown = realloc(list->tensors, bytes_of(list, capacity));
  if (!grown) return false;
  list->tensors = grown;
  list->capacity = capacity;
  return true;
}

cg_tensor *cg_element_list_reserve(cg_element_list *list, cg_error *error) {
  if (list->first + list->count < list->capacity || make_room(list)) return cg_element_at(list, list->count);
  return (void)cg_fail_memory(error), NULL;
}

void cg_element_list_take(cg_element_list *list, int64_t position, cg_tensor *element) {
  memcpy(element, cg_element_at(list, position), bytes_of(list, 1));
  if (position > 0) memcpy(cg_element_at(list, position), cg_element_at(list, 0), bytes_of(list, 1));
  list->count--;
  list->first = list->count > 0 ? list->first + 1 : 0;
}

void cg_element_list_clear(cg_element_list *list) {
  for (int64_t k = 0; k < list->count; k++) cg_element_release(cg_element_at(list, k), list->width);
  list->count = list->first = 0;
}

void cg_element_list_free(cg_element_list *list) {
  cg_element_list_clear(list);
  free(list->tensors);
  *list = (cg_element_list){.width = list->width};
}
