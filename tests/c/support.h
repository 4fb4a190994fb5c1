// What the C tests share.
#pragma once

#include "base/cpu.h"
#include "base/parallel.h"
#include "kernels/twister.h"
#include "tensor/tensor.h"

#include <setjmp.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>

#include <cmocka.h>

#define TEST(name) static void name(void **state __attribute__((unused)))

// Runs the statement that follows once with each instruction set that the CPU has.
#define FOR_EACH_ISA \
  for (cg_isa isa = CG_ISA_GENERIC; isa <= cg_isa_best() && cg_isa_select(cg_isa_name(isa), &error); isa++)

static cg_error error;

static inline cg_tensor new_tensor(cg_dtype dtype, cg_shape shape) {
  cg_tensor tensor;
  if (!cg_tensor_new(&tensor, dtype, shape, &error)) abort();
  return tensor;
}

// Seeded normal values, of which about the share `density` are not zero.
static inline cg_tensor random_tensor(cg_dtype dtype, cg_shape shape, double density, uint32_t seed) {
  cg_twister twister;
  cg_twister_seed(&twister, seed);
  cg_tensor tensor = new_tensor(dtype, shape);
  for (int64_t at = 0; at < cg_tensor_count(&tensor); at++)
    cg_tensor_set_double(&tensor, at,
                         cg_twister_uniform(&twister) < density ? cg_twister_normal(&twister) : 0);
  return tensor;
}
