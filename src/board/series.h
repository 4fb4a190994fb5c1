// The points of one tag, in bounded memory. Their steps ascend.
//
// Once there are too many, they are cut into stretches of `stride` points. Of scalars, a stretch keeps its
// lowest, its highest and one that is not finite, so that spikes survive; of anything else, its first.
#pragma once

#include "base/growing.h"

enum { CG_MOST_SCALARS = 2048, CG_MOST_SAMPLES = 1024 };

typedef struct {
  int64_t step;
  double wall_time;
  int64_t ordinal; // how many points came before it, kept or not
  union {
    struct {
      double value;
      double mean, weight; // of the finite values that it stands for, and how many those are
    };
    struct { // anything but a scalar stays in its file
      int64_t offset, size;
      int file;
    };
  };
} cg_point;

typedef enum { CG_KEEP_SAMPLES, CG_KEEP_EXTREMES, CG_KEEP_ALL } cg_keeping;

// Start from zeroes and a `keeping`. Free `points.items`.
typedef struct {
  cg_keeping keeping;
  cg_growing points;
  int64_t count;  // kept or not
  int64_t stride; // 0 until it is thinned
  size_t settled; // this many points at the front are thinned already, and end with a whole stretch
} cg_series;

// Forgets the points at `step` and after. Returns whether there were any.
bool cg_series_cut(cg_series *series, int64_t step);

// The point supersedes those at its step and after. False when out of memory.
bool cg_series_add(cg_series *series, cg_point point);

// Copies the points, evenly thinned and with the last one, to room for all that are kept. Returns their
// count.
size_t cg_series_copy(const cg_series *series, cg_point *copy);
