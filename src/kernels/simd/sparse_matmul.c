// The inner loops of the product that skips zeros.
#include "kernels/sparse_matmul.h"
#include "kernels/simd/vector.h"

// It takes eight sums to hide the latency of the additions. Where a panel has only four vectors, two entries
// go at a time, each into sums of its own.
enum { MOST_VECTORS = CG_LANES == 16 ? 4 : 8, CHAINS = 8 / MOST_VECTORS, CACHE_LINE = 64 };

static inline int32_t list_nonzeros(const float *x, int32_t count, cg_nonzeros list, int32_t listed) {
  cg_ints terms;
  CG_UNROLLED_FOR (int lane = 0; lane < CG_LANES; lane++) terms[lane] = lane;
  for (int32_t at = 0; at < count; at += CG_LANES, terms += CG_LANES) {
    cg_ints bits = (cg_ints)cg_load_up_to(x + at, count - at);
    unsigned kept = cg_differing_lanes(bits & INT32_MAX, (cg_ints){0});
    cg_store_lanes(list.terms + listed, terms, kept);
    cg_store_lanes(list.values + listed, bits, kept);
    listed += __builtin_popcount(kept);
  }
  return listed;
}

// A zero fills each list up to a multiple of CHAINS.
static void list_rows(const cg_product *p, cg_row_lists lists) {
  enum { ROWS_AHEAD = 8 };
  const int64_t rows = p->m, terms = p->k, stride = p->a_stride;
  const float *x = p->a;
  int32_t listed = lists.starts[0] = 0;
  for (int64_t row = 0; row < rows; row++, x += stride) {
    for (int64_t at = 0; at < terms; at += CACHE_LINE / 4) __builtin_prefetch(x + ROWS_AHEAD * stride + at);
    listed = list_nonzeros(x, (int32_t)terms, lists.entries, listed);
    lists.entries.terms[listed] = 0;
    lists.entries.values[listed] = 0;
    lists.starts[row + 1] = listed += listed % CHAINS;
  }
}

// `vectors` is a constant in each copy, so that the sums are registers.
CG_INLINE void multiply_rows(const cg_product *p, cg_row_lists lists, const float *panel,
                             const cg_product *next, const int64_t vectors) {
  const int64_t rows = p->m, c_stride = p->c_stride, last = p->n - (vectors - 1) * CG_LANES;
  const bool accumulate = p->accumulate;
  const char *ahead = next ? next->b : NULL;
  int64_t runs_left = !next               ? 0
                      : next->transpose_b ? next->n
                                          : next->k,
          runs_a_row = cg_ceil_div(runs_left, rows);
  const int64_t run_bytes = !next ? 0 : 4 * (next->transpose_b ? next->k : next->n),
                run_step = next ? 4 * next->b_stride : 0;
  float *c = p->c;
  for (int64_t row = 0; row < rows; row++, c += c_stride) {
    for (int64_t run = 0; run < runs_a_row && runs_left > 0; run++, runs_left--, ahead += run_step)
      for (int64_t at = 0; at < run_bytes + CACHE_LINE - 4; at += CACHE_LINE)
        __builtin_prefetch(ahead + at, 0, 2);
    int64_t entry = lists.starts[row], end = lists.starts[row + 1];
    if (entry == end && accumulate) continue;
    cg_floats sums[CHAINS][MOST_VECTORS];
    CG_UNROLLED_FOR (int64_t v = 0; v < vectors; v++) {
      CG_UNROLLED_FOR (int chain = 0; chain < CHAINS; chain++) sums[chain][v] = (cg_floats){0};
    }
    for (; entry < end; entry += CHAINS) {
      CG_UNROLLED_FOR (int chain = 0; chain < CHAINS; chain++) {
        const float *b = panel + (int64_t)lists.entries.terms[entry + chain] * vectors * CG_LANES;
        cg_floats a = cg_splat(lists.entries.values[entry + chain]);
        CG_UNROLLED_FOR (int64_t v = 0; v < vectors; v++)
          sums[chain][v] = cg_multiply_add(a, cg_load(b + v * CG_LANES), sums[chain][v]);
      }
    }
    CG_UNROLLED_FOR (int64_t v = 0; v < vectors; v++) {
      int64_t count = v < vectors - 1 ? CG_LANES : last;
      cg_floats sum = CHAINS > 1 ? sums[0][v] + sums[CHAINS - 1][v] : sums[0][v];
      cg_store_up_to(c + v * CG_LANES, accumulate ? sum + cg_load_up_to(c + v * CG_LANES, count) : sum,
                     count);
    }
  }
}

static void multiply_lists(const cg_product *p, cg_row_lists lists, const float *panel,
                           const cg_product *next) {
  CG_UNROLLED_FOR (int64_t vectors = 1; vectors <= MOST_VECTORS; vectors++)
    if (vectors == cg_ceil_div(p->n, CG_LANES)) multiply_rows(p, lists, panel, next, vectors);
}

const cg_sparse_table CG_SIMD_TABLE(cg_sparse_kernels) = {MOST_VECTORS * CG_LANES, list_nonzeros, list_rows,
                                                          multiply_lists};
