// The calling thread's floating-point mode. Graphs run with denormals flushed to zero, as in TensorFlow.
// Only x86-64 has a mode here; elsewhere these do nothing.
#pragma once

typedef unsigned cg_float_mode;

cg_float_mode cg_float_mode_get(void);
void cg_float_mode_set(cg_float_mode mode);
cg_float_mode cg_flush_denormals(void); // returns the mode to restore
