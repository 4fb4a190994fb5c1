#include "base/float_mode.h"

#ifdef __x86_64__
#include <xmmintrin.h>

enum { FLUSH_TO_ZERO = 0x8000, DENORMALS_ARE_ZERO = 0x0040 };
cg_float_mode cg_float_mode_get(void) { return _mm_getcsr(); }
void cg_float_mode_set(cg_float_mode mode) { _mm_setcsr(mode); }
#else
enum { FLUSH_TO_ZERO = 0, DENORMALS_ARE_ZERO = 0 };
cg_float_mode cg_float_mode_get(void) { return 0; }
void cg_float_mode_set(cg_float_mode mode) { (void)mode; }
#endif

cg_float_mode cg_flush_denormals(void) {
  cg_float_mode previous = cg_float_mode_get();
  cg_float_mode_set(previous | FLUSH_TO_ZERO | DENORMALS_ARE_ZERO);
  return previous;
}
