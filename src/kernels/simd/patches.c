// Copies between images and tiles of patches.
#include "kernels/patches.h"
#include "kernels/simd/vector.h"

// Rows of taps are often only a few floats long, too short to pay for a call of memcpy.
CG_INLINE void copy_run(char *to, const char *from, int64_t bytes, const int64_t size) {
  if (size % 4 != 0) {
    memcpy(to, from, (size_t)bytes);
    return;
  }
  int64_t at = 0;
  for (; at + CG_VECTOR_BYTES <= bytes; at += CG_VECTOR_BYTES) memcpy(to + at, from + at, CG_VECTOR_BYTES);
  int64_t rest = (bytes - at) / 4;
  if (rest > 0) cg_store_first((float *)(to + at), cg_load_first((const float *)(from + at), rest), rest);
}

// Runs the statement for each run of `length` elements that is contiguous both at `in_patch` and at
// `in_images`.
#define FOR_EACH_RUN(w, place, ys, xs)                                                           \
  for (int64_t run_taps = (w)->x.dilation == 1 ? (xs).end - (xs).begin : 1,                      \
               length = run_taps * (w)->channels, y = (ys).begin;                                \
       y < (ys).end; y++)                                                                        \
    for (int64_t x = (xs).begin, in_patch = (y * (w)->x.taps + x) * (w)->channels,               \
                 in_images = cg_cell_offset(w, (place).image, (ys).origin + y * (w)->y.dilation, \
                                            (xs).origin + x * (w)->x.dilation);                  \
         x < (xs).end; x += run_taps, in_patch += length, in_images += length * (w)->x.dilation)

CG_INLINE void gather(const cg_tile *tile, const char *images, const int64_t size) {
  const cg_window w = *tile->window;
  int64_t patch_bytes = cg_patch_size(&w) * size;
  cg_place place = cg_place_of(&w, tile->first);
  char *patch = tile->patches;
  for (int64_t left = tile->count; left > 0; left--, patch += patch_bytes, cg_place_advance(&w, &place)) {
    cg_taps ys = cg_taps_inside(&w.y, place.y), xs = cg_taps_inside(&w.x, place.x);
    if (ys.end - ys.begin < w.y.taps || xs.end - xs.begin < w.x.taps) memset(patch, 0, (size_t)patch_bytes);
    FOR_EACH_RUN(&w, place, ys, xs) {
      copy_run(patch + in_patch * size, images + in_images * size, length * size, size);
    }
  }
}

#define DEFINE(dtype, type, ...)                                                                             \
  static void gather_##type(const cg_tile *tile, const void *images) { gather(tile, images, sizeof(type)); } \
                                                                                                             \
  static inline void add_##type(type *to, const type *from, int64_t count) {                                 \
    CG_VECTOR_FOR (int64_t at = 0; at < count; at++) to[at] = (type)(to[at] + from[at]);                     \
  }                                                                                                          \
                                                                                                             \
  static void scatter_##type(const cg_tile *tile, void *images, int64_t low, int64_t high) {                 \
    const cg_window w = *tile->window;                                                                       \
    cg_place place = cg_place_of(&w, tile->first);                                                           \
    for (int64_t row = 0; row < tile->count; row++, cg_place_advance(&w, &place)) {                          \
      const type *patch = (const type *)tile->patches + row * cg_patch_size(&w);                             \
      cg_taps ys = cg_taps_within(&w.y, place.y, low, high), xs = cg_taps_inside(&w.x, place.x);             \
      FOR_EACH_RUN(&w, place, ys, xs) { add_##type((type *)images + in_images, patch + in_patch, length); }  \
    }                                                                                                        \
  }
CG_EACH_numeric(DEFINE, )

#define ENTRY(dtype, type, ...) [dtype] = {gather_##type, scatter_##type},
const cg_patch_table CG_SIMD_TABLE(cg_patch_kernels) = {{CG_EACH_numeric(ENTRY, )}};
