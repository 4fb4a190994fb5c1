// A list of items of one size, which grows at its end.
#pragma once

#include "base/memory.h"

#include <stdlib.h>
#include <string.h>

// A zeroed list is an empty one. Free `items`.
typedef struct {
  void *items;
  size_t count, capacity;
} cg_growing;

// Appends copies of `count` items. False when out of memory.
static inline bool cg_growing_add(cg_growing *list, const void *items, size_t count, size_t size) {
  if (count == 0) return true;
  if (!list->items || list->count + count > list->capacity) {
    size_t capacity = list->count + list->count / 2 + count + 8;
    if (!cg_memory_claim((capacity - list->capacity) * size)) return false;
    void *grown = realloc(list->items, capacity * size);
    if (!grown) return false;
    list->items = grown;
    list->capacity = capacity;
  }
  memcpy((char *)list->items + list->count * size, items, count * size);
  list->count += count;
  return true;
}

#define CG_APPEND(list, type, ...) cg_growing_add(list, (type[]){__VA_ARGS__}, 1, sizeof(type))
