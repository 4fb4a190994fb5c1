// The inner loops of the float32 product.
#include "kernels/dense_matmul.h"
#include "kernels/simd/vector.h"

enum { ROWS = CG_PRODUCT_ROWS, MOST_VECTORS = CG_VECTOR_REGISTERS / 8, PANEL = MOST_VECTORS * CG_LANES };

static cg_floats pack_rows(const cg_product *p, int64_t width, float *panels) {
  enum { ROWS_AHEAD = 6 };
  const int64_t n = p->n, k = p->k, stride = p->b_stride, whole = n - n % CG_LANES,
                padded = cg_round_up(n, CG_LANES);
  cg_ints non_finite = {0};
  const float *from = p->b;
  for (int64_t term = 0; term < k; term++, from += stride) {
    for (int64_t first = 0; first < n; first += width) {
      int64_t end = cg_min(first + width, padded), column = first;
      float *to = panels + first * k + term * (end - first) - first;
      for (; column < cg_min(end, whole); column += CG_LANES) {
        cg_floats v = cg_load(from + column);
        __builtin_prefetch(from + column + ROWS_AHEAD * stride);
        cg_store(to + column, v);
        non_finite |= (cg_ints)(v * 0.0F);
      }
      if (column == end) continue;
      cg_floats v = cg_load_first(from + column, n - column);
      cg_store(to + column, v);
      non_finite |= (cg_ints)(v * 0.0F);
    }
  }
  return (cg_floats)non_finite;
}

static cg_floats pack_columns(const cg_product *p, int64_t width, float *panels) {
  const int64_t n = p->n, k = p->k, stride = p->b_stride, padded = cg_round_up(n, CG_LANES);
  cg_ints non_finite = {0};
  for (int64_t column = 0; column < n; column += CG_LANES) {
    int64_t first = column - column % width, own_width = cg_min(width, padded - first);
    for (int64_t term = 0; term < k; term += CG_LANES) {
      const float *from = (const float *)p->b + column * stride + term;
      cg_floats square[CG_LANES];
      if (column + CG_LANES <= n && term + CG_LANES <= k) {
        CG_UNROLLED_FOR (int64_t r = 0; r < CG_LANES; r++) {
          square[r] = cg_load(from + r * stride);
          __builtin_prefetch(from + (r + CG_LANES) * stride, 0, 2);
        }
      } else {
        CG_UNROLLED_FOR (int64_t r = 0; r < CG_LANES; r++)
          square[r] = column + r < n ? cg_load_up_to(from + r * stride, k - term) : (cg_floats){0};
      }
      cg_transpose_square(square);
      float *to = panels + first * k + term * own_width + column - first;
      CG_UNROLLED_FOR (int64_t r = 0; r < CG_LANES; r++) {
        if (term + r < k) cg_store(to + r * own_width, square[r]);
        non_finite |= (cg_ints)(square[r] * 0.0F);
      }
    }
  }
  return (cg_floats)non_finite;
}

// Zero times a finite number has no bit set but the sign.
static bool pack(const cg_product *p, int64_t width, float *panels) {
  cg_ints non_finite =
      (cg_ints)(p->transpose_b ? pack_columns(p, width, panels) : pack_rows(p, width, panels));
  return cg_differing_lanes(non_finite & INT32_MAX, (cg_ints){0}) == 0;
}

// Element [r, t] of the tile's part of `a` is at a[r * row_step + t * term_step].
typedef struct {
  const float *a, *b;
  float *c;
  int64_t row_step, term_step, b_step, c_stride, terms, columns;
  bool accumulate;
} tile;

// `rows` and `vectors` are constants in each copy, so that the sums are registers.
CG_INLINE void multiply_tile(const tile *t, const int64_t rows, const int64_t vectors) {
  const float *a[ROWS], *b = t->b;
  const int64_t term_step = t->term_step, b_step = t->b_step, c_stride = t->c_stride;
  cg_floats sums[ROWS][MOST_VECTORS];
  CG_UNROLLED_FOR (int64_t r = 0; r < rows; r++) {
    a[r] = t->a + r * t->row_step;
    CG_UNROLLED_FOR (int64_t v = 0; v < vectors; v++) {
      sums[r][v] = (cg_floats){0};
      if (v * CG_VECTOR_BYTES % 64 == 0) __builtin_prefetch(t->c + r * c_stride + v * CG_LANES, 1);
    }
  }
  _Pragma("GCC unroll 2") for (int64_t at = 0, end = t->terms * term_step; at != end;
                               at += term_step, b += b_step) {
    cg_floats row[MOST_VECTORS];
    CG_UNROLLED_FOR (int64_t v = 0; v < vectors; v++) row[v] = cg_load(b + v * CG_LANES);
    CG_UNROLLED_FOR (int64_t r = 0; r < rows; r++) {
      cg_floats factor = cg_splat(a[r][at]);
      CG_UNROLLED_FOR (int64_t v = 0; v < vectors; v++)
        sums[r][v] = cg_multiply_add(factor, row[v], sums[r][v]);
    }
  }
  const int64_t last = t->columns - (vectors - 1) * CG_LANES;
  const bool accumulate = t->accumulate;
  float *c = t->c;
  CG_UNROLLED_FOR (int64_t r = 0; r < rows; r++, c += c_stride) {
    CG_UNROLLED_FOR (int64_t v = 0; v < vectors; v++) {
      int64_t count = v < vectors - 1 ? CG_LANES : last;
      if (accumulate) sums[r][v] += cg_load_up_to(c + v * CG_LANES, count);
      cg_store_up_to(c + v * CG_LANES, sums[r][v], count);
    }
  }
}

