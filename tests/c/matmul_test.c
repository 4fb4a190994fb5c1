// The fast matrix products against the plain loop.
#include "support.h"

#include "kernels/dense_matmul.h"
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

static void check_result(problem *p) {
  for (int64_t at = 0; at < cg_tensor_count(&p->c); at++) {
    double got = cg_tensor_get_double(&p->c, at), want = cg_tensor_get_double(&p->expected, at);
    assert_true(got == want || (isnan(got) && isnan(want)) || fabs(got - want) < 1e-3);
    cg_tensor_set_double(&p->c, at, 1e9);
  }
}

// Both kernels of ours take any shape, whether or not they would be chosen for it.
static void check_against_plain_loop(problem *p) {
  cg_product plain = p->product;
  plain.c = p->expected.data;
  cg_matmul_plain(&plain);
  FOR_EACH_ISA {
    assert_true(cg_matmul(&p->product, &error));
    check_result(p);
    if (plain.dtype != CG_FLOAT32 || plain.m * plain.n * plain.k == 0) continue;
    assert_true(cg_dense_matmul(&p->product, NULL, &error));
    check_result(p);
    if (cg_sparse_matmul(&p->product)) check_result(p);
  }
}

TEST(dense_and_sparse_products_match_the_plain_loop) {
  const int64_t sizes[][3] = {{0, 5, 5},      {5, 5, 0},      {1, 1, 999},   {33, 49, 37},  {100, 131, 259},
                              {290, 257, 33}, {801, 64, 40},  {4, 8, 2},     {3, 333, 700}, {1, 70, 333},
                              {150, 1, 77},   {7, 1100, 330}, {500, 10, 650}};
  for (int k = 0; k < CG_COUNT(sizes); k++) {
    for (int variant = 0; variant < 12; variant++) {
      problem p =
          new_problem(variant < 8 ? CG_FLOAT32 : CG_FLOAT64, sizes[k], variant % 4, variant < 4 ? 0.15 : 1);
      assert_int_equal(cg_sparse_matmul_pays(&p.product), variant < 4 && k >= 4 && k <= 6);
      check_against_plain_loop(&p);
      free_problem(&p);
    }
  }
}

TEST(many_blocks_of_rows_and_terms) {
  problem p = new_problem(CG_FLOAT32, (int64_t[]){1100, 50, 1000}, 0, 0.05);
  check_against_plain_loop(&p);
  free_problem(&p);
}

TEST(zeros_are_not_skipped_beside_nan_or_infinity) {
  for (int variant = 0; variant < 4; variant++) {
    problem p = new_problem(CG_FLOAT32, (int64_t[]){40, 70, 50}, 0, 0.1);
    cg_tensor_set_double(variant < 2 ? &p.b : &p.a, 69, variant % 2 ? NAN : INFINITY);
    check_against_plain_loop(&p);
    assert_int_equal(cg_sparse_matmul(&p.product), variant >= 2);
    assert_false(isfinite(cg_tensor_get_double(&p.expected, 70 + 69)));
    free_problem(&p);
  }
}

TEST(products_have_the_same_bits_at_any_thread_count) {
  const int64_t sizes[][3] = {{200, 300, 700}, {5, 900, 400}, {1000, 70, 130}, {40, 1200, 90}};
  for (int variant = 0; variant < 8 * CG_COUNT(sizes); variant++) {
    problem p = new_problem(CG_FLOAT32, sizes[variant / 8], variant % 4, variant % 8 < 4 ? 0.2 : 1);
    for (int threads = 1; threads <= 7; threads += threads < 3 ? 1 : 4) {
      cg_set_thread_count(threads);
      assert_true(cg_matmul(&p.product, &error));
      if (threads == 1) cg_tensor_overwrite(&p.expected, 0, &p.c);
      assert_true(cg_tensor_equal(&p.c, &p.expected));
    }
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
      cmocka_unit_test(many_blocks_of_rows_and_terms),
      cmocka_unit_test(zeros_are_not_skipped_beside_nan_or_infinity),
      cmocka_unit_test(products_have_the_same_bits_at_any_thread_count),
      cmocka_unit_test(concurrent_products_match_serial_ones_bit_for_bit),
  };
  return cmocka_run_group_tests(tests, NULL, NULL);
}
