#include "kernels/matmul.h"

#include "base/parallel.h"
#include "kernels/dense_matmul.h"
#include "kernels/sparse_matmul.h"

#include <limits.h>

// In multiplications. Every tile packs its operands anew, so tiles are few and large.
enum {
  PLAIN_WORK = 512,
  TILE_WORK = 1 << 19,
  SMALLEST_TILE_SIDE = 48,
  USUAL_TILES = 2,
  LARGE_TILE_SIDE = 384
};

#define PLAIN_PRODUCT(dtype, type, ...)                                                  \
  case dtype:                                                                            \
    for (int64_t row = 0; row < p->m; row++) {                                           \
      type *c = (type *)p->c + row * p->c_stride;                                        \
      for (int64_t column = 0; column < p->n && !p->accumulate; column++) c[column] = 0; \
      for (int64_t term = 0; term < p->k; term++) {                                      \
        type a = ((const type *)p->a)[row * a_row + term * a_term];                      \
        const type *b = (const type *)p->b + term * b_term;                              \
        for (int64_t column = 0; column < p->n; column++)                                \
          c[column] = (type)(c[column] + a * b[column * b_column]);                      \
      }                                                                                  \
    }                                                                                    \
    break;

void cg_matmul_plain(const cg_product *p) {
  int64_t a_row = p->transpose_a ? 1 : p->a_stride, a_term = p->transpose_a ? p->a_stride : 1;
  int64_t b_term = p->transpose_b ? 1 : p->b_stride, b_column = p->transpose_b ? p->b_stride : 1;
  switch (p->dtype) {
    CG_EACH_numeric(PLAIN_PRODUCT, )
  default: break;
  }
}

typedef struct {
  const cg_product *whole;
  void (*multiply)(const cg_product *);
  int64_t rows, columns, tiles_across;
} tiling;

static void multiply_tile(void *context, int64_t index, int worker) {
  (void)worker;
  const tiling *tiles = context;
  cg_product p =
      cg_product_part(tiles->whole, index / tiles->tiles_across * tiles->rows, tiles->rows,
                      index % tiles->tiles_across * tiles->columns, tiles->columns, 0, tiles->whole->k);
  tiles->multiply(&p);
}

// Halves the longer side while that leaves enough work in a tile. Past the first split, only sides long
// enough to hide the cost of packing are halved.
static void multiply_tiled(const cg_product *p, void (*multiply)(const cg_product *)) {
  tiling tiles = {p, multiply, p->m, p->n, 1};
  for (int64_t count = 1;; count *= 2) {
    int64_t *side = tiles.rows >= tiles.columns ? &tiles.rows : &tiles.columns;
    int64_t smallest = count < USUAL_TILES ? SMALLEST_TILE_SIDE : LARGE_TILE_SIDE;
    if (*side < 2 * smallest || (double)tiles.rows * (double)tiles.columns * (double)p->k < 2.0 * TILE_WORK)
      break;
    *side = cg_round_up(cg_ceil_div(*side, 2), 8);
  }
  tiles.tiles_across = cg_ceil_div(p->n, tiles.columns);
  cg_parallel_tasks(cg_ceil_div(p->m, tiles.rows) * tiles.tiles_across, multiply_tile, &tiles);
}

cg_product cg_product_of(const cg_tensor *a, const cg_tensor *b, bool transpose_a, bool transpose_b) {
  const int64_t *a_sides = a->shape.dims + a->shape.rank - 2, *b_sides = b->shape.dims + b->shape.rank - 2;
  return (cg_product){a->dtype,
                      a_sides[transpose_a],
                      b_sides[!transpose_b],
                      a_sides[!transpose_a],
                      a->data,
                      b->data,
                      NULL,
                      a_sides[1],
                      b_sides[1],
                      b_sides[!transpose_b],
                      transpose_a,
                      transpose_b};
}

bool cg_is_general_product(const cg_product *p) {
  return p->dtype == CG_FLOAT32 && cg_isa_current() != CG_ISA_GENERIC && p->m > CG_PRODUCT_ROWS && p->n > 1 &&
         p->k > 0;
}

bool cg_matmul(const cg_product *p, cg_error *error) {
  if (p->m == 0 || p->n == 0) return true; // the other sides may be of any length
  bool is_single = p->dtype == CG_FLOAT32 && p->k > 0;
  if (is_single && cg_sparse_matmul_pays(p) && cg_sparse_matmul(p)) return true;
  if (is_single && cg_isa_current() != CG_ISA_GENERIC) return cg_dense_matmul(p, NULL, error);
  if ((double)p->m * (double)p->n * (double)p->k <= PLAIN_WORK) {
    cg_matmul_plain(p);
    return true;
  }
  int64_t largest = cg_max(cg_max(p->k, p->a_stride), cg_max(p->b_stride, p->c_stride));
  bool use_blas = cg_is_floating(p->dtype) && largest <= INT_MAX;
  if (use_blas && !cg_blas_load(error)) return false;
  multiply_tiled(p, use_blas ? cg_blas_multiply : cg_matmul_plain);
  return true;
}
