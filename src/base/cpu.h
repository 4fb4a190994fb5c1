// The processor's instruction sets, and the one whose kernels run.
#pragma once

#include "base/error.h"

typedef enum { CG_ISA_GENERIC, CG_ISA_AVX2, CG_ISA_AVX512, CG_ISA_COUNT } cg_isa;

const char *cg_isa_name(cg_isa isa);

// The widest instruction set that this CPU and its operating system support.
cg_isa cg_isa_best(void);

// The instruction set whose kernels run: the best one, unless cg_isa_select chose another.
cg_isa cg_isa_current(void);

// Chooses by name. Fails for an unknown name, or one that the CPU lacks.
bool cg_isa_select(const char *name, cg_error *error);