#define TILE(rows, vectors)                                            \
  static void tile_##rows##_##vectors(const tile *t) {                 \
    multiply_tile(t, rows, (vectors) <= MOST_VECTORS ? (vectors) : 0); \
  }
#define TILE_NAME(rows, vectors) tile_##rows##_##vectors,
#define EACH_WIDTH(X, rows) X(rows, 1) X(rows, 2) X(rows, 3) X(rows, 4)
#define EACH_TILE(X) \
  EACH_WIDTH(X, 1) EACH_WIDTH(X, 2) EACH_WIDTH(X, 3) EACH_WIDTH(X, 4) EACH_WIDTH(X, 5) EACH_WIDTH(X, 6)
EACH_TILE(TILE)
static void (*const tiles[ROWS * 4])(const tile *) = {EACH_TILE(TILE_NAME)};

// The rows of a transposed `a` are gathered first: a large stride would crowd them into a few cache sets.
static void multiply(const cg_product *p, const float *panels) {
  enum { GATHERED_STEP = 8 };
  float gathered[CG_MOST_BLOCK_TERMS * GATHERED_STEP];
  bool gathers = p->transpose_a && p->n > PANEL;
  tile t = {.row_step = p->transpose_a ? 1 : p->a_stride,
            .term_step = gathers          ? GATHERED_STEP
                         : p->transpose_a ? p->a_stride
                                          : 1,
            .c_stride = p->c_stride,
            .terms = p->k,
            .accumulate = p->accumulate};
  for (int64_t row = 0, rows; row < p->m; row += rows) {
    int64_t left = p->m - row;
    rows = left <= ROWS ? left : left < ROWS + 4 ? (left + 1) / 2 : ROWS; // a last tile of one or two is slow
    t.a = (const float *)p->a + row * t.row_step;
    for (int64_t term = 0; gathers && term < p->k; term++) {
      const float *from = t.a + term * p->a_stride;
      if (left >= GATHERED_STEP)
        memcpy(gathered + term * GATHERED_STEP, from, GATHERED_STEP * sizeof(float));
      else
        for (int64_t r = 0; r < rows; r++) gathered[term * GATHERED_STEP + r] = from[r];
    }
    if (gathers) t.a = gathered;
    for (int64_t column = 0; column < p->n; column += PANEL) {
      t.columns = cg_min(PANEL, p->n - column);
      int64_t vectors = (t.columns + CG_LANES - 1) / CG_LANES;
      t.b = panels ? panels + column * p->k : (const float *)p->b + column;
      t.b_step = panels ? vectors * CG_LANES : p->b_stride;
      t.c = (float *)p->c + row * p->c_stride + column;
      tiles[(rows - 1) * 4 + vectors - 1](&t);
    }
  }
}

static void multiply_vector(const cg_product *p) {
  enum { CHAINS = 4 };
  const float *b = p->b;
  for (int64_t row = 0; row < p->m; row++) {
    const float *a = (const float *)p->a + row * p->a_stride;
    cg_floats sums[CHAINS] = {{0}};
    int64_t at = 0;
    for (; at + CHAINS * CG_LANES <= p->k; at += CHAINS * CG_LANES)
      CG_UNROLLED_FOR (int64_t v = 0; v < CHAINS; v++)
        sums[v] = cg_multiply_add(cg_load(a + at + v * CG_LANES), cg_load(b + at + v * CG_LANES), sums[v]);
    for (; at < p->k; at += CG_LANES)
      sums[0] = cg_multiply_add(cg_load_up_to(a + at, p->k - at), cg_load_up_to(b + at, p->k - at), sums[0]);
    cg_floats all = (sums[0] + sums[1]) + (sums[2] + sums[3]);
    float *c = (float *)p->c + row * p->c_stride;
    *c = (p->accumulate ? *c : 0) + cg_sum_of_lanes(all);
  }
}

const cg_dense_table CG_SIMD_TABLE(cg_dense_kernels) = {CG_LANES, PANEL, pack, multiply, multiply_vector};
