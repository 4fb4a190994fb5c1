// A block of `b` is packed so that it stays in the first-level cache, while the rows of `a` pass by it ROWS
// at a time, with their sums in registers.
#include "kernels/tile_product.h"
#include "kernels/simd/vector.h"

enum {
  ROWS = CG_TILE_ROW_STEP,
  MOST_VECTORS = CG_VECTOR_REGISTERS / 8,
  PANEL_VECTORS = 20480 / CG_VECTOR_BYTES
};

// Columns [column, column + columns) of `b`, for `terms` of its rows. Their factors in row i of `a` lie at
// the `offsets` from rows[i], or if that is NULL from the row's start.
typedef struct {
  int64_t terms, column, columns;
  const int64_t *rows, *offsets;
  bool accumulate;
} block;

// Rows past the end repeat the last one, and are not stored.
CG_INLINE void multiply_rows(const cg_product *p, block part, const cg_floats *panel, int64_t row,
                             const int64_t vectors) {
  const float *a[ROWS];
  cg_floats sums[ROWS][MOST_VECTORS];
  CG_UNROLLED_FOR (int r = 0; r < ROWS; r++) {
    int64_t i = cg_min(row + r, p->m - 1);
    a[r] = (const float *)p->a + (part.rows ? part.rows[i] : p->transpose_a ? i : i * p->a_stride);
    CG_UNROLLED_FOR (int64_t v = 0; v < vectors; v++) sums[r][v] = (cg_floats){0};
  }
  for (const int64_t *at = part.offsets, *end = at + part.terms; at < end; at++, panel += vectors) {
    CG_UNROLLED_FOR (int r = 0; r < ROWS; r++) {
      cg_floats factor = cg_splat(a[r][*at]);
      CG_UNROLLED_FOR (int64_t v = 0; v < vectors; v++)
        sums[r][v] = cg_multiply_add(factor, panel[v], sums[r][v]);
    }
  }
  CG_UNROLLED_FOR (int r = 0; r < ROWS; r++) {
    if (row + r >= p->m) break;
    float *c = (float *)p->c + (row + r) * p->c_stride + part.column;
    CG_UNROLLED_FOR (int64_t v = 0; v < vectors; v++) {
      int64_t count = v < vectors - 1 ? CG_LANES : part.columns - v * CG_LANES;
      if (part.accumulate) sums[r][v] += cg_load_up_to(c + v * CG_LANES, count);
      cg_store_up_to(c + v * CG_LANES, sums[r][v], count);
    }
  }
}

// `vectors` is a constant in each copy, so that the sums are registers.
CG_INLINE void multiply_columns(const cg_product *p, block part, const int64_t *terms, cg_floats *panel,
                                int64_t *offsets, const int64_t vectors) {
  int64_t most_terms = cg_ceil_div(p->k, cg_ceil_div(p->k, PANEL_VECTORS / vectors));
  part.offsets = offsets;
  for (int64_t first = 0; first < p->k; first += most_terms) {
    part.terms = cg_min(most_terms, p->k - first);
    part.accumulate = p->accumulate || first > 0;
    for (int64_t k = 0, term = first; k < part.terms; k++, term++) {
      offsets[k] = terms ? terms[term] : p->transpose_a ? term * p->a_stride : term;
      const float *b = (const float *)p->b + term * p->b_stride + part.column;
      CG_UNROLLED_FOR (int64_t v = 0; v < vectors; v++)
        panel[k * vectors + v] = cg_load_up_to(b + v * CG_LANES, part.columns - v * CG_LANES);
    }
    for (int64_t row = 0; row < p->m; row += ROWS) multiply_rows(p, part, panel, row, vectors);
  }
}

// Without the tables, `a` is a matrix with strides.
static void multiply_indexed(const cg_product *product, const int64_t *rows, const int64_t *terms) {
  const cg_product p = *product; // a copy, which the stores to `c` cannot be thought to change
  cg_floats panel[PANEL_VECTORS];
  int64_t offsets[PANEL_VECTORS];
  for (int64_t column = 0; column < p.n; column += MOST_VECTORS * CG_LANES) {
    block part = {.column = column, .columns = cg_min(MOST_VECTORS * CG_LANES, p.n - column), .rows = rows};
    CG_UNROLLED_FOR (int64_t vectors = 1; vectors <= MOST_VECTORS; vectors++)
      if (vectors == cg_ceil_div(part.columns, CG_LANES))
        multiply_columns(&p, part, terms, panel, offsets, vectors);
  }
}

static void multiply_tile(const cg_product *product) { multiply_indexed(product, NULL, NULL); }

const cg_tile_product_table CG_SIMD_TABLE(cg_tile_product_kernels) = {multiply_tile, multiply_indexed};
