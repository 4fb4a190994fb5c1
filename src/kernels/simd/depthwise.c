// The products of depthwise convolution, vectorized over the channels.
#include "kernels/depthwise.h"
#include "kernels/simd/vector.h"

// A function that runs `statement` for each product of an element X of the patches and an element W of the
// filter, which is a term of the output Y. The usual multiplier of 1 gets a loop without strides.
#define DEFINE_LOOP(name, type, statement)                                                         \
  static void name(const cg_tile *tile, void *filter, void *outputs, int64_t multiplier) {         \
    int64_t channels = tile->window->channels, taps = tile->window->y.taps * tile->window->x.taps; \
    for (int64_t row = 0; row < tile->count; row++) {                                              \
      for (int64_t tap = 0; tap < taps; tap++) {                                                   \
        type *x = (type *)tile->patches + (row * taps + tap) * channels;                           \
        type *w = (type *)filter + tap * channels * multiplier;                                    \
        type *y = (type *)outputs + row * channels * multiplier;                                   \
        if (multiplier == 1) {                                                                     \
          CG_VECTOR_FOR (int64_t c = 0; c < channels; c++) statement(x[c], w[c], y[c]);            \
          continue;                                                                                \
        }                                                                                          \
        for (int64_t c = 0, at = 0; c < channels; c++)                                             \
          for (int64_t m = 0; m < multiplier; m++, at++) statement(x[c], w[at], y[at]);            \
      }                                                                                            \
    }                                                                                              \
  }

#define TO_OUTPUTS(X, W, Y) Y += X * W
#define TO_PATCHES(X, W, Y) X += W * Y
#define TO_FILTER(X, W, Y) W += X * Y

#define DEFINE(dtype, type, ...)                                                                     \
  DEFINE_LOOP(add_to_outputs_##type, type, TO_OUTPUTS)                                               \
  DEFINE_LOOP(add_to_patches_##type, type, TO_PATCHES)                                               \
  DEFINE_LOOP(add_to_filter_##type, type, TO_FILTER)                                                 \
                                                                                                     \
  static void outputs_##type(const cg_tile *tile, void *filter, void *outputs, int64_t multiplier) { \
    memset(outputs, 0, (size_t)(tile->count * tile->window->channels * multiplier) * sizeof(type));  \
    add_to_outputs_##type(tile, filter, outputs, multiplier);                                        \
  }                                                                                                  \
                                                                                                     \
  static void patches_##type(const cg_tile *tile, void *filter, void *outputs, int64_t multiplier) { \
    memset(tile->patches, 0, (size_t)(tile->count * cg_patch_size(tile->window)) * sizeof(type));    \
    add_to_patches_##type(tile, filter, outputs, multiplier);                                        \
  }
CG_EACH_floating(DEFINE, )

#define ENTRY(dtype, type, ...) [dtype] = {outputs_##type, patches_##type, add_to_filter_##type},
const cg_depthwise_table CG_SIMD_TABLE(cg_depthwise_kernels) = {{CG_EACH_floating(ENTRY, )}};
