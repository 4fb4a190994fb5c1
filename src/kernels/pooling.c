#include "kernels/pooling.h"

#include "base/parallel.h"

void cg_pool(cg_pool_job job) {
  const cg_window *w = &job.window;
  int64_t positions = cg_window_positions(w);
  if (positions == 0 || w->channels == 0) return; // then there are no cells either
  cg_range_task *task = cg_pool_kernels()->range[job.dtype][job.form];
  if (job.form == CG_POOL_MAX_GRADIENT || job.form == CG_POOL_AVERAGE_GRADIENT) {
    int64_t blocks = cg_ceil_div(w->channels, CG_POOL_CHANNEL_BLOCK);
    cg_parallel_for(w->batch * blocks, cg_grain(w->y.cells * w->x.cells * w->channels / blocks), task, &job);
  } else {
    int64_t cells = cg_min(w->y.taps, w->y.cells) * cg_min(w->x.taps, w->x.cells);
    cg_parallel_for(positions, cg_grain(cells * w->channels), task, &job);
  }
}
