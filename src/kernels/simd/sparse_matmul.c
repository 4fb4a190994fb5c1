// The inner loops of the product that skips zeros.
#include "kernels/sparse_matmul.h"
#include "kernels/simd/vector.h"

enum { MOST_VECTORS = 8 };

static int32_t list_nonzeros(const float *x, int32_t count, int64_t stride, cg_nonzeros list,
                             int32_t listed) {
  int32_t at = 0;
  cg_ints terms;
  CG_UNROLLED_FOR (int lane = 0; lane < CG_LANES; lane++) terms[lane] = lane;
  for (; stride == 1 && at + CG_LANES <= count; at += CG_LANES, terms += CG_LANES) {
    cg_ints bits = (cg_ints)cg_load(x + at);
    unsigned kept = cg_differing_lanes(bits & INT32_MAX, (cg_ints){0});
    cg_store_lanes(list.terms + listed, terms, kept);
    cg_store_lanes(list.values + listed, bits, kept);
    listed += __builtin_popcount(kept);
  }
  for (; at < count; at++) {
    list.terms[listed] = at;
    list.values[listed] = x[at * stride];
    listed += !(x[at * stride] == 0);
  }
  return listed;
}

// Zero times a finite number has no bit set but the sign.
CG_INLINE cg_ints non_finite_bits(cg_floats v) { return (cg_ints)(v * 0.0F) & INT32_MAX; }

static bool pack(const cg_product *p, int64_t column, int64_t columns, float *panel) {
  int64_t width = cg_round_up(columns, CG_LANES);
  cg_ints non_finite = {0};
  for (int64_t term = 0; term < p->k; term++) {
    float *to = panel + term * width;
    const float *from =
        (const float *)p->b + (p->transpose_b ? column * p->b_stride + term : term * p->b_stride + column);
    int64_t at = 0, step = p->transpose_b ? p->b_stride : 1;
    for (; step == 1 && at + CG_LANES <= columns; at += CG_LANES) {
      cg_floats v = cg_load(from + at);
      cg_store(to + at, v);
      non_finite |= non_finite_bits(v);
    }
    for (int64_t k = at; k < width; k++) to[k] = k < columns ? from[k * step] : 0;
    for (; at < width; at += CG_LANES) non_finite |= non_finite_bits(cg_load(to + at));
  }
  return cg_differing_lanes(non_finite, (cg_ints){0}) == 0;
}

// `vectors` is a constant in each copy, so that the sums are registers.
CG_INLINE void multiply_rows(cg_nonzeros list, const int32_t *starts, int64_t rows, const float *panel,
                             int64_t columns, float *c, int64_t c_stride, const int64_t vectors) {
  for (int64_t row = 0; row < rows; row++, c += c_stride) {
    cg_floats sums[MOST_VECTORS];
    CG_UNROLLED_FOR (int64_t v = 0; v < vectors; v++) sums[v] = (cg_floats){0};
    for (int64_t entry = starts[row]; entry < starts[row + 1]; entry++) {
      const float *b = panel + list.terms[entry] * vectors * CG_LANES;
      cg_floats a = cg_splat(list.values[entry]);
      CG_UNROLLED_FOR (int64_t v = 0; v < vectors; v++)
        sums[v] = cg_multiply_add(a, cg_load(b + v * CG_LANES), sums[v]);
    }
    CG_UNROLLED_FOR (int64_t v = 0; v < vectors - 1; v++) cg_store(c + v * CG_LANES, sums[v]);
    int64_t last = (vectors - 1) * CG_LANES;
    cg_floats tail = sums[vectors - 1];
    if (columns - last == CG_LANES)
      cg_store(c + last, tail);
    else
      memcpy(c + last, &tail, (size_t)(columns - last) * sizeof(float));
  }
}

static void multiply(cg_nonzeros list, const int32_t *starts, int64_t rows, const float *panel,
                     int64_t columns, float *c, int64_t c_stride) {
  CG_UNROLLED_FOR (int64_t vectors = 1; vectors <= MOST_VECTORS; vectors++)
    if (vectors == cg_ceil_div(columns, CG_LANES))
      multiply_rows(list, starts, rows, panel, columns, c, c_stride, vectors);
}

const cg_sparse_table CG_SIMD_TABLE(cg_sparse_kernels) = {CG_LANES, MOST_VECTORS, list_nonzeros, pack,
                                                          multiply};
