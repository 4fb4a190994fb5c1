// The inner loops of the product that skips zeros.
#include "kernels/sparse_matmul.h"
#include "kernels/simd/vector.h"

enum { MOST_VECTORS = 8 };

static int64_t list_nonzeros(const float *x, int64_t count, int64_t stride, cg_nonzero *list) {
  int64_t listed = 0, at = 0;
  for (; stride == 1 && at + CG_LANES <= count; at += CG_LANES) {
    if (cg_differing_lanes((cg_ints)cg_load(x + at), (cg_ints){0}) == 0) continue;
    CG_UNROLL for (int lane = 0; lane < CG_LANES; lane++) {
      list[listed] = (cg_nonzero){(uint32_t)(at + lane), x[at + lane]};
      listed += !(x[at + lane] == 0);
    }
  }
  for (; at < count; at++) {
    list[listed] = (cg_nonzero){(uint32_t)at, x[at * stride]};
    listed += !(x[at * stride] == 0);
  }
  return listed;
}

static bool pack(const cg_product *p, int64_t column, int64_t columns, float *panel) {
  int64_t width = cg_round_up(columns, CG_LANES);
  cg_ints non_finite = {0}; // x - x has no bit set unless x is NaN or infinite
  for (int64_t term = 0; term < p->k; term++) {
    float *to = panel + term * width;
    const float *from = (const float *)p->b + (p->transpose_b ? column * p->b_stride + term : term * p->b_stride + column);
    int64_t at = 0, step = p->transpose_b ? p->b_stride : 1;
    for (; step == 1 && at + CG_LANES <= columns; at += CG_LANES) {
      cg_floats v = cg_load(from + at);
      cg_store(to + at, v);
      non_finite |= (cg_ints)(v - v);
    }
    for (int64_t k = at; k < width; k++) to[k] = k < columns ? from[k * step] : 0;
    for (; at < width; at += CG_LANES) non_finite |= (cg_ints)(cg_load(to + at) - cg_load(to + at));
  }
  return cg_differing_lanes(non_finite, (cg_ints){0}) == 0;
}

// `vectors` is a constant in each copy, so that the sums are registers.
CG_INLINE void multiply_rows(const cg_nonzero *list, const int32_t *starts, int64_t rows, const float *panel,
                             int64_t columns, float *c, int64_t c_stride, const int64_t vectors) {
  for (int64_t row = 0; row < rows; row++, c += c_stride) {
    cg_floats sums[MOST_VECTORS];
    CG_UNROLL for (int64_t v = 0; v < vectors; v++) sums[v] = (cg_floats){0};
    for (const cg_nonzero *entry = list + starts[row]; entry < list + starts[row + 1]; entry++) {
      const float *b = panel + entry->term * vectors * CG_LANES;
      cg_floats a = cg_splat(entry->value);
      CG_UNROLL for (int64_t v = 0; v < vectors; v++) sums[v] = cg_multiply_add(a, cg_load(b + v * CG_LANES), sums[v]);
    }
    CG_UNROLL for (int64_t v = 0; v < vectors - 1; v++) cg_store(c + v * CG_LANES, sums[v]);
    int64_t last = (vectors - 1) * CG_LANES;
    cg_floats tail = sums[vectors - 1];
    if (columns - last == CG_LANES)
      cg_store(c + last, tail);
    else
      memcpy(c + last, &tail, (size_t)(columns - last) * sizeof(float));
  }
}

static void multiply(const cg_nonzero *list, const int32_t *starts, int64_t rows, const float *panel,
                     int64_t columns, float *c, int64_t c_stride) {
  CG_UNROLL for (int64_t vectors = 1; vectors <= MOST_VECTORS; vectors++)
    if (vectors == cg_ceil_div(columns, CG_LANES)) multiply_rows(list, starts, rows, panel, columns, c, c_stride, vectors);
}

const cg_sparse_table CG_SIMD_TABLE(cg_sparse_kernels) = {CG_LANES, MOST_VECTORS, list_nonzeros, pack, multiply};
