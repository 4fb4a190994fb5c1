// A sum stays in registers, a strip of its columns at a time, while its entries pass by.
#include "kernels/row_sums.h"
#include "kernels/simd/vector.h"

enum { FEWEST_VECTORS = 3, MOST_VECTORS = 12 };
_Static_assert(FEWEST_VECTORS *CG_LANES <= CG_FEWEST_SUM_COLUMNS, "every strip must have a loop");

// `vectors` is a constant in each copy. The last vector ends with the strip, so it may overlap the one
// before: all are loaded before any is stored, and the shared lanes get the same value twice.
CG_INLINE void add_strip(const cg_row_sums *s, int64_t column, int64_t columns, const int64_t vectors) {
  int64_t at[MOST_VECTORS];
  CG_UNROLLED_FOR (int64_t v = 0; v < vectors; v++)
    at[v] = v < vectors - 1 ? v * CG_LANES : columns - CG_LANES;
  for (int64_t k = 0; k < s->count; k++) {
    int64_t entry = s->starts[k], end = s->starts[k + 1];
    if (entry == end) continue;
    cg_floats sums[MOST_VECTORS];
    CG_UNROLLED_FOR (int64_t v = 0; v < vectors; v++) sums[v] = (cg_floats){0};
    for (; entry < end; entry++) {
      const float *row = s->rows + column + s->entries.terms[entry] * s->row_stride;
      cg_floats factor = cg_splat(s->entries.values[entry]);
      CG_UNROLLED_FOR (int64_t v = 0; v < vectors; v++)
        sums[v] = cg_multiply_add(factor, cg_load(row + at[v]), sums[v]);
    }
    float *to = s->sums + s->sum_offsets[k] + column;
    CG_UNROLLED_FOR (int64_t v = 0; v < vectors; v++) sums[v] += cg_load(to + at[v]);
    CG_UNROLLED_FOR (int64_t v = 0; v < vectors; v++) cg_store(to + at[v], sums[v]);
  }
}

static void add(const cg_row_sums *sums) {
  const cg_row_sums s = *sums; // a copy, which the stores cannot be thought to change
  for (int64_t column = 0, left = cg_ceil_div(s.columns, CG_LANES); left > 0;) {
    int64_t even = cg_ceil_div(left, cg_ceil_div(left, MOST_VECTORS));
    int64_t columns = cg_min(even * CG_LANES, s.columns - column);
    CG_UNROLLED_FOR (int64_t vectors = FEWEST_VECTORS; vectors <= MOST_VECTORS; vectors++)
      if (vectors == even) add_strip(&s, column, columns, vectors);
    column += columns;
    left -= even;
  }
}

static bool are_finite(const float *x, int64_t count) {
  enum { EXPONENT = 0x7F800000 };
  int32_t largest = 0;
  for (int64_t at = 0; at < count; at++) {
    int32_t bits;
    memcpy(&bits, x + at, sizeof bits);
    largest = (bits & EXPONENT) > largest ? bits & EXPONENT : largest;
  }
  return largest != EXPONENT;
}

const cg_row_sums_table CG_SIMD_TABLE(cg_row_sums_kernels) = {add, are_finite};
