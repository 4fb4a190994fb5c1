// Rows are short in most models, so the exponentials of a whole range of rows are taken in one vector loop.
#include "kernels/softmax.h"
#include "kernels/elementwise.h"
#include "kernels/reduce.h"
#include "kernels/simd/vector.h"
#include "kernels/simd/vector_math.h"

#define SOFTMAX_ROWS(dtype, T, ...)                                                                         \
  static T entropy_##dtype(const cg_softmax_job *job, int64_t row, int64_t classes, T largest, T log_sum) { \
    const T *logits = (const T *)job->logits->data + row * classes;                                         \
    T *out = (T *)job->out->data + row * classes;                                                           \
    if (job->form == CG_SPARSE_ENTROPY) {                                                                   \
      int64_t label = cg_tensor_get_int(job->labels, row);                                                  \
      out[label] -= 1;                                                                                      \
      return log_sum - (logits[label] - largest);                                                           \
    }                                                                                                       \
    const T *labels = (const T *)job->labels->data + row * classes;                                         \
    T loss = 0;                                                                                             \
    for (int64_t k = 0; k < classes; k++) {                                                                 \
      loss += labels[k] * (log_sum - (logits[k] - largest));                                                \
      out[k] -= labels[k];                                                                                  \
    }                                                                                                       \
    return loss;                                                                                            \
  }                                                                                                         \
                                                                                                            \
  static void rows_##dtype(void *context, int64_t begin, int64_t end) {                                     \
    enum { BLOCK_ROWS = 64 };                                                                               \
    const cg_softmax_job *job = context;                                                                    \
    const cg_reduce_table *reduce = &CG_SIMD_TABLE(cg_reduce_kernels);                                      \
    int64_t classes = job->logits->shape.dims[job->logits->shape.rank - 1];                                 \
    for (; begin < end; begin += BLOCK_ROWS) {                                                              \
      int64_t rows = cg_min(BLOCK_ROWS, end - begin);                                                       \
      const T *logits = (const T *)job->logits->data + begin * classes;                                     \
      T *out = (T *)job->out->data + begin * classes;                                                       \
      T largest[BLOCK_ROWS], sums[BLOCK_ROWS];                                                              \
      reduce->loops[CG_REDUCE_Max][dtype].along_rows(logits, rows, classes, largest);                       \
      for (int64_t r = 0; r < rows; r++)                                                                    \
        for (int64_t k = r * classes; k < (r + 1) * classes; k++) out[k] = logits[k] - largest[r];          \
      cg_unary_serial(CG_Exp, dtype, out, out, rows *classes);                                              \
      reduce->loops[CG_REDUCE_Sum][dtype].along_rows(out, rows, classes, sums);                             \
      for (int64_t r = 0; r < rows; r++, logits += classes, out += classes) {                               \
        T log_sum = job->form == CG_SOFTMAX ? 0 : log(sums[r]);                                             \
        if (job->form == CG_LOG_SOFTMAX)                                                                    \
          for (int64_t k = 0; k < classes; k++) out[k] = logits[k] - largest[r] - log_sum;                  \
        else                                                                                                \
          for (int64_t k = 0; k < classes; k++) out[k] /= sums[r];                                          \
        if (job->losses)                                                                                    \
          ((T *)job->losses->data)[begin + r] =                                                             \
              entropy_##dtype(job, begin + r, classes, largest[r], log_sum);                                \
      }                                                                                                     \
    }                                                                                                       \
  }
CG_EACH_floating(SOFTMAX_ROWS, )

const cg_softmax_table CG_SIMD_TABLE(cg_softmax_kernels) = {
    {[CG_FLOAT32] = rows_CG_FLOAT32, [CG_FLOAT64] = rows_CG_FLOAT64}};
