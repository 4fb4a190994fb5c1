#include "kernels/local_response.h"

#include "base/parallel.h"

#include <string.h>

enum { COST_OF_POWER = 8 };

typedef struct {
  cg_local_response job;
  int64_t channels, cells, task_cells, scratch_bytes;
  char *scratch; // for each worker
} plan;

static void run_task(void *context, int64_t task, int worker) {
  const plan *p = context;
  int64_t begin = task * p->task_cells, end = cg_min(begin + p->task_cells, p->cells);
  char *scratch = memset(p->scratch + worker * p->scratch_bytes, 0, (size_t)p->scratch_bytes);
  cg_local_response_kernels()->cells[p->job.x->dtype](&p->job, p->channels, begin, end, scratch);
}

bool cg_local_response_apply(const cg_local_response *job, cg_error *error) {
  const cg_tensor *x = job->x;
  if (cg_tensor_count(x) == 0) return true;
  plan p = {*job, .channels = x->shape.dims[x->shape.rank - 1]};
  p.job.radius = cg_min(job->radius, p.channels - 1);
  p.cells = cg_tensor_count(x) / p.channels;
  p.task_cells = cg_grain(p.channels * COST_OF_POWER);
  p.scratch_bytes =
      cg_round_up(CG_LOCAL_RESPONSE_SCRATCH_ROWS * p.channels * (int64_t)cg_dtype_size(x->dtype), 64);
  cg_buffer *scratch = cg_buffer_new((size_t)(cg_thread_count() * p.scratch_bytes));
  if (!scratch) return cg_fail_memory(error);
  p.scratch = scratch->data;
  cg_parallel_tasks(cg_ceil_div(p.cells, p.task_cells), run_task, &p);
  cg_buffer_release(scratch);
  return true;
}
