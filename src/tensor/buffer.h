// Reference-counted, 64-byte-aligned memory for tensors and kernels' scratch space.
//
// A released buffer goes to a cache, by size class, and the next request of that class gets the one released
// last. So a repeated step asks the system for nothing, and mostly writes to memory that is still in the
// CPU's caches. Only the thread that runs Lua may allocate, retain or release.
#pragma once

#include "base/common.h"

// A kind of object that a buffer may hold in place of elements; see handle.h.
typedef struct {
  const char *name;              // for messages, such as "a queue"
  void (*destroy)(void *object); // releases what it owns
} cg_object_class;

typedef struct cg_buffer {
  struct cg_buffer *next_cached;
  size_t capacity;
  size_t claimed; // the most of it that was ever asked for, with this header; see base/memory.h
  int64_t references;
  int64_t string_count;                // how many cg_string pointers at the start of `data` the buffer owns
  const cg_object_class *object_class; // NULL for elements
  int size_class;
  _Alignas(64) char data[];
} cg_buffer;

// Uninitialized memory with one reference, or NULL when there is none to be had.
cg_buffer *cg_buffer_new(size_t bytes);

static inline cg_buffer *cg_buffer_retain(cg_buffer *buffer) {
  if (buffer) buffer->references++;
  return buffer;
}
void cg_buffer_release(cg_buffer *buffer); // accepts NULL

typedef struct {
  size_t live_bytes, cached_bytes;
  size_t claimed_bytes;        // of both kinds, without the capacity that was never asked for
  uint64_t system_allocations; // requests that the cache could not serve
} cg_buffer_stats;
cg_buffer_stats cg_buffer_statistics(void);

// Gives the cached buffers back to the system.
void cg_buffer_trim(void);

void cg_buffer_set_caching(bool enabled);
