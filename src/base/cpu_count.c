#include "base/cpu_count.h"

#include "base/cgroup.h"

#include <limits.h>
#include <sched.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

// Reads the first two numbers of a file. One that is absent, or the word "max", reads as 0.
static void read_numbers(const char *folder, const char *name, long numbers[2]) {
  char path[PATH_MAX + 32], line[64];
  numbers[0] = numbers[1] = 0;
  snprintf(path, sizeof path, "%s/%s", folder, name);
  FILE *file = fopen(path, "re");
  if (!file) return;
  if (fgets(line, sizeof line, file)) {
    char *rest;
    numbers[0] = strtol(line, &rest, 10);
    numbers[1] = strtol(rest, NULL, 10);
  }
  fclose(file);
}

static int64_t folder_cpu_limit(const char *folder, const void *context) {
  (void)context;
  long quota[2], period[2];
  read_numbers(folder, "cpu.max", quota);
  if (quota[0] > 0 && quota[1] > 0) return cg_ceil_div(quota[0], quota[1]);
  read_numbers(folder, "cpu.cfs_quota_us", quota);
  read_numbers(folder, "cpu.cfs_period_us", period);
  return quota[0] > 0 && period[0] > 0 ? cg_ceil_div(quota[0], period[0]) : INT_MAX;
}

int cg_cgroup_cpu_limit(const char *root) {
  return (int)cg_min(INT_MAX, cg_cgroup_least(root, "cpu", folder_cpu_limit, NULL));
}

int cg_cpu_count(void) {
  cpu_set_t set;
  long count = sched_getaffinity(0, sizeof set, &set) == 0 ? CPU_COUNT(&set) : sysconf(_SC_NPROCESSORS_ONLN);
  return (int)cg_max(1, cg_min(count, cg_cgroup_cpu_limit("")));
}
