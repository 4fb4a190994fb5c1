#include "kernels/blas.h"

#include "base/cpu.h"
#include "base/parallel.h"

#include <dlfcn.h>
#include <pthread.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>

enum { ROW_MAJOR = 101, AS_STORED = 111, TRANSPOSED = 112 }; // CBLAS's constants

static struct {
  void *library;
  void (*sgemm)(int, int, int, int, int, int, float, const float *, int, const float *, int, float, float *,
                int);
  void (*dgemm)(int, int, int, int, int, int, double, const double *, int, const double *, int, double,
                double *, int);
  const char *(*kernel_name)(void);
  bool needs_lock;
} blas;
static pthread_mutex_t serial_lock = PTHREAD_MUTEX_INITIALIZER;

// OpenBLAS goes by model number and takes a CPU newer than itself for a Prescott, which is five times slower.
static const char *kernel_for_features(void) {
  static const char *const kernels[CG_ISA_COUNT] = {NULL, "Haswell", "SkylakeX"};
  return kernels[cg_isa_current()];
}

// OpenBLAS reads its settings as it loads. They are put back afterwards, for the programs a script starts.
static void *open_with_settings(void) {
  const char *kernel = getenv("OPENBLAS_CORETYPE") ? NULL : kernel_for_features();
  const char *threads = getenv("OPENBLAS_NUM_THREADS");
  char *user_threads = threads ? strdup(threads) : NULL;
  if (kernel) setenv("OPENBLAS_CORETYPE", kernel, 1);
  setenv("OPENBLAS_NUM_THREADS", "1", 1);
  void *library = dlopen("libopenblas.so.0", RTLD_LAZY | RTLD_LOCAL);
  if (kernel) unsetenv("OPENBLAS_CORETYPE");
  if (user_threads)
    setenv("OPENBLAS_NUM_THREADS", user_threads, 1);
  else
    unsetenv("OPENBLAS_NUM_THREADS");
  free(user_threads);
  return library;
}

// OpenBLAS maps a work area for each concurrent call, and retries for ever if `ulimit -v` forbids it.
static bool has_room_for_work_areas(size_t count) {
  size_t bytes = count * ((size_t)129 << 20);
  void *probe = mmap(NULL, bytes, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
  return probe != MAP_FAILED && munmap(probe, bytes) == 0;
}

bool cg_blas_load(cg_error *error) {
  if (blas.sgemm) return true;
  if (!blas.library) blas.library = open_with_settings();
  if (!blas.library)
    return cg_fail(error, CG_FAILED_PRECONDITION, "cannot load OpenBLAS (Debian's libopenblas0-pthread): %s",
                   dlerror());
  if (!has_room_for_work_areas(1))
    return cg_fail(error, CG_RESOURCE_EXHAUSTED, "OpenBLAS needs 128 MB of address space; raise `ulimit -v`");
  int (*threading_model)(void) = (int (*)(void))cg_blas_symbol("openblas_get_parallel");
  blas.kernel_name = (__typeof__(blas.kernel_name))cg_blas_symbol("openblas_get_corename");
  blas.dgemm = (__typeof__(blas.dgemm))cg_blas_symbol("cblas_dgemm");
  void *sgemm = cg_blas_symbol("cblas_sgemm");
  if (!threading_model || !blas.kernel_name || !blas.dgemm || !sgemm)
    return cg_fail(error, CG_FAILED_PRECONDITION, "libopenblas.so.0 lacks the CBLAS functions");
  blas.sgemm = (__typeof__(blas.sgemm))sgemm;
  // The serial build gives wrong results when two threads call it at once.
  blas.needs_lock = threading_model() == 0 || !has_room_for_work_areas((size_t)cg_thread_count() + 1);
  return true;
}

const char *cg_blas_kernel(void) { return blas.kernel_name(); }

void *cg_blas_symbol(const char *name) { return dlsym(blas.library, name); }

void cg_blas_multiply(const cg_product *p) {
  int a_form = p->transpose_a ? TRANSPOSED : AS_STORED, b_form = p->transpose_b ? TRANSPOSED : AS_STORED;
  if (blas.needs_lock) pthread_mutex_lock(&serial_lock);
  if (p->dtype == CG_FLOAT32)
    blas.sgemm(ROW_MAJOR, a_form, b_form, (int)p->m, (int)p->n, (int)p->k, 1, p->a, (int)p->a_stride, p->b,
               (int)p->b_stride, p->accumulate, p->c, (int)p->c_stride);
  else
    blas.dgemm(ROW_MAJOR, a_form, b_form, (int)p->m, (int)p->n, (int)p->k, 1, p->a, (int)p->a_stride, p->b,
               (int)p->b_stride, p->accumulate, p->c, (int)p->c_stride);
  if (blas.needs_lock) pthread_mutex_unlock(&serial_lock);
}
