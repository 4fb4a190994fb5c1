// Values are made a group at a time: the 16 bytes that one block gives. The last group may be cut short.
#include "kernels/random.h"

#include "base/parallel.h"

#include <Random123/philox.h>
#include <math.h>
#include <string.h>

typedef union {
  uint32_t words[4];
  uint64_t pairs[2];
  float floats[4];
  double doubles[2];
} group;

typedef struct job {
  cg_stream stream;
  cg_tensor *out;
  group (*make)(const struct job *job, uint64_t index);
  uint64_t low, range;
} job;

void cg_philox_block(cg_stream stream, uint32_t words[4]) {
  philox4x32_ctr_t counter = {{(uint32_t)stream.block, (uint32_t)(stream.block >> 32), (uint32_t)stream.seed2,
                               (uint32_t)(stream.seed2 >> 32)}};
  philox4x32_key_t key = {{(uint32_t)stream.seed, (uint32_t)(stream.seed >> 32)}};
  memcpy(words, philox4x32(counter, key).v, 4 * sizeof(uint32_t));
}

static group block_at(const job *j, uint64_t index) {
  group block;
  cg_philox_block((cg_stream){j->stream.seed, j->stream.seed2, j->stream.block + index}, block.words);
  return block;
}

static float unit_float(uint32_t word) { return (float)(word & 0x7FFFFF) * 0x1p-23F; }
static double unit_double(const uint32_t *words) {
  return (double)((uint64_t)(words[0] & 0xFFFFF) << 32 | words[1]) * 0x1p-52;
}

static group uniform_group(const job *j, uint64_t index) {
  group block = block_at(j, index), values;
  if (j->out->dtype == CG_FLOAT64)
    return (group){.doubles = {unit_double(block.words), unit_double(block.words + 2)}};
  for (int k = 0; k < 4; k++) values.floats[k] = unit_float(block.words[k]);
  return values;
}

static group integer_group(const job *j, uint64_t index) {
  group values = block_at(j, index);
  if (j->out->dtype == CG_INT64)
    for (int k = 0; k < 2; k++) values.pairs[k] = j->low + values.pairs[k] % j->range;
  else
    for (int k = 0; k < 4; k++) values.words[k] = (uint32_t)(j->low + values.words[k] % j->range);
  return values;
}

// Box and Muller's transform, with the very roundings of TensorFlow's.
static group normal_group(const job *j, uint64_t index) {
  group block = block_at(j, index), values;
  if (j->out->dtype == CG_FLOAT64) {
    double radius = sqrt(-2 * log(fmax(unit_double(block.words), 1e-7)));
    double angle = 2 * M_PI * unit_double(block.words + 2);
    return (group){.doubles = {sin(angle) * radius, cos(angle) * radius}};
  }
  for (int k = 0; k < 4; k += 2) {
    float radius = sqrtf(-2 * logf(fmaxf(unit_float(block.words[k]), 1e-7F)));
    float angle = (float)(2 * M_PI * unit_float(block.words[k + 1]));
    values.floats[k] = sinf(angle) * radius;
    values.floats[k + 1] = cosf(angle) * radius;
  }
  return values;
}

// Each value has 64 blocks set aside for redrawing, so that groups do not depend on each other.
static group truncated_group(const job *j, uint64_t index) {
  bool wide = j->out->dtype == CG_FLOAT64;
  int size = wide ? 2 : 4, kept = 0;
  group values = {0};
  for (uint64_t block = index * 64 * (uint64_t)size; kept < size; block++) {
    group drawn = normal_group(j, block);
    for (int k = 0; k < size && kept < size; k++) {
      if (wide && fabs(drawn.doubles[k]) < 2) values.doubles[kept++] = drawn.doubles[k];
      if (!wide && fabsf(drawn.floats[k]) < 2) values.floats[kept++] = drawn.floats[k];
    }
  }
  return values;
}

static void fill_groups(void *context, int64_t begin, int64_t end) {
  const job *j = context;
  int64_t bytes = (int64_t)cg_tensor_bytes(j->out), size = sizeof(group);
  if (j->make == uniform_group && j->out->dtype == CG_FLOAT32) {
    int64_t whole = cg_min(end, bytes / size) - begin;
    cg_stream stream = {j->stream.seed, j->stream.seed2, j->stream.block + (uint64_t)begin};
    cg_philox_kernels()->generate(stream, whole, true, (uint32_t *)j->out->data + 4 * begin);
    begin += whole;
  }
  for (int64_t index = begin; index < end; index++) {
    group values = j->make(j, (uint64_t)index);
    memcpy((char *)j->out->data + index * size, &values, (size_t)cg_min(size, bytes - index * size));
  }
}

static void fill(job j, int64_t group_cost) {
  int64_t groups = cg_ceil_div((int64_t)cg_tensor_bytes(j.out), sizeof(group));
  cg_parallel_for(groups, cg_grain(group_cost), fill_groups, &j);
}

void cg_random_uniform(cg_stream stream, cg_tensor *out) { fill((job){stream, out, uniform_group, 0, 0}, 8); }
void cg_random_normal(cg_stream stream, cg_tensor *out) { fill((job){stream, out, normal_group, 0, 0}, 64); }

void cg_random_truncated_normal(cg_stream stream, cg_tensor *out) {
  fill((job){stream, out, truncated_group, 0, 0}, 64);
}

void cg_random_integers(cg_stream stream, int64_t low, int64_t high, cg_tensor *out) {
  fill((job){stream, out, integer_group, (uint64_t)low, (uint64_t)high - (uint64_t)low}, 32);
}
