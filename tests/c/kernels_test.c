// The vector kernels for histograms, random numbers and reductions, against their definitions.
#include "support.h"

#include "kernels/histogram.h"
#include "kernels/random.h"
#include "kernels/reduce.h"

#include <math.h>
#include <string.h>

static void check_histogram(const cg_tensor *x) {
  static int64_t expected[CG_BUCKETS];
  static cg_histogram histogram;
  memset(expected, 0, sizeof expected);
  double min = INFINITY, sum = 0, magnitude = 0;
  for (int64_t at = 0; at < cg_tensor_count(x); at++) {
    double value = cg_tensor_get_double(x, at);
    int bucket = cg_histogram_bucket(value);
    assert_true(cg_histogram_limits()[bucket - 1] <= value && value < cg_histogram_limits()[bucket]);
    expected[bucket]++;
    min = fmin(min, value);
    sum += value;
    magnitude += fabs(value);
  }
  FOR_EACH_ISA {
    assert_true(cg_histogram_of(x, &histogram, &error));
    assert_memory_equal(histogram.buckets, expected, sizeof expected);
    assert_true(histogram.moments.min == min && fabs(histogram.moments.sum - sum) <= 1e-12 * magnitude);
  }
}

// The approximate logarithm is nearest to being wrong just outside the margin in which values are searched.
TEST(histograms_are_exact_around_every_limit) {
  enum { REACH = 700 };
  cg_tensor x = new_tensor(CG_FLOAT32, cg_vector_shape(2 * REACH));
  for (int limit = 1; limit < CG_BUCKETS - 1; limit++) {
    float value = (float)cg_histogram_limits()[limit];
    for (int k = 0; k < REACH; k++) value = nextafterf(value, -INFINITY);
    for (int k = 0; k < 2 * REACH; k++) ((float *)x.data)[k] = value = nextafterf(value, INFINITY);
    check_histogram(&x);
  }
  cg_tensor_release(&x);
}

TEST(histograms_cover_every_magnitude_and_tail) {
  for (int64_t count = 1; count < 100000; count = count * 3 + 1) {
    cg_tensor x = random_tensor(CG_FLOAT32, cg_vector_shape(count), 0.8, (uint32_t)count);
    for (int64_t at = 0; at < count; at++) ((float *)x.data)[at] *= exp2f((float)(at % 250 - 125));
    check_histogram(&x);
    cg_tensor_release(&x);
  }
}

TEST(philox_gives_the_known_words_and_its_vector_form_agrees) {
  uint32_t words[4], many[4 * 70];
  cg_philox_block((cg_stream){1, 2, 0}, words);
  assert_memory_equal(words, ((uint32_t[]){0xe73404cf, 0x8cedc5d3, 0x3f071736, 0x0a0afddd}), sizeof words);
  cg_stream stream = {0x123456789abcdef0U, 0xfedcba9876543210U,
                      0xfffffff0U}; // the counter carries on the way
  FOR_EACH_ISA {
    cg_philox_kernels()->generate(stream, 70, false, many);
    for (uint64_t block = 0; block < 70; block++) {
      cg_philox_block((cg_stream){stream.seed, stream.seed2, stream.block + block}, words);
      assert_memory_equal(many + 4 * block, words, sizeof words);
    }
  }
}

static void check_sum(const cg_tensor *x, unsigned axes) {
  cg_shape shape = x->shape;
  for (int axis = 0; axis < shape.rank; axis++) shape.dims[axis] = axes >> axis & 1 ? 1 : shape.dims[axis];
  cg_tensor expected = random_tensor(CG_FLOAT64, shape, 0, 0), first = new_tensor(x->dtype, shape),
            sum = new_tensor(x->dtype, shape);
  for (int64_t at = 0; at < cg_tensor_count(x); at++) {
    int64_t rest = at, target = 0, stride = 1;
    for (int axis = shape.rank - 1; axis >= 0; rest /= x->shape.dims[axis], stride *= shape.dims[axis--])
      target += rest % x->shape.dims[axis] % shape.dims[axis] * stride;
    ((double *)expected.data)[target] += cg_tensor_get_double(x, at);
  }
  FOR_EACH_ISA {
    cg_set_thread_count(1 + (int)isa * 2);
    assert_true(cg_reduce(CG_REDUCE_Sum, x, axes, isa == CG_ISA_GENERIC ? &first : &sum, &error));
    assert_true(isa == CG_ISA_GENERIC || cg_tensor_equal(&first, &sum));
  }
  for (int64_t at = 0; at < cg_tensor_count(&first); at++)
    assert_true(fabs(cg_tensor_get_double(&first, at) - cg_tensor_get_double(&expected, at)) < 1e-3);
  cg_tensor_release(&expected);
  cg_tensor_release(&first);
  cg_tensor_release(&sum);
}

TEST(sums_over_any_axes_have_the_same_bits_everywhere) {
  const cg_shape shapes[] = {
      {0}, {1, {70001}}, {2, {600, 67}}, {3, {3, 5, 2051}}, {4, {2, 300, 1, 3}}, {3, {2, 0, 3}}};
  for (int k = 0; k < CG_COUNT(shapes); k++) {
    cg_tensor x = random_tensor(CG_FLOAT32, shapes[k], 1, 3);
    for (unsigned axes = 0; axes < 1U << shapes[k].rank; axes++) check_sum(&x, axes);
    cg_tensor_release(&x);
  }
}

int main(void) {
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(histograms_are_exact_around_every_limit),
      cmocka_unit_test(histograms_cover_every_magnitude_and_tail),
      cmocka_unit_test(philox_gives_the_known_words_and_its_vector_form_agrees),
      cmocka_unit_test(sums_over_any_axes_have_the_same_bits_everywhere),
  };
  return cmocka_run_group_tests(tests, NULL, NULL);
}
