// Memory that is taken piece by piece and given back all at once.
#pragma once

#include "base/common.h"

// A zeroed cg_arena is an empty one.
typedef struct {
  struct cg_arena_block *blocks;
  size_t used, capacity; // of the newest block
} cg_arena;

// Zeroed memory for `count` items, aligned for any of them; NULL only when out of memory.
void *cg_arena_alloc(cg_arena *arena, size_t count, size_t size);
#define CG_NEW(arena, type, count) ((type *)cg_arena_alloc(arena, (size_t)(count), sizeof(type)))

// A copy of `size` bytes, followed by a zero byte.
void *cg_arena_copy(cg_arena *arena, const void *data, size_t size);

void cg_arena_free(cg_arena *arena);
