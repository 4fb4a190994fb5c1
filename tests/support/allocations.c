// Preloaded into cglua, this makes an allocation fail. A script steers it by FFI; it must have one thread.
#include <dlfcn.h>
#include <errno.h>
#include <malloc.h>
#include <stdbool.h>
#include <stdlib.h>
#include <sys/mman.h>

#define REAL(name) ((__typeof__(&name))dlsym(RTLD_NEXT, #name))

// Makes `real` the function that this one stands in for.
#define FIND_REAL(name)          \
  static __typeof__(&name) real; \
  if (!real) real = REAL(name)

// The allocation that takes it to 0 fails, and so do tries at the same size right after.
int allocation_countdown;
int allocation_lasts; // all later ones fail too
int allocation_has_failed;

static bool fails(size_t size) {
  static size_t refused_size;
  bool is_due = allocation_countdown > 0 && --allocation_countdown == 0;
  bool is_refused = is_due || (allocation_has_failed && (allocation_lasts || size == refused_size));
  allocation_has_failed |= is_due;
  refused_size = is_refused ? size : 0;
  if (is_refused) errno = ENOMEM;
  return is_refused;
}

void *malloc(size_t size) {
  FIND_REAL(malloc);
  return fails(size) ? NULL : real(size);
}

void *calloc(size_t count, size_t size) {
  FIND_REAL(calloc);
  return fails(count * size) ? NULL : real(count, size);
}

void *realloc(void *memory, size_t size) {
  FIND_REAL(realloc);
  return size > malloc_usable_size(memory) && fails(size) ? NULL : real(memory, size);
}

void *aligned_alloc(size_t alignment, size_t size) {
  FIND_REAL(aligned_alloc);
  return fails(size) ? NULL : real(alignment, size);
}

void *mmap(void *address, size_t size, int protection, int flags, int descriptor, off_t offset) {
  FIND_REAL(mmap);
  return fails(size) ? MAP_FAILED : real(address, size, protection, flags, descriptor, offset);
}
