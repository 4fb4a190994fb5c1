// Reductions over any set of axes. Partial results cover fixed chunks and are combined in order, so the bits
// depend on the shape alone.
#pragma once

#include "kernels/dispatch.h"
#include "tensor/tensor.h"

// X(name, class of types, result for no elements, formula that folds x into the running value a)
// clang-format off
#define CG_REDUCTIONS(X) \
  X(Sum,  numeric, 0,             a + x) \
  X(Prod, numeric, 1,             a * x) \
  X(Max,  numeric, CG_LOWEST(T),  x > a || x != x ? x : a) \
  X(Min,  numeric, CG_HIGHEST(T), x < a || x != x ? x : a) \
  X(All,  logical, 1,             a & x) \
  X(Any,  logical, 0,             a | x)

#define CG_LOWEST(T) \
  _Generic((T)0, int32_t: INT32_MIN, int64_t: INT64_MIN, int16_t: INT16_MIN, uint8_t: 0, default: -INFINITY)
#define CG_HIGHEST(T) \
  _Generic((T)0, int32_t: INT32_MAX, int64_t: INT64_MAX, int16_t: INT16_MAX, uint8_t: 255, default: INFINITY)
// clang-format on

#define CG_ENUMERATE_REDUCTION(name, ...) CG_REDUCE_##name,
typedef enum { CG_REDUCTIONS(CG_ENUMERATE_REDUCTION) CG_REDUCTION_COUNT } cg_reduction;

typedef struct {
  // x: [rows, length], out: [rows]
  void (*along_rows)(const void *x, int64_t rows, int64_t length, void *out);
  // x: [rows, columns] with rows `stride` elements apart, out: [columns]
  void (*down_columns)(const void *x, int64_t rows, int64_t columns, int64_t stride, void *out);
} cg_reduce_loops;

typedef struct {
  cg_reduce_loops loops[CG_REDUCTION_COUNT][CG_DTYPE_COUNT];
} cg_reduce_table;
CG_DECLARE_SIMD(cg_reduce_table, cg_reduce_kernels)

// Bit k of `axes` selects axis k. `out` has as many elements as the other axes span.
bool cg_reduce(cg_reduction reduction, const cg_tensor *x, unsigned axes, cg_tensor *out, cg_error *error);

// The index of the largest (or smallest) element along `axis`, the first on ties. `out` is int32 or int64.
void cg_arg_extreme(const cg_tensor *x, int axis, bool largest, cg_tensor *out);
