#include "board/series.h"

#include <math.h>

// Moves what is kept of a stretch to `kept`, which is not after it, and returns how many points that is.
static size_t keep_extremes(const cg_point *stretch, size_t count, cg_point *kept) {
  size_t low = count, high = count, odd = count, kept_count = 0;
  long double sum = 0;
  double weight = 0;
  for (size_t k = 0; k < count; k++) {
    if (!isfinite(stretch[k].value)) {
      if (odd == count) odd = k;
      continue;
    }
    if (low == count || stretch[k].value < stretch[low].value) low = k;
    if (high == count || stretch[k].value > stretch[high].value) high = k;
    sum += (long double)stretch[k].mean * stretch[k].weight;
    weight += stretch[k].weight;
  }
  for (size_t k = 0; k < count; k++) {
    bool is_extreme = k == low || k == high;
    if (!is_extreme && k != odd && stretch[k].ordinal > 0) continue;
    cg_point *point = &kept[kept_count++];
    *point = stretch[k];
    if (!isfinite(point->value) || weight == 0) continue;
    point->mean = (double)(sum / weight);
    point->weight = !is_extreme ? 0 : low == high ? weight : weight / 2;
  }
  return kept_count;
}

// Thins the points that are not settled.
static void thin(cg_series *series) {
  cg_point *points = series->points.items;
  size_t count = series->points.count, kept = series->settled;
  for (size_t begin = kept, end; begin < count; begin = end) {
    int64_t limit = cg_round_up(points[begin].ordinal + 1, series->stride);
    for (end = begin; end < count && points[end].ordinal < limit;) end++;
    series->settled = kept; // the last stretch may yet grow
    if (series->keeping == CG_KEEP_EXTREMES)
      kept += keep_extremes(points + begin, end - begin, points + kept);
    else
      points[kept++] = points[begin];
  }
  series->points.count = kept;
}

static void make_room(cg_series *series) {
  size_t most = series->keeping == CG_KEEP_EXTREMES ? CG_MOST_SCALARS : CG_MOST_SAMPLES;
  if (series->keeping == CG_KEEP_ALL || series->points.count < most) return;
  if (series->stride > 0) thin(series);
  while (series->points.count > most / 4 * 3) {
    series->stride = cg_max(2 * series->stride, 2);
    series->settled = 0;
    thin(series);
  }
}

// How many points come before `step`, which lies after `before` and not after `after`. Those between the two
// are gone, and are taken to have been evenly spaced.
static int64_t count_before(int64_t step, const cg_point *before, const cg_point *after) {
  int64_t gap = after->ordinal - before->ordinal;
  long double share = ((long double)step - before->step) * gap / ((long double)after->step - before->step);
  return before->ordinal + cg_min(cg_max((int64_t)ceill(share), 1), gap);
}

bool cg_series_cut(cg_series *series, int64_t step) {
  const cg_point *points = series->points.items;
  size_t kept = series->points.count;
  while (kept > 0 && points[kept - 1].step >= step) kept--;
  if (kept == series->points.count) return false;
  series->count = kept > 0 ? count_before(step, &points[kept - 1], &points[kept]) : 0;
  series->points.count = kept;
  if (kept <= series->settled) { // a shorter series may need less thinning
    series->settled = 0;
    series->stride = 0;
  }
  return true;
}

bool cg_series_add(cg_series *series, cg_point point) {
  cg_series_cut(series, point.step);
  make_room(series);
  point.ordinal = series->count;
  if (!cg_growing_add(&series->points, &point, 1, sizeof point)) return false;
  series->count++;
  return true;
}

size_t cg_series_copy(const cg_series *series, cg_point *copy) {
  size_t count = series->points.count;
  if (count == 0) return 0;
  memcpy(copy, series->points.items, count * sizeof *copy);
  if (series->stride == 0) return count;
  cg_series but_last = *series;
  but_last.points = (cg_growing){copy, count - 1, count};
  thin(&but_last);
  copy[but_last.points.count] = copy[count - 1];
  return but_last.points.count + 1;
}
