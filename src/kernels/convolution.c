#include "kernels/convolution_methods.h"
#include "kernels/copy.h"
#include "kernels/padded_images.h"

enum { FEWEST_PART_POSITIONS = 128, MOST_PARTIAL_ELEMENTS = 1 << 23 };

int64_t cg_gradient_parts(const cg_convolution *c, int64_t slices) {
  int64_t most = cg_min(cg_window_positions(&c->window) / FEWEST_PART_POSITIONS,
                        cg_max(MOST_PARTIAL_ELEMENTS / cg_tensor_count(c->filter), 2));
  int64_t parts = 1;
  while (parts * slices < CG_GRADIENT_TASKS && 2 * parts <= most) parts *= 2;
  return parts;
}

bool cg_convolve(const cg_convolution *c, cg_error *error) {
  if (cg_tensor_count(c->images) == 0 || cg_tensor_count(c->filter) == 0 ||
      cg_tensor_count(c->outputs) == 0) {
    cg_fill_zeros(c->result == CG_CONVOLUTION_OUTPUTS  ? c->outputs
                  : c->result == CG_CONVOLUTION_IMAGES ? c->images
                                                       : c->filter);
    return true;
  }
  if (c->filter->dtype == CG_FLOAT32 && !c->depthwise && cg_padding_is_modest(&c->window)) {
    if (c->result != CG_CONVOLUTION_OUTPUTS && cg_sparse_convolution_pays(c))
      return cg_convolve_sparsely(c, error);
    if (c->result != CG_CONVOLUTION_IMAGES) return cg_convolve_directly(c, error);
  }
  return cg_convolve_by_patches(c, error);
}
