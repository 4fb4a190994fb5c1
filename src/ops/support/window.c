#include "ops/support/window.h"

#include <string.h>

typedef enum { VALID, SAME, EXPLICIT } padding_rule;

static const char *const axis_names[2] = {"height", "width"};

bool cg_check_data_format(const cg_call *call) {
  const char *format = cg_string_attr(call, "data_format");
  return strcmp(format, "NHWC") == 0 ||
         cg_invalid(call, "'data_format' must be \"NHWC\" in a node, not \"%s\"", format);
}

bool cg_four_axes_input(const cg_call *call, int input, const char *axes, cg_shape *shape) {
  return cg_with_rank(call, input, 4, shape) ||
         cg_invalid(call, "'%s' must have rank 4, [%s], but has shape %s", cg_in_name(call, input), axes,
                    CG_SHAPE_TEXT(cg_in(call, input)));
}

// A list with `each` values for each axis of NHWC. Those of N and C must be `least`; the others go to
// `values`.
static bool read_list(const cg_call *call, const char *name, int each, int64_t least, int64_t *values) {
  const cg_tensor *list = cg_list_attr(call, name);
  if (cg_tensor_count(list) != 4 * each)
    return cg_invalid(call, "'%s' must have %d values, but has %" PRId64, name, 4 * each,
                      cg_tensor_count(list));
  for (int at = 0; at < 4 * each; at++) {
    int64_t value = cg_tensor_get_int(list, at);
    bool is_spatial = at >= each && at < 3 * each;
    if (!is_spatial && value != least)
      return cg_invalid(call, "'%s' must be %" PRId64 " for the %s axis, not %" PRId64, name, least,
                        at < each ? "batch" : "channel", value);
    if (value < least || value > INT32_MAX)
      return cg_invalid(call, "'%s' must be from %" PRId64 " to %d, not %" PRId64, name, least, INT32_MAX,
                        value);
    if (is_spatial) values[at - each] = value;
  }
  return true;
}

bool cg_window_attr(const cg_call *call, const char *name, int64_t sizes[2]) {
  return read_list(call, name, 1, 1, sizes);
}

static bool read_padding(const cg_call *call, padding_rule *rule, int64_t amounts[4]) {
  const char *name = cg_string_attr(call, "padding");
  bool may_be_explicit = cg_has_attr(call, "explicit_paddings");
  *rule = strcmp(name, "SAME") == 0 ? SAME : strcmp(name, "VALID") == 0 ? VALID : EXPLICIT;
  if (*rule != EXPLICIT)
    return !may_be_explicit || cg_tensor_count(cg_list_attr(call, "explicit_paddings")) == 0 ||
           cg_invalid(call, "'explicit_paddings' must be empty when 'padding' is \"%s\"", name);
  if (!may_be_explicit || strcmp(name, "EXPLICIT") != 0)
    return cg_invalid(call, "'padding' must be \"SAME\" or \"VALID\", not \"%s\"", name);
  return read_list(call, "explicit_paddings", 2, 0, amounts);
}

// Fills in `windows`, and `before` for SAME padding, whose odd cell goes after the image.
static bool count_windows(const cg_call *call, const char *name, padding_rule rule, int64_t after,
                          cg_window_axis *axis) {
  if (axis->taps == 0 || axis->taps > INT32_MAX)
    return cg_invalid(call, "the window's %s must be from 1 to %d, not %" PRId64, name, INT32_MAX,
                      axis->taps);
  if (axis->cells == CG_ANY) return true;
  if (rule == SAME) axis->windows = cg_ceil_div(axis->cells, axis->stride);
  if (axis->taps == CG_ANY) return true;
  int64_t extent = cg_window_extent(axis), padded = axis->before + axis->cells + after;
  if (rule == SAME) {
    axis->before = cg_max((axis->windows - 1) * axis->stride + extent - axis->cells, 0) / 2;
    return true;
  }
  if (extent > padded)
    return cg_invalid(call,
                      "the window's %s of %" PRId64 "%s is more than the %simages' %s of %" PRId64
                      ". Use a smaller window, or \"SAME\" padding",
                      name, extent, axis->dilation > 1 ? ", with its dilation," : "",
                      rule == EXPLICIT ? "padded " : "", name, padded);
  axis->windows = (padded - extent) / axis->stride + 1;
  return true;
}

bool cg_place_window(const cg_call *call, const cg_shape *images, const int64_t taps[2], cg_window *window) {
  int64_t strides[2] = {1, 1}, dilations[2] = {1, 1}, padding[4] = {0};
  padding_rule rule;
  if (!cg_check_data_format(call) || !cg_window_attr(call, "strides", strides) ||
      !read_padding(call, &rule, padding) ||
      (cg_has_attr(call, "dilations") && !cg_window_attr(call, "dilations", dilations)))
    return false;
  *window = (cg_window){.batch = images->dims[0], .channels = images->dims[3]};
  for (int k = 0; k < 2; k++) {
    cg_window_axis *axis = k == 0 ? &window->y : &window->x;
    *axis = (cg_window_axis){images->dims[1 + k], CG_ANY, taps[k], strides[k], dilations[k], padding[2 * k]};
    if (!count_windows(call, axis_names[k], rule, padding[2 * k + 1], axis)) return false;
  }
  return true;
}

bool cg_four_sizes_from_input(cg_call *call, int input, cg_shape *shape) {
  if (!cg_shape_from_input(call, input, shape)) return false;
  if (shape->rank == CG_ANY) *shape = cg_shape_of_rank(4);
  return shape->rank == 4 ||
         cg_invalid(call, "'%s' must hold 4 sizes, but holds %d", cg_in_name(call, input), shape->rank);
}

bool cg_check_input_shape(const cg_call *call, int input, const char *what, cg_shape *expected) {
  if (!cg_shape_compatible(expected, cg_in(call, input)))
    return cg_invalid(call, "'%s' must have %s, %s, but has the shape %s", cg_in_name(call, input), what,
                      CG_SHAPE_TEXT(expected), CG_SHAPE_TEXT(cg_in(call, input)));
  return cg_shape_merge(expected, cg_in(call, input));
}
