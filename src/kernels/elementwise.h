// Element-wise maths with broadcasting, on the thread pool. An output may be the very same memory as an input
// of its own size and type.
#pragma once

#include "kernels/dispatch.h"
#include "kernels/elementwise_list.h"
#include "tensor/tensor.h"

#define CG_ENUMERATE(name, ...) CG_##name,
typedef enum {
  CG_SAME_TYPE_UNARY_OPS(CG_ENUMERATE) CG_PREDICATE_OPS(CG_ENUMERATE) CG_UNARY_COUNT
} cg_unary_function;
typedef enum {
  CG_SAME_TYPE_BINARY_OPS(CG_ENUMERATE) CG_COMPARISON_OPS(CG_ENUMERATE) CG_BINARY_COUNT
} cg_binary_function;

// Which argument of a binary loop is a single value.
typedef enum { CG_REPEAT_NEITHER, CG_REPEAT_X, CG_REPEAT_Y } cg_repeat;

typedef void cg_unary_loop(const void *x, void *out, int64_t count);
typedef void cg_binary_loop(const void *x, const void *y, void *out, int64_t count, cg_repeat repeat);

// Entries are NULL for the types that an op does not have.
typedef struct {
  cg_unary_loop *loops[CG_UNARY_COUNT][CG_DTYPE_COUNT];
} cg_unary_table;
typedef struct {
  cg_binary_loop *loops[CG_BINARY_COUNT][CG_DTYPE_COUNT];
} cg_binary_table;
typedef struct {
  cg_unary_loop *loops[CG_DTYPE_COUNT][CG_DTYPE_COUNT]; // [from][to]
} cg_cast_table;
CG_DECLARE_SIMD(cg_unary_table, cg_unary_loops)
CG_DECLARE_SIMD(cg_binary_table, cg_binary_loops)
CG_DECLARE_SIMD(cg_cast_table, cg_cast_loops)

void cg_unary(cg_unary_function function, const cg_tensor *x, cg_tensor *out);

// The same on the calling thread, for a function whose result has the type of its argument.
void cg_unary_serial(cg_unary_function function, cg_dtype dtype, const void *x, void *out, int64_t count);

// `out` has the broadcast shape of `x` and `y`.
void cg_binary(cg_binary_function function, const cg_tensor *x, const cg_tensor *y, cg_tensor *out);
void cg_broadcast_loop(cg_binary_loop *loop, const cg_tensor *x, const cg_tensor *y, cg_tensor *out);

// Between any two types but string. Floats are truncated towards zero.
void cg_cast(const cg_tensor *x, cg_tensor *out);
