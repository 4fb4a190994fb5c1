#include "input/pointer_map.h"

#include <stdlib.h>

typedef struct cg_pointer_entry {
  const void *key; // NULL for a free entry
  int64_t value;
} entry;

// The capacity is a power of two, and at least half of it is free.
static entry *find(const cg_pointer_map *map, const void *key) {
  size_t at = (size_t)((uintptr_t)key * 0x9E3779B97F4A7C15U >> 32), mask = map->capacity - 1;
  while (map->entries[at & mask].key && map->entries[at & mask].key != key) at++;
  return &map->entries[at & mask];
}

static bool grow(cg_pointer_map *map) {
  size_t capacity = map->capacity ? 2 * map->capacity : 32;
  cg_pointer_map grown = {calloc(capacity, sizeof(entry)), map->count, capacity};
  if (!grown.entries) return false;
  for (size_t k = 0; k < map->capacity; k++)
    if (map->entries[k].key) *find(&grown, map->entries[k].key) = map->entries[k];
  free(map->entries);
  *map = grown;
  return true;
}

int64_t *cg_pointer_map_at(cg_pointer_map *map, const void *key) {
  if (2 * map->count >= map->capacity && !grow(map)) return NULL;
  entry *found = find(map, key);
  map->count += !found->key;
  found->key = key;
  return &found->value;
}

int64_t cg_pointer_map_get(const cg_pointer_map *map, const void *key) {
  return map->capacity ? find(map, key)->value : 0;
}

void cg_pointer_map_free(cg_pointer_map *map) {
  free(map->entries);
  *map = (cg_pointer_map){0};
}
