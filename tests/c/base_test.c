// The thread pool and UTF-8.
#include "support.h"

#include "base/utf8.h"

#include <stdatomic.h>
#include <string.h>

typedef struct {
  atomic_int runs[200], busy[8], mistakes;
} tally;

static void count_nested(void *context, int64_t task, int worker) {
  (void)task;
  *(int *)context += worker + 1;
}

static void count_run(void *context, int64_t task, int worker) {
  tally *t = context;
  int nested = 0;
  if (worker >= cg_thread_count() || atomic_fetch_add(&t->busy[worker], 1) != 0) t->mistakes++;
  cg_parallel_tasks(3, count_nested, &nested);
  if (nested != 3 * (worker + 1)) t->mistakes++;
  t->runs[task]++;
  t->busy[worker]--;
}

TEST(each_task_runs_once_on_a_worker_of_its_own) {
  for (int round = 0; round < 5000; round++) {
    tally t = {0};
    int count = round * 7 % CG_COUNT(t.runs);
    cg_set_thread_count(1 + round % CG_COUNT(t.busy));
    cg_parallel_tasks(count, count_run, &t);
    assert_int_equal(t.mistakes, 0);
    for (int task = 0; task < CG_COUNT(t.runs); task++) assert_int_equal(t.runs[task], task < count);
  }
}

TEST(only_well_formed_utf8_passes) {
  const char *good[] = {"", "loss", "\xC3\xA9", "\xE6\x8D\x9F", "\xF0\x9F\x99\x82"};
  const char *bad[] = {"\x80", "\xC3", "\xC0\x80", "\xE0\x80\x80", "\xED\xA0\x80", "\xF4\x90\x80\x80",
                       "\xFF", "\xC3 "};
  for (int k = 0; k < CG_COUNT(good); k++) assert_true(cg_is_utf8(good[k], strlen(good[k])));
  for (int k = 0; k < CG_COUNT(bad); k++) assert_false(cg_is_utf8(bad[k], strlen(bad[k])));
  assert_false(cg_is_utf8("a\0b", 3));
}

int main(void) {
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(each_task_runs_once_on_a_worker_of_its_own),
      cmocka_unit_test(only_well_formed_utf8_passes),
  };
  return cmocka_run_group_tests(tests, NULL, NULL);
}
