// The optimizers' update rules: one pass over a variable, its slots and its gradient.
#pragma once

#include "kernels/dispatch.h"
#include "tensor/dtype.h"

// FTRL-Proximal. s0 is the sum of squared gradients and s1 the linear term; h starts with rate, l1 and l2.
// clang-format off
#define CG_FTRL(shrinkage, power) \
  T before = (power) == (T)-0.5 ? sqrt(s0) : pow(s0, -(power)); s0 += g * g; \
  T after = (power) == (T)-0.5 ? sqrt(s0) : pow(s0, -(power)); \
  s1 += g + 2 * (shrinkage) * w - (after - before) / h[0] * w; \
  w = fabs(s1) <= h[1] ? 0 : (copysign(h[1], s1) - s1) / (after / h[0] + 2 * h[2])
// clang-format on

// X(name, slots, statements). A rule sees the variable as w, its slots as s0, s1 and s2, the gradient as g,
// and the scalar inputs, in the op's order, as h[0], h[1], ...
// clang-format off
#define CG_UPDATE_RULES(X) \
  X(GradientDescent, 0, /* h: rate */ \
    w -= h[0] * g) \
  X(Momentum, 1, /* h: rate, momentum */ \
    s0 = s0 * h[1] + g; w -= h[0] * s0) \
  X(Nesterov, 1, \
    s0 = s0 * h[1] + g; w -= g * h[0] + s0 * h[1] * h[0]) \
  X(Adagrad, 1, /* h: rate */ \
    s0 += g * g; w -= h[0] * g / sqrt(s0)) \
  X(Adadelta, 2, /* h: rate, rho, epsilon */ \
    s0 = s0 * h[1] + g * g * (1 - h[1]); T step = sqrt(s1 + h[2]) / sqrt(s0 + h[2]) * g; \
    w -= step * h[0]; s1 = s1 * h[1] + step * step * (1 - h[1])) \
  X(RMSProp, 2, /* h: rate, rho, momentum, epsilon */ \
    s0 += (g * g - s0) * (1 - h[1]); s1 = s1 * h[2] + g * h[0] / sqrt(s0 + h[3]); w -= s1) \
  X(CenteredRMSProp, 3, /* slots: mean, mean square, momentum */ \
    s1 += (g * g - s1) * (1 - h[1]); s0 += (g - s0) * (1 - h[1]); \
    s2 = s2 * h[2] + g * h[0] / sqrt(s1 - s0 * s0 + h[3]); w -= s2) \
  X(Ftrl, 2, /* h: rate, l1, l2, power */ \
    CG_FTRL(0, h[3])) \
  X(FtrlV2, 2, /* h: rate, l1, l2, shrinkage, power */ \
    CG_FTRL(h[3], h[4])) \
  X(Adam, 2, /* h: beta1 power, beta2 power, rate, beta1, beta2, epsilon */ \
    s0 += (g - s0) * (1 - h[3]); s1 += (g * g - s1) * (1 - h[4]); \
    w -= s0 * (h[2] * sqrt(1 - h[1]) / (1 - h[0])) / (sqrt(s1) + h[5]))
// clang-format on

#define CG_ENUMERATE_RULE(name, ...) CG_RULE_##name,
typedef enum { CG_UPDATE_RULES(CG_ENUMERATE_RULE) CG_RULE_COUNT } cg_update_rule;

enum { CG_MOST_SLOTS = 3, CG_MOST_SCALARS = 6 };

typedef struct {
  void *variable, *slots[CG_MOST_SLOTS];
  const void *gradient;
  double scalars[CG_MOST_SCALARS];
} cg_update;

// Each is a cg_range_task whose context is a cg_update.
typedef struct {
  void (*loops[CG_RULE_COUNT][CG_DTYPE_COUNT])(void *update, int64_t begin, int64_t end);
} cg_update_table;
CG_DECLARE_SIMD(cg_update_table, cg_update_kernels)
