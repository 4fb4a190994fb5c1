#include "session/plan.h"

#include "tensor/list.h"

#include <stdlib.h>

static bool copy_request(cg_plan *plan, const cg_run *run) {
  plan->optimized = run->optimized;
  plan->fetch_count = run->fetch_count;
  plan->feed_count = run->feed_count;
  plan->fetches = cg_arena_copy(&plan->arena, run->fetches, (size_t)run->fetch_count * sizeof(cg_endpoint));
  plan->feeds = cg_arena_copy(&plan->arena, run->feeds, (size_t)run->feed_count * sizeof(cg_endpoint));
  plan->fetch_slots = CG_NEW(&plan->arena, int, run->fetch_count);
  plan->item_shapes = CG_NEW(&plan->arena, cg_shape, run->feed_count);
  for (int k = 0; plan->item_shapes && k < run->feed_count; k++)
    plan->item_shapes[k] = cg_list_usual_shape(run->feed_values[k]);
  return (plan->item_shapes && plan->fetches && plan->feeds && plan->fetch_slots) ||
         cg_fail_memory(run->error);
}

static bool optimize(cg_planner *planner) {
  return cg_split_sums(planner) && cg_rewrite_products(planner) && cg_fuse(planner);
}

cg_plan *cg_plan_make(cg_planner *planner) {
  cg_plan *plan = planner->plan = calloc(1, sizeof *plan);
  if (!plan) return (void)cg_fail_memory(planner->run->error), NULL;
  bool made = copy_request(plan, planner->run) && cg_prune(planner) && cg_schedule(planner) &&
              cg_simplify(planner) && cg_find_lifetimes(planner) && (!planner->optimize || optimize(planner));
  cg_arena_free(&planner->scratch);
  if (made) return plan;
  cg_plan_free(plan);
  return NULL;
}

void cg_plan_free(cg_plan *plan) {
  for (int slot = 0; plan->values && slot < plan->slot_count; slot++) cg_tensor_release(&plan->values[slot]);
  cg_arena_free(&plan->arena);
  free(plan);
}

static bool same_endpoints(const cg_endpoint *a, const cg_endpoint *b, int count) {
  for (int k = 0; k < count; k++)
    if (a[k].node != b[k].node || a[k].index != b[k].index) return false;
  return true;
}

bool cg_plan_serves(const cg_plan *plan, const cg_run *run) {
  if (plan->optimized != run->optimized || plan->fetch_count != run->fetch_count ||
      plan->feed_count != run->feed_count || !same_endpoints(plan->fetches, run->fetches, run->fetch_count) ||
      !same_endpoints(plan->feeds, run->feeds, run->feed_count))
    return false;
  for (int k = 0; k < run->feed_count; k++) {
    if (!cg_shape_equal(&plan->slots[k].shape, &run->feed_values[k]->shape)) return false;
    if (run->feed_values[k]->dtype != CG_VARIANT) continue;
    cg_shape items = cg_list_usual_shape(run->feed_values[k]);
    if (!cg_shape_equal(&plan->item_shapes[k], &items)) return false;
  }
  return true;
}
