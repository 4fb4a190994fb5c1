// Non-maximum suppression: of boxes that overlap, the one with the best score stays.
#include "ops/support/infer.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

enum { BOXES, SCORES, MOST, MOST_OVERLAP, LEAST_SCORE };

static bool infer_suppression(cg_call *call) {
  cg_shape boxes, scores;
  *cg_out(call, 0) = cg_vector_shape(CG_ANY);
  if (!cg_with_rank(call, BOXES, 2, &boxes) || !cg_with_rank(call, SCORES, 1, &scores)) return false;
  if (!cg_with_scalars(call, MOST, LEAST_SCORE + 1)) return false;
  return (cg_dim_merge(&boxes.dims[1], 4) && cg_dim_merge(&boxes.dims[0], scores.dims[0]) &&
          boxes.dims[0] <= INT32_MAX) ||
         cg_invalid(call, "'boxes' and 'scores' must have the shapes [n, 4] and [n], but have %s and %s",
                    CG_SHAPE_TEXT(cg_in(call, BOXES)), CG_SHAPE_TEXT(cg_in(call, SCORES)));
}

// Intersection over union. A box may give its corners in either order.
static float overlap(const float *a, const float *b) {
  float area_a = 1, area_b = 1, shared = 1;
  for (int axis = 0; axis < 2; axis++) {
    float a_low = fminf(a[axis], a[axis + 2]), a_high = fmaxf(a[axis], a[axis + 2]);
    float b_low = fminf(b[axis], b[axis + 2]), b_high = fmaxf(b[axis], b[axis + 2]);
    area_a *= a_high - a_low;
    area_b *= b_high - b_low;
    shared *= fmaxf(fminf(a_high, b_high) - fmaxf(a_low, b_low), 0);
  }
  return area_a > 0 && area_b > 0 ? shared / (area_a + area_b - shared) : 0;
}

static int by_score(const void *a, const void *b, void *context) {
  const float *scores = context;
  int32_t i = *(const int32_t *)a, j = *(const int32_t *)b;
  if (scores[i] != scores[j]) return scores[i] > scores[j] ? -1 : 1;
  return (i > j) - (i < j);
}

static bool run_suppression(cg_call *call) {
  const float *boxes = call->inputs[BOXES]->data;
  float *scores = call->inputs[SCORES]->data;
  float most_overlap = *(const float *)call->inputs[MOST_OVERLAP]->data,
        least_score = *(const float *)call->inputs[LEAST_SCORE]->data;
  if (!(most_overlap >= 0 && most_overlap <= 1))
    return cg_invalid(call, "iou_threshold must be in [0, 1], but is %g", (double)most_overlap);
  int64_t count = cg_tensor_count(call->inputs[SCORES]), most = cg_tensor_get_int(call->inputs[MOST], 0);
  cg_tensor scratch;
  if (!cg_tensor_new(&scratch, CG_INT32, cg_vector_shape(count), call->error)) return false;
  int32_t *order = scratch.data;
  int64_t candidates = 0, picked = 0;
  for (int32_t box = 0; box < count; box++)
    if (scores[box] > least_score) order[candidates++] = box;
  qsort_r(order, (size_t)candidates, sizeof *order, by_score, scores);
  for (int64_t next = 0; next < candidates && picked < most; next++) {
    int64_t rival = 0;
    while (rival < picked &&
           !(overlap(boxes + 4 * (int64_t)order[rival], boxes + 4 * (int64_t)order[next]) > most_overlap))
      rival++;
    if (rival == picked) order[picked++] = order[next];
  }
  bool succeeded = cg_allocate_output(call, 0, cg_vector_shape(picked));
  if (succeeded) memcpy(call->outputs[0].data, order, (size_t)picked * sizeof *order);
  cg_tensor_release(&scratch);
  return succeeded;
}

static cg_op ops[] = {
    {"NonMaxSuppressionV3",
     "boxes:float32 scores:float32 max_output_size:int32 iou_threshold:float32 score_threshold:float32",
     "selected_indices:int32", "", infer_suppression, run_suppression, CG_OP_ALLOCATES},
};
CG_OP_FAMILY(boxes, ops);
