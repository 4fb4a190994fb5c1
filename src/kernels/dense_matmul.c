#include "kernels/dense_matmul.h"

#include "base/parallel.h"
#include "tensor/buffer.h"

enum {
  BLOCK_FLOATS = 80 << 10, // of packed panels
  STACK_FLOATS = 1 << 10,
  TASK_WORK = 1 << 17, // multiplications that pay for waking a thread
  MOST_TASK_ROWS = 480,
  FEW_ROWS = CG_PRODUCT_ROWS, // these use each element of `b` too seldom to pay for packing it
  TERMS_IN_PLACE = 16,
};

typedef struct {
  const cg_product *p;
  const cg_dense_table *kernels;
  int64_t rows, columns, terms; // of a task, and of one of its blocks
  int64_t column_tasks;
  const float *packed; // all of `b`, or NULL
  float *blocks;       // one for each worker
} job;

// Whole vectors, for packing a transposed `b`.
static int64_t block_terms(int64_t k) {
  return k <= CG_MOST_BLOCK_TERMS ? k : cg_round_up(cg_ceil_div(k, cg_ceil_div(k, CG_MOST_BLOCK_TERMS)), 16);
}

int64_t cg_dense_packed_floats(int64_t k, int64_t n) { return k * cg_round_up(n, cg_dense_kernels()->lanes); }

// A packed `b` has the panels of one block of terms after those of another.
static int64_t packed_offset(const cg_product *whole, const cg_product *block, int64_t term, int64_t column) {
  return cg_dense_packed_floats(term, whole->n) + column * block->k;
}

static void pack_task(void *context, int64_t task, int worker) {
  (void)worker;
  const job *j = context;
  int64_t term = task / j->column_tasks * j->terms, column = task % j->column_tasks * j->columns;
  cg_product block = cg_product_part(j->p, 0, 0, column, j->columns, term, j->terms);
  j->kernels->pack(&block, j->kernels->panel_columns, j->blocks + packed_offset(j->p, &block, term, column));
}

void cg_dense_pack(const cg_product *product, float *packed) {
  enum { TASK_COLUMNS = 256 };
  cg_product p = *product;
  p.a = p.c = packed; // to have something to point to
  p.a_stride = 0;
  job j = {&p,
           cg_dense_kernels(),
           0,
           TASK_COLUMNS,
           block_terms(p.k),
           cg_ceil_div(p.n, TASK_COLUMNS),
           .blocks = packed};
  cg_parallel_tasks(cg_ceil_div(p.k, j.terms) * j.column_tasks, pack_task, &j);
}

static void multiply_in_place(const job *j, cg_product *p) {
  int64_t whole = p->n - p->n % j->kernels->lanes;
  for (int64_t term = 0; term < p->k && whole > 0; term += TERMS_IN_PLACE) {
    cg_product block = cg_product_part(p, 0, p->m, 0, whole, term, TERMS_IN_PLACE);
    j->kernels->multiply(&block, NULL);
  }
  *p = cg_product_part(p, 0, p->m, whole, p->n, 0, p->k);
}

static void multiply_task(void *context, int64_t task, int worker) {
  const job *j = context;
  float *panels = j->blocks + worker * (int64_t)BLOCK_FLOATS;
  int64_t first_column = task % j->column_tasks * j->columns;
  cg_product p =
      cg_product_part(j->p, task / j->column_tasks * j->rows, j->rows, first_column, j->columns, 0, j->p->k);
  if (j->p->m <= FEW_ROWS && !p.transpose_b) multiply_in_place(j, &p);
  int64_t panel = j->kernels->panel_columns, most_panels = BLOCK_FLOATS / j->terms / panel;
  int64_t all_panels = cg_ceil_div(p.n, panel);
  for (int64_t column = 0, columns; column < p.n; column += columns) {
    columns = cg_ceil_div(all_panels, cg_ceil_div(all_panels, most_panels)) * panel;
    for (int64_t term = 0; term < p.k; term += j->terms) {
      cg_product block = cg_product_part(&p, 0, p.m, column, columns, term, j->terms);
      if (!j->packed) j->kernels->pack(&block, panel, panels);
      j->kernels->multiply(
          &block, j->packed ? j->packed + packed_offset(j->p, &block, term, first_column + column) : panels);
    }
  }
}

