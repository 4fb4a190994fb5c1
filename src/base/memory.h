// How much memory the process can still get. Linux grants more than it has, and kills a process that then
// writes to it, so code that allocates in proportion to its input asks here first.
#pragma once

#include "base/common.h"

// The bytes that the machine and the process's control groups have left, swap and reclaimable caches
// included; CG_ENDLESS_MEMORY or more if they do not say. `root` goes before /proc and /sys: "" but in tests.
#define CG_ENDLESS_MEMORY ((int64_t)1 << 60)
int64_t cg_memory_left(const char *root);

// Whether `bytes` more can be written to. Most calls only count: the system is asked after some megabytes.
bool cg_memory_claim(size_t bytes);

// Whether a claim has been refused since the last call. Objects that Lua has dropped may hold the memory.
bool cg_memory_take_refusal(void);

// An allocator with a cache, whose blocks may be written long after they were claimed.
typedef struct {
  size_t (*held_bytes)(void); // the system learns of these only as they are written
  void (*give_back)(void);    // frees what it can, before a claim is refused
} cg_memory_holder;

// For the claims of the calling thread.
void cg_memory_set_holder(const cg_memory_holder *holder);
