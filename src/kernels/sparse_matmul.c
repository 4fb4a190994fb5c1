#include "kernels/sparse_matmul.h"

#include "base/parallel.h"
#include "tensor/buffer.h"

#include <stdatomic.h>

// Rows are listed a block at a time, and a batch of blocks is multiplied before the next is listed.
enum { BLOCK_ROWS = 32, BATCH_ELEMENTS = 1 << 20, GROUP_BLOCKS = 8 };
enum { FEWEST_ROWS = 16, FEWEST_COLUMNS = 48, FEWEST_TERMS = 32, MOST_TERMS = 1 << 14, SAMPLES = 1024 };
static const double most_density = 0.3;

typedef struct {
  int32_t starts[BLOCK_ROWS + 1];
  int32_t storage[]; // the terms, then the values
} block;

typedef struct {
  const cg_product *product;
  const cg_sparse_table *kernels;
  int64_t first_row, rows, groups;
  int64_t panel_columns, panel_floats, block_entries, block_bytes;
  char *blocks;
  float *panels;                        // one for each worker
  int64_t packed_panel[CG_MAX_THREADS]; // 1 + the panel that each worker holds
  atomic_bool met_non_finite;
} job;

bool cg_sparse_matmul_pays(const cg_product *p) {
  if (p->dtype != CG_FLOAT32 || p->accumulate || p->m < FEWEST_ROWS || p->n < FEWEST_COLUMNS ||
      p->k < FEWEST_TERMS || p->k > MOST_TERMS)
    return false;
  uint64_t rows = (uint64_t)(p->transpose_a ? p->k : p->m),
           columns = (uint64_t)(p->transpose_a ? p->m : p->k);
  int nonzeros = 0;
  for (uint32_t sample = 0; sample < SAMPLES; sample++) {
    // Rows in even steps, columns in steps of the golden ratio: no pattern of the data lines up with both.
    uint64_t row = sample * rows / SAMPLES, column = (sample * 0x9E3779B9U) * columns >> 32;
    nonzeros += ((const float *)p->a)[row * (uint64_t)p->a_stride + column] != 0;
  }
  return nonzeros <= most_density * SAMPLES;
}

static block *block_at(const job *j, int64_t index) { return (block *)(j->blocks + index * j->block_bytes); }

static cg_nonzeros list_of(const job *j, block *rows) {
  return (cg_nonzeros){rows->storage, (float *)(rows->storage + j->block_entries)};
}

static void list_block(void *context, int64_t index, int worker) {
  (void)worker;
  const job *j = context;
  const cg_product *p = j->product;
  block *to = block_at(j, index);
  to->starts[0] = 0;
  for (int64_t r = 0; r < cg_min(BLOCK_ROWS, j->rows - index * BLOCK_ROWS); r++) {
    int64_t row = j->first_row + index * BLOCK_ROWS + r;
    const float *a = (const float *)p->a + row * (p->transpose_a ? 1 : p->a_stride);
    int64_t stride = p->transpose_a ? p->a_stride : 1;
    to->starts[r + 1] = j->kernels->list_nonzeros(a, (int32_t)p->k, stride, list_of(j, to), to->starts[r]);
  }
}

// One panel of columns for one group of blocks. A worker's successive tasks mostly share their panel.
static void multiply_group(void *context, int64_t task, int worker) {
  job *j = context;
  const cg_product *p = j->product;
  int64_t panel_index = task / j->groups, first_block = task % j->groups * GROUP_BLOCKS;
  int64_t column = panel_index * j->panel_columns, columns = cg_min(j->panel_columns, p->n - column);
  float *panel = j->panels + worker * j->panel_floats;
  if (j->packed_panel[worker] != panel_index + 1) {
    if (!j->kernels->pack(p, column, columns, panel)) atomic_store(&j->met_non_finite, true);
    j->packed_panel[worker] = panel_index + 1;
  }
  if (atomic_load(&j->met_non_finite)) return;
  for (int64_t index = first_block; index < first_block + GROUP_BLOCKS && index * BLOCK_ROWS < j->rows;
       index++) {
    block *from = block_at(j, index);
    float *c = (float *)p->c + (j->first_row + index * BLOCK_ROWS) * p->c_stride + column;
    int64_t rows = cg_min(BLOCK_ROWS, j->rows - index * BLOCK_ROWS);
    j->kernels->multiply(list_of(j, from), from->starts, rows, panel, columns, c, p->c_stride);
  }
}

bool cg_sparse_matmul(const cg_product *p) {
  job j = {.product = p, .kernels = cg_sparse_kernels()};
  int64_t lanes = j.kernels->lanes, vectors = cg_ceil_div(p->n, lanes);
  j.panel_columns = cg_ceil_div(vectors, cg_ceil_div(vectors, j.kernels->most_vectors)) * lanes;
  j.panel_floats = cg_round_up(p->k * j.panel_columns, 16);
  j.block_entries = BLOCK_ROWS * p->k + lanes;
  j.block_bytes = cg_round_up((int64_t)(sizeof(block) + 2 * sizeof(float) * (size_t)j.block_entries), 64);
  int64_t batch_blocks = cg_ceil_div(cg_min(p->m, BATCH_ELEMENTS / p->k), BLOCK_ROWS);
  cg_buffer *blocks = cg_buffer_new((size_t)(batch_blocks * j.block_bytes));
  cg_buffer *panels = cg_buffer_new((size_t)(cg_thread_count() * j.panel_floats) * sizeof(float));
  bool done = blocks && panels;
  for (; done && j.first_row < p->m; j.first_row += j.rows) {
    j.blocks = blocks->data;
    j.panels = (float *)panels->data;
    j.rows = cg_min(batch_blocks * BLOCK_ROWS, p->m - j.first_row);
    int64_t block_count = cg_ceil_div(j.rows, BLOCK_ROWS);
    j.groups = cg_ceil_div(block_count, GROUP_BLOCKS);
    cg_parallel_tasks(block_count, list_block, &j);
    cg_parallel_tasks(cg_ceil_div(p->n, j.panel_columns) * j.groups, multiply_group, &j);
    done = !atomic_load(&j.met_non_finite);
  }
  cg_buffer_release(panels);
  cg_buffer_release(blocks);
  return done;
}
