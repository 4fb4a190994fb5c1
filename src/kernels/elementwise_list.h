// Every element-wise op, as X(name, class of types, formula). Kernels and op records are both made from these
// lists. A formula sees its arguments as x and y, and their C type as T.
#pragma once

#include "kernels/gamma.h"

// clang-format off
#define CG_UNARY_OPS(X) \
  X(Neg,        numeric,  -x) \
  X(Abs,        numeric,  x > 0 ? x : 0 - x) \
  X(Sign,       numeric,  x != x ? x : (T)((x > 0) - ((double)x < 0))) \
  X(Square,     numeric,  x * x) \
  X(Reciprocal, floating, 1 / x) \
  X(Sqrt,       floating, sqrt(x)) \
  X(Rsqrt,      floating, 1 / sqrt(x)) \
  X(Exp,        floating, exp(x)) \
  X(Expm1,      floating, expm1(x)) \
  X(Log,        floating, log(x)) \
  X(Log1p,      floating, log1p(x)) \
  X(Sin,        floating, sin(x)) \
  X(Cos,        floating, cos(x)) \
  X(Tan,        floating, tan(x)) \
  X(Asin,       floating, asin(x)) \
  X(Acos,       floating, acos(x)) \
  X(Atan,       floating, atan(x)) \
  X(Sinh,       floating, sinh(x)) \
  X(Cosh,       floating, cosh(x)) \
  X(Tanh,       floating, tanh(x)) \
  X(Asinh,      floating, asinh(x)) \
  X(Acosh,      floating, acosh(x)) \
  X(Atanh,      floating, atanh(x)) \
  X(Erf,        floating, erf(x)) \
  X(Erfc,       floating, erfc(x)) \
  X(Lgamma,     floating, cg_log_gamma(x)) \
  X(Digamma,    floating, cg_digamma(x)) \
  X(Floor,      floating, floor(x)) \
  X(Ceil,       floating, ceil(x)) \
  X(Round,      floating, rint(x)) \
  X(Sigmoid,    floating, 1 / (1 + exp(-x))) \
  X(LogicalNot, logical,  x ^ 1)

#define CG_ACTIVATION_OPS(X) \
  X(Relu,       numeric,  x <= 0 ? 0 : x) \
  X(Relu6,      numeric,  x <= 0 ? 0 : x > 6 ? 6 : x) \
  X(Elu,        floating, CG_ABOVE_ZERO(x) + expm1(CG_BELOW_ZERO(x))) \
  X(Selu,       floating, (T)CG_SELU_SCALE * CG_ABOVE_ZERO(x) + (T)CG_SELU_SCALE_ALPHA * expm1(CG_BELOW_ZERO(x))) \
  X(Softplus,   floating, CG_ABOVE_ZERO(x) + log1p(exp(-fabs(x)))) \
  X(Softsign,   floating, x / (1 + fabs(x)))

// The result is bool.
#define CG_PREDICATE_OPS(X) \
  X(IsNan,    floating, x != x) \
  X(IsInf,    floating, fabs(x) == (T)INFINITY) \
  X(IsFinite, floating, fabs(x) < (T)INFINITY)

// These broadcast.
#define CG_BINARY_OPS(X) \
  X(Add,               numeric,  x + y) \
  X(AddV2,             numeric,  x + y) \
  X(Sub,               numeric,  x - y) \
  X(Mul,               numeric,  x * y) \
  X(RealDiv,           floating, x / y) \
  X(DivNoNan,          floating, y == 0 ? 0 : x / y) \
  X(Maximum,           numeric,  x > y || x != x ? x : y) \
  X(Minimum,           numeric,  x < y || x != x ? x : y) \
  X(SquaredDifference, numeric,  (x - y) * (x - y)) \
  X(Atan2,             floating, atan2(x, y)) \
  X(LogicalAnd,        logical,  x & y) \
  X(LogicalOr,         logical,  x | y)

// These broadcast, and for integers refuse a zero y.
#define CG_DIVISION_OPS(X) \
  X(Div,         numeric, CG_BY_KIND(x / y, truncated_quotient)) \
  X(TruncateDiv, numeric, CG_BY_KIND(trunc(CG_REAL(x) / y), truncated_quotient)) \
  X(FloorDiv,    numeric, CG_BY_KIND(floor(CG_REAL(x) / y), floored_quotient)) \
  X(TruncateMod, numeric, CG_BY_KIND(fmod(x, y), truncated_remainder)) \
  X(FloorMod,    numeric, CG_BY_KIND(floored_real_remainder(x, y), floored_remainder))

// This broadcasts, and for integers refuses a negative y.
#define CG_POWER_OPS(X) \
  X(Pow, numeric, CG_BY_KIND(y == 2 ? x * x : pow(x, y), integer_power))

// These broadcast, and the result is bool.
#define CG_COMPARISON_OPS(X) \
  X(Equal,        plain,   x == y) \
  X(NotEqual,     plain,   x != y) \
  X(Less,         numeric, x < y) \
  X(LessEqual,    numeric, x <= y) \
  X(Greater,      numeric, x > y) \
  X(GreaterEqual, numeric, x >= y)

// Two arguments of one shape: x is the forward op's result, and y the incoming gradient.
#define CG_BACKWARD_OPS(X) \
  X(SqrtGrad,       floating, (T)0.5 * y / x) \
  X(RsqrtGrad,      floating, (T)-0.5 * y * (x * x * x)) \
  X(ReciprocalGrad, floating, -y * x * x) \
  X(TanhGrad,       floating, y * (1 - x * x)) \
  X(SigmoidGrad,    floating, y * x * (1 - x))

// Two arguments of one shape: x is the gradient, and y the forward op's result (for Softplus and Softsign, its input).
#define CG_ACTIVATION_BACKWARD_OPS(X) \
  X(ReluGrad,       numeric,  y > 0 ? x : x - x) \
  X(Relu6Grad,      numeric,  ((y > 0) & (y < 6)) ? x : x - x) \
  X(EluGrad,        floating, y < 0 ? x * (y + 1) : x) \
  X(SeluGrad,       floating, x * (y < 0 ? y + (T)CG_SELU_SCALE_ALPHA : (T)CG_SELU_SCALE)) \
  X(SoftplusGrad,   floating, x / (1 + exp(-y))) \
  X(SoftsignGrad,   floating, x / ((1 + fabs(y)) * (1 + fabs(y))))

#define CG_SAME_TYPE_UNARY_OPS(X) CG_UNARY_OPS(X) CG_ACTIVATION_OPS(X)
#define CG_SAME_TYPE_BINARY_OPS(X) \
  CG_BINARY_OPS(X) CG_DIVISION_OPS(X) CG_POWER_OPS(X) CG_BACKWARD_OPS(X) CG_ACTIVATION_BACKWARD_OPS(X)
// clang-format on

#define CG_SELU_SCALE 1.0507009873554804934193349852946
#define CG_SELU_SCALE_ALPHA 1.7580993408473768599402175208123

// Both keep NaN. Summing the two sides avoids a call under a condition, which would not vectorize.
#define CG_ABOVE_ZERO(x) ((x) <= 0 ? 0 : (x))
#define CG_BELOW_ZERO(x) ((x) >= 0 ? 0 : (x))

// The real formula must also make sense for integers, although it is not used for them.
#define CG_REAL(x) ((x)*1.0F)
#define CG_BY_KIND(real_formula, integer_function) \
  _Generic(x, float                                \
           : (real_formula), double                \
           : (real_formula), default               \
           : integer_function((int64_t)x, (int64_t)y))
