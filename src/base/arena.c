#include "base/arena.h"

#include "base/memory.h"

#include <stdlib.h>
#include <string.h>

struct cg_arena_block {
  struct cg_arena_block *next;
  max_align_t data[];
};

#ifdef __SANITIZE_ADDRESS__
enum { FIRST_BLOCK = 0, LARGEST_BLOCK = 0 }; // a block for each piece, so that overruns are seen
#else
enum { FIRST_BLOCK = 1 << 10, LARGEST_BLOCK = 1 << 16 };
#endif

void *cg_arena_alloc(cg_arena *arena, size_t count, size_t size) {
  size_t bytes;
  if (__builtin_mul_overflow(count, size, &bytes) || bytes > SIZE_MAX / 4) return NULL;
  bytes = (size_t)cg_round_up((int64_t)bytes, _Alignof(max_align_t));
  if (!arena->blocks || bytes > arena->capacity - arena->used) {
    int64_t usual = cg_min((int64_t)arena->capacity * 2 + FIRST_BLOCK, LARGEST_BLOCK);
    size_t capacity = (size_t)cg_max((int64_t)bytes, usual);
    struct cg_arena_block *block = cg_memory_claim(capacity) ? calloc(1, sizeof *block + capacity) : NULL;
    if (!block) return NULL;
    block->next = arena->blocks;
    *arena = (cg_arena){.blocks = block, .capacity = capacity};
  }
  void *piece = (char *)arena->blocks->data + arena->used;
  arena->used += bytes;
  return piece;
}

void *cg_arena_copy(cg_arena *arena, const void *data, size_t size) {
  void *copy = cg_arena_alloc(arena, size + 1, 1);
  if (copy && size > 0) memcpy(copy, data, size);
  return copy;
}

void cg_arena_free(cg_arena *arena) {
  while (arena->blocks) {
    struct cg_arena_block *next = arena->blocks->next;
    free(arena->blocks);
    arena->blocks = next;
  }
  *arena = (cg_arena){0};
}
