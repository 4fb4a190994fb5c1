// The fast matrix products against the plain loop.
#include "support.h"

#include "kernels/matmul.h"
#include "kernels/sparse_matmul.h"

#include <math.h>

typedef struct {
  cg_tensor a, b, c, expected;
  cg_product product;
} problem;

static problem new_problem(cg_dtype dtype, const int64_t sizes[3], int transposes, double density) {
  int64_t m = sizes[0], n = sizes[1], k = sizes[2];
  problem p = {random_tensor(dtype, cg_matrix_shape(m, k), density, 1),
               random_tensor(dtype, cg_matrix_shape(k, n), 1, 2), new_tensor(dtype, cg_matrix_shape(m, n)),
               new_tensor(dtype, cg_matrix_shape(m, n))};
  bool transpose_a = transposes & 1, transpose_b = transposes & 2;
  p.product = (cg_product){dtype,
                           m,
                           n,
                           k,
                           p.a.data,
                           p.b.data,
                           p.c.data,
                           transpose_a ? m : k,
                           transpose_b ? k : n,
                           n,
                           transpose_a,
                           transpose_b};
  return p;
}

static void free_problem(problem *p) {
  cg_tensor *all[] = {&p->a, &p->b, &p->c, &p->expected};
  for (int k = 0; k < CG_COUNT(all); k++) cg_tensor_release(all[k]);
}

static void check_against_plain_loop(problem *p) {
  cg_product plain = p->product;
  plain.c = p->expected.data;
  cg_matmul_plain(&plain);
  FOR_EACH_ISA {
    assert_true(cg_matmul(&p->product, &error));
    for (int64_t at = 0; at < cg_tensor_count(&p->c); at++) {
      double got = cg_tensor_get_double(&p->c, at), want = cg_tensor_get_double(&p->expected, at);
      assert_true(got == want || (isnan(got) && isnan(want)) || fabs(got - want) < 1e-3);
    }
  }
}

TEST(dense_and_sparse_products_match_the_plain_loop) {
  const int64_t sizes[][3] = {{0, 5, 5},       {5, 5, 0},      {1, 1, 999},  {33, 49, 37},
                              {100, 131, 259}, {290, 257, 33}, {801, 64, 40}};
  for (int k = 0; k < CG_COUNT(sizes); k++) {
    for (int variant = 0; variant < 12; variant++) {
      problem p =
          new_problem(variant < 8 ? CG_FLOAT32 : CG_FLOAT64, sizes[k], variant % 4, variant < 4 ? 0.15 : 1);
      assert_int_equal(cg_sparse_matmul_pays(&p.product), variant < 4 && k >= 3);
      check_against_plain_loop(&p);
      free_problem(&p);
    }
  }
}

TEST(more_rows_than_one_batch_of_lists_holds) {
  problem p = new_problem(CG_FLOAT32, (int64_t[]){1100, 50, 1000}, 0, 0.05);
  check_against_plain_loop(&p);
  free_problem(&p);
}

TEST(zeros_are_not_skipped_beside_nan_or_infinity) {
  for (int variant = 0; variant < 4; variant++) {
    problem p = new_problem(CG_FLOAT32, (int64_t[]){40, 70, 50}, 0, 0.1);
    cg_tensor_set_double(variant < 2 ? &p.b : &p.a, 69, variant % 2 ? NAN : INFINITY);
    check_against_plain_loop(&p);
    assert_false(isfinite(cg_tensor_get_double(&p.c, 70 + 69)));
    free_problem(&p);
  }
}

static void multiply_one(void *problems, int64_t task, int worker) {
  (void)worker;
  cg_blas_multiply(&((problem *)problems)[task].product);
}

TEST(concurrent_products_match_serial_ones_bit_for_bit) {
  enum { PROBLEMS = 16 };
  problem problems[PROBLEMS];
  assert_true(cg_blas_load(&error));
  for (int k = 0; k < PROBLEMS; k++) {
    problems[k] = new_problem(CG_FLOAT32, (int64_t[]){90 + k, 128, 200}, k % 4, 1);
    cg_blas_multiply(&problems[k].product);
    cg_tensor_overwrite(&problems[k].expected, 0, &problems[k].c);
  }
  cg_set_thread_count(8);
  for (int round = 0; round < 100; round++) {
    cg_parallel_tasks(PROBLEMS, multiply_one, problems);
    for (int k = 0; k < PROBLEMS; k++) assert_true(cg_tensor_equal(&problems[k].c, &problems[k].expected));
  }
  for (int k = 0; k < PROBLEMS; k++) free_problem(&problems[k]);
}

int main(void) {
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(dense_and_sparse_products_match_the_plain_loop),
      cmocka_unit_test(more_rows_than_one_batch_of_lists_holds),
      cmocka_unit_test(zeros_are_not_skipped_beside_nan_or_infinity),
      cmocka_unit_test(concurrent_products_match_serial_ones_bit_for_bit),
  };
  return cmocka_run_group_tests(tests, NULL, NULL);
}
