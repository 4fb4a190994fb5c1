#include "kernels/sparse_matmul.h"

#include "base/parallel.h"
#include "kernels/dense_matmul.h"
#include "tensor/buffer.h"

#include <stdatomic.h>

// A task's part of `c` is met again for each block of terms, so it must fit the second-level cache.
enum { BLOCK_TERMS = 112, WIDEST_PANEL = 64, TASK_ROWS = 192, TASK_COLUMNS = 512, SPARE_ENTRIES = 16 };
enum { FEWEST_ROWS = 16, FEWEST_COLUMNS = 48, FEWEST_TERMS = 32, FEWEST_WORK = 1 << 19, SAMPLES = 256 };
static const double most_density = 0.5;

typedef struct {
  _Alignas(64) float panel[BLOCK_TERMS * WIDEST_PANEL];
  float turned[TASK_ROWS * BLOCK_TERMS]; // a block of a transposed `a`
  float values[TASK_ROWS * (BLOCK_TERMS + 1) + SPARE_ENTRIES];
  int32_t terms[TASK_ROWS * (BLOCK_TERMS + 1) + SPARE_ENTRIES], starts[TASK_ROWS + 1];
} workspace;

typedef struct {
  const cg_product *product;
  int64_t rows, columns, terms, column_tasks;
  workspace *spaces; // one for each worker
  atomic_bool met_non_finite;
} job;

bool cg_sparse_matmul_pays(const cg_product *p) {
  if (p->dtype != CG_FLOAT32 || p->accumulate || p->m < FEWEST_ROWS || p->n < FEWEST_COLUMNS ||
      p->k < FEWEST_TERMS || (double)p->m * (double)p->n * (double)p->k < FEWEST_WORK)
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

static void list_block(cg_product block, workspace *space, cg_row_lists lists) {
  if (block.transpose_a) {
    cg_product as_b = {
        .n = block.k, .k = block.m, .b = block.a, .b_stride = block.a_stride, .transpose_b = true};
    block.a_stride = cg_round_up(block.k, cg_dense_kernels()->lanes);
    block.a = space->turned;
    cg_dense_kernels()->pack(&as_b, block.a_stride, space->turned);
  }
  cg_sparse_kernels()->list_rows(&block, lists);
}

static void multiply_task(void *context, int64_t task, int worker) {
  job *j = context;
  workspace *space = &j->spaces[worker];
  cg_row_lists lists = {{space->terms, space->values}, space->starts};
  cg_product p = cg_product_part(j->product, task / j->column_tasks * j->rows, j->rows,
                                 task % j->column_tasks * j->columns, j->columns, 0, j->product->k);
  int64_t width = cg_sparse_kernels()->panel_columns;
  for (int64_t term = 0; term < p.k && !atomic_load(&j->met_non_finite); term += j->terms) {
    list_block(cg_product_part(&p, 0, p.m, 0, p.n, term, j->terms), space, lists);
    for (int64_t column = 0; column < p.n; column += width) {
      cg_product block = cg_product_part(&p, 0, p.m, column, width, term, j->terms);
      bool wraps = column + width >= p.n, is_last = wraps && term + j->terms >= p.k;
      cg_product next = is_last ? block
                                : cg_product_part(&p, 0, p.m, wraps ? 0 : column + width, width,
                                                  wraps ? term + j->terms : term, j->terms);
      if (!cg_dense_kernels()->pack(&block, width, space->panel)) atomic_store(&j->met_non_finite, true);
      cg_sparse_kernels()->multiply(&block, lists, space->panel, is_last ? NULL : &next);
    }
  }
}

// Listing costs a task less than packing, so the threads share the columns unless there are rows enough.
static void cut_into_tasks(job *j) {
  const cg_product *p = j->product;
  int64_t threads = cg_thread_count(), row_tasks = cg_ceil_div(p->m, TASK_ROWS),
          panels = cg_ceil_div(p->n, WIDEST_PANEL);
  int64_t column_tasks = cg_ceil_div(p->n, TASK_COLUMNS);
  if (row_tasks >= threads || panels < threads)
    row_tasks = cg_round_up(row_tasks, threads);
  else
    column_tasks = cg_round_up(column_tasks, threads);
  j->rows = cg_ceil_div(p->m, row_tasks);
  j->columns = cg_ceil_div(panels, column_tasks) * WIDEST_PANEL;
  j->column_tasks = cg_ceil_div(p->n, j->columns);
}

bool cg_sparse_matmul(const cg_product *p) {
  job j = {p, .terms = cg_round_up(cg_ceil_div(p->k, cg_ceil_div(p->k, BLOCK_TERMS)), 16)};
  cut_into_tasks(&j);
  cg_buffer *spaces = cg_buffer_new((size_t)cg_thread_count() * sizeof(workspace));
  if (!spaces) return false;
  j.spaces = (workspace *)spaces->data;
  cg_parallel_tasks(cg_ceil_div(p->m, j.rows) * j.column_tasks, multiply_task, &j);
  cg_buffer_release(spaces);
  return !atomic_load(&j.met_non_finite);
}
