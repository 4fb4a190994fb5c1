// What the machine and the cgroups allow, and the limits that no script can afford to reach.
#include "support.h"

#include "base/cpu_count.h"
#include "base/growing.h"
#include "base/memory.h"
#include "graph/graph.h"

#include <ftw.h>
#include <limits.h>
#include <string.h>
#include <sys/stat.h>
#include <sys/sysinfo.h>
#include <unistd.h>

enum { KB = 1024 };
static char root[32];

static int make_root(void **state __attribute__((unused))) {
  snprintf(root, sizeof root, "/tmp/cglua-memory-XXXXXX");
  return mkdtemp(root) ? chdir(root) : -1;
}

static int remove_entry(const char *path, const struct stat *status, int kind, struct FTW *place) {
  (void)status, (void)kind, (void)place;
  return remove(path);
}

static int remove_root(void **state __attribute__((unused))) {
  return nftw(root, remove_entry, 8, FTW_DEPTH | FTW_PHYS);
}

// Makes the file's folders too.
static void put(const char *path, const char *text) {
  char folder[128];
  for (const char *slash = path; (slash = strchr(slash + 1, '/'));) {
    snprintf(folder, sizeof folder, "%.*s", (int)(slash - path), path);
    mkdir(folder, 0700);
  }
  FILE *file = fopen(path, "w");
  assert_true(file && fputs(text, file) >= 0 && fclose(file) == 0);
}

TEST(a_machine_has_its_available_memory_its_swap_and_the_cache_of_zfs) {
  assert_true(cg_memory_left(root) >= CG_ENDLESS_MEMORY);
  put("proc/meminfo", "MemTotal:  9000 kB\nMemFree:  10 kB\nMemAvailable:  5000 kB\nSwapFree:  200 kB\n");
  assert_int_equal(cg_memory_left(root), 5200 * KB);
  put("proc/spl/kstat/zfs/arcstats", "name  type data\nc_min  4  300\ndata_size  4  7\nsize  4  1000\n");
  assert_int_equal(cg_memory_left(root), 5200 * KB + 700);
}

TEST(the_tightest_group_of_version_2_counts_without_its_cache) {
  put("proc/meminfo", "MemAvailable:  5000 kB\nSwapFree:  0 kB\n");
  put("proc/self/cgroup", "0::/job/step\n");
  put("sys/fs/cgroup/job/step/memory.max", "max\n");
  assert_int_equal(cg_memory_left(root), 5000 * KB);
  put("sys/fs/cgroup/job/memory.max", "100000\n");
  put("sys/fs/cgroup/job/memory.stat", "anon_thp 9\nanon 20000\nfile 70000\nshmem 5600\n");
  assert_int_equal(cg_memory_left(root), 100000 - 25600 - 100); // the last is for page tables
  put("proc/meminfo", "MemAvailable:  5000 kB\nSwapFree:  10 kB\n");
  assert_int_equal(cg_memory_left(root), 74300 + 10 * KB);
  put("sys/fs/cgroup/job/memory.swap.max", "500\n");
  put("sys/fs/cgroup/job/memory.swap.current", "200\n");
  assert_int_equal(cg_memory_left(root), 74300 + 300);
}

TEST(a_container_of_version_1_finds_its_group_at_the_top) {
  put("proc/meminfo", "MemAvailable:  5000 kB\nSwapFree:  1000 kB\n");
  put("proc/self/cgroup", "5:cpu,cpuacct:/other\n4:blkio,memory:/docker/abc\n0::/\n");
  put("sys/fs/cgroup/memory/other/memory.limit_in_bytes", "1\n");
  put("sys/fs/cgroup/memory/memory.limit_in_bytes", "9223372036854771712\n");
  assert_int_equal(cg_memory_left(root), 6000 * KB);
  put("sys/fs/cgroup/memory/memory.limit_in_bytes", "100000\n");
  put("sys/fs/cgroup/memory/memory.memsw.limit_in_bytes", "101000\n");
  put("sys/fs/cgroup/memory/memory.stat", "rss 1\ntotal_cache 70000\ntotal_rss 25600\ntotal_swap 400\n");
  assert_int_equal(cg_memory_left(root), 74300 + 600);
}

TEST(the_tightest_cgroup_quota_counts) {
  put("proc/self/cgroup", "3:cpuset:/other\n2:cpu,cpuacct:/a/b\n0::/a/b\n");
  put("sys/fs/cgroup/a/b/cpu.max", "max 100000\n");
  assert_int_equal(cg_cgroup_cpu_limit(root), INT_MAX);
  put("sys/fs/cgroup/a/cpu.max", "250000 100000\n");
  assert_int_equal(cg_cgroup_cpu_limit(root), 3);
  put("sys/fs/cgroup/cpu/cpu.cfs_quota_us", "50000\n");
  put("sys/fs/cgroup/cpu/cpu.cfs_period_us", "100000\n");
  assert_int_equal(cg_cgroup_cpu_limit(root), 1);
}

// Linux grants each of these, and none is written to.
TEST(buffers_and_lists_end_before_the_memory_of_this_machine) {
  enum { PARTS = 8 };
  struct sysinfo machine;
  assert_int_equal(sysinfo(&machine), 0);
  size_t part = (machine.totalram + machine.totalswap) / PARTS * machine.mem_unit;
  cg_buffer *buffers[PARTS + 1];
  for (int k = 0; k <= PARTS; k++) buffers[k] = cg_buffer_new(part);
  assert_null(buffers[PARTS]);
  assert_false(buffers[0] && cg_growing_add(&(cg_growing){0}, buffers[0]->data, part, 1));
  for (int k = 0; k <= PARTS; k++) cg_buffer_release(buffers[k]);
  assert_int_equal(cg_buffer_statistics().cached_bytes, 0);
  cg_tensor small = new_tensor(CG_UINT8, cg_vector_shape(20 << 20));
  cg_tensor_release(&small);
  assert_true(cg_buffer_statistics().cached_bytes > 0);
}

TEST(a_full_graph_takes_no_more_nodes) {
  cg_graph full = {.node_count = 1 << 26, .capacity = 1 << 26};
  assert_null(cg_graph_add(&full, &(cg_node){.name = "one_more"}, &error));
  assert_int_equal(error.code, CG_RESOURCE_EXHAUSTED);
  assert_string_equal(error.message, "a graph holds at most 67108864 nodes");
}

#define WITH_ROOT(test) cmocka_unit_test_setup_teardown(test, make_root, remove_root)

int main(void) {
  const struct CMUnitTest tests[] = {
      WITH_ROOT(a_machine_has_its_available_memory_its_swap_and_the_cache_of_zfs),
      WITH_ROOT(the_tightest_group_of_version_2_counts_without_its_cache),
      WITH_ROOT(a_container_of_version_1_finds_its_group_at_the_top),
      WITH_ROOT(the_tightest_cgroup_quota_counts),
      cmocka_unit_test(buffers_and_lists_end_before_the_memory_of_this_machine),
      cmocka_unit_test(a_full_graph_takes_no_more_nodes),
  };
  return cmocka_run_group_tests(tests, NULL, NULL);
}
