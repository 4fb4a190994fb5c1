#include "kernels/softmax.h"

#include "base/parallel.h"

void cg_softmax(cg_softmax_job job) {
  const cg_shape *shape = &job.logits->shape;
  int64_t rows = cg_shape_span(shape, 0, shape->rank - 1), classes = shape->dims[shape->rank - 1];
  if (classes > 0)
    cg_parallel_for(rows, cg_grain(8 * classes), cg_softmax_kernels()->rows[job.logits->dtype], &job);
}
