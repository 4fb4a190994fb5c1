// A hash table from addresses to numbers.
#pragma once

#include "base/common.h"

// A zeroed map is an empty one.
typedef struct {
  struct cg_pointer_entry *entries;
  size_t count, capacity;
} cg_pointer_map;

// The number for an address, which starts as 0, and stays in place until the next call. NULL when out of
// memory.
int64_t *cg_pointer_map_at(cg_pointer_map *map, const void *key);

// 0 for an address that it lacks.
int64_t cg_pointer_map_get(const cg_pointer_map *map, const void *key);

void cg_pointer_map_free(cg_pointer_map *map);
