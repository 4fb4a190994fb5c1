// What the processor can do, and how much of it this process may use.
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

// The number of CPUs that the affinity mask and the cgroup quota allow.
int cg_cpu_count(void);

// The CPUs that the quotas of the process's cgroups allow; INT_MAX without one. `root` is as in cgroup.h.
int cg_cgroup_cpu_limit(const char *root);

// The calling thread's floating-point mode. Graphs run with denormals flushed to zero, as in TensorFlow.
typedef unsigned cg_float_mode;
cg_float_mode cg_float_mode_get(void);
void cg_float_mode_set(cg_float_mode mode);
cg_float_mode cg_flush_denormals(void); // returns the mode to restore
