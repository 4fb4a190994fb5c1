#include "tensor/buffer.h"

#include "base/memory.h"
#include "tensor/string.h"

#include <sanitizer/asan_interface.h>
#include <stdlib.h>
#include <sys/mman.h>

// Classes are a quarter of a power of two apart. Large buffers are mapped directly, so that the unused end
// of one costs nothing and freeing one really returns it.
enum { CLASSES_PER_DOUBLING = 4, CLASS_COUNT = 64 * CLASSES_PER_DOUBLING, SMALLEST_BYTES = 64 };
enum {
  MAPPED_BYTES = 1 << 18,
  HUGE_PAGE_BYTES = 1 << 21,
  LARGEST_CACHED_BYTES = 1 << 30,
  SLACK_BYTES = 1 << 24
};

static struct {
  cg_buffer *first;
  uint64_t last_use;
} classes[CLASS_COUNT];
static cg_buffer_stats stats;
static size_t peak_live_bytes;
static uint64_t uses;
static bool caching = true;
static bool is_short_of_memory; // until a claim succeeds: a failed run must not leave a full cache

static int classify(size_t bytes, size_t *capacity) {
  size_t below = (bytes < SMALLEST_BYTES ? SMALLEST_BYTES : bytes) - 1;
  int shift = 61 - __builtin_clzll(below); // keeps the three leading bits
  *capacity = ((below >> shift) + 1) << shift;
  return shift * CLASSES_PER_DOUBLING + (int)((below >> shift) & 3);
}

static cg_buffer *system_allocate(size_t capacity) {
  size_t bytes = sizeof(cg_buffer) + capacity;
  if (capacity < MAPPED_BYTES) return aligned_alloc(64, (size_t)cg_round_up((int64_t)bytes, 64));
  void *memory = mmap(NULL, bytes, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  if (memory == MAP_FAILED) return NULL;
  if (capacity >= 2 * (size_t)HUGE_PAGE_BYTES) madvise(memory, bytes, MADV_HUGEPAGE);
  return memory;
}

static void system_free(cg_buffer *buffer) {
  stats.claimed_bytes -= buffer->claimed;
  ASAN_UNPOISON_MEMORY_REGION(buffer->data, buffer->capacity);
  if (buffer->capacity < MAPPED_BYTES)
    free(buffer);
  else
    munmap(buffer, sizeof *buffer + buffer->capacity);
}

static cg_buffer *take_cached(int size_class) {
  cg_buffer *buffer = classes[size_class].first;
  classes[size_class].first = buffer->next_cached;
  stats.cached_bytes -= buffer->capacity;
  return buffer;
}

// Frees from the classes that have gone unused the longest.
static void shrink_cache(size_t allowed_bytes) {
  while (stats.cached_bytes > allowed_bytes) {
    int oldest = -1;
    for (int k = 0; k < CLASS_COUNT; k++)
      if (classes[k].first && (oldest < 0 || classes[k].last_use < classes[oldest].last_use)) oldest = k;
    if (oldest < 0) return;
    while (classes[oldest].first && stats.cached_bytes > allowed_bytes) system_free(take_cached(oldest));
  }
}

static size_t held_bytes(void) { return stats.claimed_bytes + cg_string_live_bytes(); }

static void give_back(void) {
  shrink_cache(0);
  is_short_of_memory = true;
}

// Live and cached memory together stay within half as much again as was ever live at once.
static cg_buffer *allocate_fresh(size_t capacity) {
  static const cg_memory_holder holder = {held_bytes, give_back};
  cg_memory_set_holder(&holder);
  size_t live = stats.live_bytes + capacity;
  size_t peak = live > peak_live_bytes ? live : peak_live_bytes;
  shrink_cache(peak + peak / 2 + SLACK_BYTES - live);
  stats.system_allocations++;
  cg_buffer *buffer = system_allocate(capacity);
  if (!buffer) {
    give_back();
    buffer = system_allocate(capacity);
  }
  if (buffer) *buffer = (cg_buffer){.capacity = capacity};
  return buffer;
}

// Only what is asked for is claimed, since the rest of the capacity is never written.
static bool claim(cg_buffer *buffer, size_t bytes) {
  if (bytes <= buffer->claimed) return true;
  if (!cg_memory_claim(bytes - buffer->claimed)) return false;
  stats.claimed_bytes += bytes - buffer->claimed;
  buffer->claimed = bytes;
  is_short_of_memory = false;
  return true;
}

cg_buffer *cg_buffer_new(size_t bytes) {
  if (bytes > SIZE_MAX / 4) return NULL;
  size_t capacity;
  int size_class = classify(bytes, &capacity);
  cg_buffer *buffer = classes[size_class].first ? take_cached(size_class) : allocate_fresh(capacity);
  if (!buffer) return NULL;
  if (!claim(buffer, sizeof *buffer + bytes)) {
    system_free(buffer);
    return NULL;
  }
  classes[size_class].last_use = ++uses;
  *buffer = (cg_buffer){
      .capacity = capacity, .claimed = buffer->claimed, .references = 1, .size_class = size_class};
  stats.live_bytes += capacity;
  if (stats.live_bytes > peak_live_bytes) peak_live_bytes = stats.live_bytes;
  ASAN_POISON_MEMORY_REGION(buffer->data, capacity);
  ASAN_UNPOISON_MEMORY_REGION(buffer->data, bytes);
  return buffer;
}

static void recycle(cg_buffer *buffer) {
  cg_string **strings = (cg_string **)buffer->data;
  for (int64_t k = 0; k < buffer->string_count; k++) cg_string_release(strings[k]);
  stats.live_bytes -= buffer->capacity;
  if (!caching || is_short_of_memory || buffer->capacity > LARGEST_CACHED_BYTES) {
    system_free(buffer);
    return;
  }
  ASAN_POISON_MEMORY_REGION(buffer->data, buffer->capacity);
  buffer->next_cached = classes[buffer->size_class].first;
  classes[buffer->size_class].first = buffer;
  stats.cached_bytes += buffer->capacity;
}

// Objects hold each other, and a loop can make a chain of any length. Those that lie too deep for the C stack
// wait until the outermost is destroyed.
static void destroy_object(cg_buffer *buffer) {
  enum { DEEPEST = 256 };
  static cg_buffer *waiting;
  static int depth;
  if (depth == DEEPEST) {
    buffer->next_cached = waiting;
    waiting = buffer;
    return;
  }
  depth++;
  while (buffer) {
    buffer->object_class->destroy(buffer->data);
    recycle(buffer);
    buffer = depth == 1 ? waiting : NULL;
    if (buffer) waiting = buffer->next_cached;
  }
  depth--;
}

void cg_buffer_release(cg_buffer *buffer) {
  if (!buffer || --buffer->references > 0) return;
  if (buffer->object_class)
    destroy_object(buffer);
  else
    recycle(buffer);
}

cg_buffer_stats cg_buffer_statistics(void) { return stats; }

void cg_buffer_trim(void) {
  shrink_cache(0);
  peak_live_bytes = stats.live_bytes;
}

void cg_buffer_set_caching(bool enabled) {
  caching = enabled;
  if (!enabled) cg_buffer_trim();
}
