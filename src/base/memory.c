#include "base/memory.h"

#include "base/cgroup.h"

#include <limits.h>
#include <malloc.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum {
  KILOBYTE = 1024,
  RESERVE_BYTES = 16 << 20, // for the program's code, and for reporting a refusal
  FIRST_CREDIT_BYTES = 8 << 20,
  LEAST_CREDIT_BYTES = 1 << 20,
  MOST_CREDIT_BYTES = 64 << 20,
  CREDIT_SHARE = 8 // Lua's heap may grow several times as fast as what is claimed
};

// The last number on the first line of a file that starts with `key`, or else `absent`.
static int64_t figure(const char *folder, const char *name, const char *key, int64_t absent) {
  char path[PATH_MAX + 32], line[256];
  snprintf(path, sizeof path, "%s/%s", folder, name);
  FILE *file = fopen(path, "re");
  if (!file) return absent;
  bool found = false;
  while (!found && fgets(line, sizeof line, file)) found = strncmp(line, key, strlen(key)) == 0;
  fclose(file);
  if (!found) return absent;
  int64_t value = absent;
  for (char *next = line + strlen(key), *end;; next = end) {
    int64_t number = strtoll(next, &end, 10);
    if (end == next) return value;
    value = cg_min(number, CG_ENDLESS_MEMORY);
  }
}

static int64_t with_page_tables(int64_t bytes) { return bytes + bytes / 256; }

// A group's usage counts the files that it has read, which would give way. So only the rest is subtracted.
static int64_t left_in_group(const char *folder, const void *free_swap) {
  int64_t limit = figure(folder, "memory.max", "", CG_ENDLESS_MEMORY), used, swap;
  if (limit < CG_ENDLESS_MEMORY) {
    used = figure(folder, "memory.stat", "anon ", 0) + figure(folder, "memory.stat", "shmem ", 0);
    swap = cg_max(0, figure(folder, "memory.swap.max", "", CG_ENDLESS_MEMORY) -
                         figure(folder, "memory.swap.current", "", 0));
  } else {
    limit = figure(folder, "memory.limit_in_bytes", "", CG_ENDLESS_MEMORY);
    if (limit == CG_ENDLESS_MEMORY) return limit;
    used = figure(folder, "memory.stat", "total_rss ", 0) + figure(folder, "memory.stat", "total_shmem ", 0);
    swap = figure(folder, "memory.memsw.limit_in_bytes", "", CG_ENDLESS_MEMORY) - limit -
           figure(folder, "memory.stat", "total_swap ", 0);
  }
  return limit - with_page_tables(used) + cg_min(swap, *(const int64_t *)free_swap);
}

// ZFS shrinks its cache on demand, but Linux does not count that as available.
static int64_t spare_in_zfs(const char *root) {
  const char *name = "proc/spl/kstat/zfs/arcstats";
  return cg_max(0, figure(root, name, "size ", 0) - figure(root, name, "c_min ", 0));
}

int64_t cg_memory_left(const char *root) {
  int64_t available = figure(root, "proc/meminfo", "MemAvailable:", CG_ENDLESS_MEMORY / KILOBYTE) * KILOBYTE;
  int64_t free_swap = figure(root, "proc/meminfo", "SwapFree:", 0) * KILOBYTE;
  return cg_min(available + spare_in_zfs(root) + free_swap,
                cg_cgroup_least(root, "memory", left_in_group, &free_swap));
}

static _Thread_local const cg_memory_holder *own_holder;

void cg_memory_set_holder(const cg_memory_holder *holder) { own_holder = holder; }

// At least this much of what is held is unwritten, since the whole process has written no more.
static int64_t unwritten(void) {
  if (!own_holder) return 0;
  int64_t written = figure("/proc/self", "status", "RssAnon:", CG_ENDLESS_MEMORY / KILOBYTE) +
                    figure("/proc/self", "status", "VmSwap:", 0);
  return cg_max(0, (int64_t)own_holder->held_bytes() - written * KILOBYTE);
}

static int64_t left_after(size_t bytes) {
  const char *checks = getenv("CGLUA_CHECK_MEMORY");
  if (checks && strcmp(checks, "0") == 0) return CG_ENDLESS_MEMORY;
  return cg_memory_left("") - with_page_tables((int64_t)bytes + unwritten()) - RESERVE_BYTES;
}

static _Thread_local bool has_refused;

bool cg_memory_take_refusal(void) {
  bool had_refused = has_refused;
  has_refused = false;
  return had_refused;
}

bool cg_memory_claim(size_t bytes) {
  static _Thread_local size_t credit = FIRST_CREDIT_BYTES; // what may be claimed without asking
  if (bytes <= credit) {
    credit -= bytes;
    return true;
  }
  if (bytes >= CG_ENDLESS_MEMORY) return false;
  int64_t left = left_after(bytes);
  if (left < 0) {
    if (own_holder) own_holder->give_back();
    malloc_trim(0); // freed blocks count as used until then
    left = left_after(bytes);
  }
  has_refused |= left < 0;
  if (left < 0) return false;
  credit = (size_t)cg_min(LEAST_CREDIT_BYTES + left / CREDIT_SHARE, MOST_CREDIT_BYTES);
  return true;
}