// Each task packs its own columns of `b`. Tasks that share rows save that work; tasks that share columns
// leave their results in the caches where the next op's tasks, which also go by rows, want them.
static void cut_into_tasks(job *j) {
  const cg_product *p = j->p;
  int64_t panel = j->kernels->panel_columns, panels = cg_ceil_div(p->n, panel);
  double work = (double)p->m * (double)cg_round_up(p->n, j->kernels->lanes) * (double)p->k;
  int64_t threads = work < 2.0 * TASK_WORK ? 1
                    : work < 1e12          ? cg_min(cg_thread_count(), (int64_t)(work / TASK_WORK))
                                           : cg_thread_count();
  bool is_small = p->k * p->n <= 2 * (int64_t)BLOCK_FLOATS && !p->transpose_a;
  bool by_rows = panels < 2 * threads || p->m >= threads * (is_small ? (j->packed ? 12 : 48) : 192);
  bool cuts_finely = j->packed && is_small && by_rows && threads > 1; // so that a slow thread can be helped
  int64_t row_tasks = cg_ceil_div(p->m, cuts_finely ? 16 : MOST_TASK_ROWS);
  if (by_rows && p->m > FEW_ROWS) row_tasks = cg_round_up(row_tasks, threads);
  j->rows = cg_ceil_div(p->m, row_tasks);
  if (row_tasks > threads && !cuts_finely) j->rows = cg_round_up(j->rows, CG_PRODUCT_ROWS);
  int64_t column_tasks = row_tasks % threads == 0 ? 1 : cg_min(threads, panels);
  j->columns = cg_round_up(cg_ceil_div(p->n, column_tasks), j->packed ? panel : j->kernels->lanes);
  j->column_tasks = cg_ceil_div(p->n, j->columns);
}

static void multiply_vector_range(void *context, int64_t begin, int64_t end) {
  const cg_product *p = context;
  cg_product part = cg_product_part(p, begin, end - begin, 0, 1, 0, p->k);
  cg_dense_kernels()->multiply_vector(&part);
}

// For a product with one row or one column, whose result is contiguous.
static cg_product transposed(const cg_product *p) {
  return (cg_product){p->dtype,
                      p->n,
                      p->m,
                      p->k,
                      p->b,
                      p->a,
                      p->c,
                      p->b_stride,
                      p->a_stride,
                      p->m,
                      !p->transpose_b,
                      !p->transpose_a,
                      p->accumulate};
}

bool cg_dense_matmul(const cg_product *p, const float *packed, cg_error *error) {
  const cg_dense_table *kernels = cg_dense_kernels();
  if (p->n <= kernels->lanes && p->k * kernels->lanes <= STACK_FLOATS && p->m * p->k <= TASK_WORK / 16) {
    _Alignas(64) float panel[STACK_FLOATS];
    kernels->pack(p, kernels->panel_columns, panel);
    kernels->multiply(p, panel);
    return true;
  }
  cg_product turned;
  if ((p->n == 1 && p->transpose_a && p->c_stride == 1) || (p->m == 1 && p->transpose_b)) {
    turned = transposed(p);
    p = &turned;
  }
  if (p->n == 1 && !p->transpose_a && (p->transpose_b || p->b_stride == 1)) {
    cg_parallel_for(p->m, cg_grain(p->k / 2), multiply_vector_range, (void *)p);
    return true;
  }
  job j = {p, kernels, .terms = block_terms(p->k), .packed = packed};
  cut_into_tasks(&j);
  cg_buffer *blocks = cg_buffer_new((size_t)cg_thread_count() * BLOCK_FLOATS * sizeof(float));
  if (!blocks) return cg_fail_memory(error);
  j.blocks = (float *)blocks->data;
  cg_parallel_tasks(cg_ceil_div(p->m, j.rows) * j.column_tasks, multiply_task, &j);
  cg_buffer_release(blocks);
  return true;
}
