// Slices, and the gradient of a strided one.
#include "kernels/copy.h"
#include "ops/support/infer.h"

static bool infer_slice(cg_call *call) {
  cg_shape begin, size, from;
  if (!cg_shape_from_input(call, 1, &begin) || !cg_sizes_from_input(call, 2, &size)) return false;
  int rank = (int)cg_max(cg_in(call, 0)->rank, cg_max(begin.rank, size.rank));
  if (rank == CG_ANY) return true;
  cg_shape any = cg_shape_of_rank(rank);
  from = *cg_in(call, 0);
  if (!cg_shape_merge(&begin, &any) || !cg_shape_merge(&size, &any) || !cg_shape_merge(&from, &any))
    return cg_invalid(call, "'begin' and 'size' need one entry for each axis of shape %s",
                      CG_SHAPE_TEXT(cg_in(call, 0)));
  bool size_known = cg_known(call, 2);
  for (int axis = 0; axis < rank; axis++) {
    if (from.dims[axis] == CG_ANY || begin.dims[axis] == CG_ANY) continue;
    int64_t room = from.dims[axis] - begin.dims[axis];
    if (room < 0 || size.dims[axis] > room)
      return cg_invalid(call, "%" PRId64 " elements from position %" PRId64 " do not fit axis %d of shape %s",
                        size.dims[axis], begin.dims[axis], axis, CG_SHAPE_TEXT(&from));
    if (size_known && size.dims[axis] == -1) size.dims[axis] = room;
  }
  *cg_out(call, 0) = size;
  return true;
}

static bool run_slice(cg_call *call) {
  cg_copy copy = cg_copy_block(cg_out(call, 0), cg_out(call, 0), cg_in(call, 0));
  for (int axis = 0; axis < copy.rank; axis++)
    copy.from_offset += cg_tensor_get_int(call->inputs[1], axis) * copy.from_strides[axis];
  cg_copy_strided(&copy, &call->outputs[0], call->inputs[0]);
  return true;
}

// What a strided slice takes along each axis of its input, and the shape that results.
typedef struct {
  cg_shape from, lengths, result;
  int64_t starts[CG_MAX_RANK], steps[CG_MAX_RANK];
  int axis; // the next one of `from`
} selection;

static bool has_bit(const cg_call *call, const char *mask, int entry) {
  return cg_int_attr(call, mask) >> entry & 1;
}

static bool add_result_axis(const cg_call *call, selection *s, int64_t size) {
  if (!cg_check_rank(call, s->result.rank + 1)) return false;
  s->result.dims[s->result.rank++] = size;
  return true;
}

static void take(selection *s, int64_t start, int64_t step, int64_t length) {
  s->starts[s->axis] = start;
  s->steps[s->axis] = length > 1 ? step : 1;
  s->lengths.dims[s->axis++] = length;
}

static bool take_whole_axes(const cg_call *call, selection *s, int end) {
  while (s->axis < end) {
    int64_t size = s->from.dims[s->axis];
    take(s, 0, 1, size);
    if (!add_result_axis(call, s, size)) return false;
  }
  return true;
}

static bool take_index(cg_call *call, selection *s, int entry) {
  int64_t size = s->from.dims[s->axis],
          index = cg_known(call, 1) ? cg_tensor_get_int(call->inputs[1], entry) : 0;
  if (cg_known(call, 1) && size != CG_ANY && (index < -size || index >= size))
    return cg_invalid(call, "index %" PRId64 " is out of bounds for axis %d of shape %s", index, s->axis,
                      CG_SHAPE_TEXT(&s->from));
  take(s, index < 0 ? index + size : index, 1, 1);
  return true;
}

// One end of a range, counted from the start and clamped as in Python. False if it is not known.
static bool range_end(cg_call *call, int input, int entry, int64_t size, int64_t step, int64_t *position) {
  int64_t lowest = step > 0 ? 0 : -1, highest = lowest + size;
  if (has_bit(call, input == 1 ? "begin_mask" : "end_mask", entry)) {
    *position = (input == 1) == (step > 0) ? lowest : highest;
    return true;
  }
  if (!cg_known(call, input)) return false;
  int64_t given = cg_tensor_get_int(call->inputs[input], entry);
  *position = cg_max(lowest, cg_min(given < 0 ? given + size : given, highest));
  return true;
}

static bool take_range(cg_call *call, selection *s, int entry) {
  int64_t size = s->from.dims[s->axis],
          step = cg_known(call, 3) ? cg_tensor_get_int(call->inputs[3], entry) : 1;
  if (step == 0) return cg_invalid(call, "the step for axis %d is 0", s->axis);
  step = cg_max(step, -INT64_MAX);
  int64_t start = 0, stop = 0, length = CG_ANY;
  if (size != CG_ANY && cg_known(call, 3) && range_end(call, 1, entry, size, step, &start) &&
      range_end(call, 2, entry, size, step, &stop))
    length = cg_max(0, step > 0 ? cg_ceil_div(stop - start, step) : cg_ceil_div(start - stop, -step));
  take(s, start, step, length);
  return add_result_axis(call, s, length);
}

static bool count_entries(cg_call *call, int64_t *entries) {
  *entries = CG_ANY;
  for (int input = 1; input <= 3; input++) {
    cg_shape list;
    cg_known(call, input);
    if (!cg_with_rank(call, input, 1, &list)) return false;
    if (!cg_dim_merge(entries, list.dims[0]) || *entries > 2 * CG_MAX_RANK + 1)
      return cg_invalid(call, "'begin', 'end' and 'strides' must have one length, of at most %d",
                        2 * CG_MAX_RANK + 1);
  }
  return true;
}

// Inputs 1 to 3 of both ops are begin, end and strides. The result's rank is CG_ANY if too little is known.
static bool select_from(cg_call *call, const cg_shape *from, selection *s) {
  int64_t entries;
  *s = (selection){.from = *from, .lengths = *from, .result = CG_ANY_SHAPE};
  if (!count_entries(call, &entries)) return false;
  if (entries == CG_ANY || from->rank == CG_ANY) return true;
  int indexed_axes = 0, ellipses = 0;
  for (int entry = 0; entry < entries; entry++) {
    ellipses += has_bit(call, "ellipsis_mask", entry);
    indexed_axes += !has_bit(call, "ellipsis_mask", entry) && !has_bit(call, "new_axis_mask", entry);
  }
  if (ellipses > 1) return cg_invalid(call, "a slice can have only one '...'");
  if (indexed_axes > from->rank)
    return cg_invalid(call, "%d axes are sliced, but the shape is %s", indexed_axes, CG_SHAPE_TEXT(from));
  s->result.rank = 0;
  for (int entry = 0; entry < entries; entry++) {
    bool taken = has_bit(call, "ellipsis_mask", entry)
                     ? take_whole_axes(call, s, s->axis + from->rank - indexed_axes)
                 : has_bit(call, "new_axis_mask", entry)    ? add_result_axis(call, s, 1)
                 : has_bit(call, "shrink_axis_mask", entry) ? take_index(call, s, entry)
                                                            : take_range(call, s, entry);
    if (!taken) return false;
  }
  return take_whole_axes(call, s, from->rank);
}

static void apply_selection(const selection *s, int64_t *strides, int64_t *offset) {
  for (int axis = 0; axis < s->from.rank; axis++) {
    *offset += s->starts[axis] * strides[axis];
    strides[axis] *= s->steps[axis];
  }
}

static bool infer_strided_slice(cg_call *call) {
  selection s;
  if (!select_from(call, cg_in(call, 0), &s)) return false;
  *cg_out(call, 0) = s.result;
  return true;
}

static bool run_strided_slice(cg_call *call) {
  selection s;
  if (!select_from(call, cg_in(call, 0), &s)) return false;
  cg_copy copy = cg_copy_block(&s.lengths, &s.lengths, &s.from);
  apply_selection(&s, copy.from_strides, &copy.from_offset);
  cg_copy_strided(&copy, &call->outputs[0], call->inputs[0]);
  return true;
}

static bool infer_strided_slice_grad(cg_call *call) {
  selection s;
  if (!cg_shape_from_input(call, 0, cg_out(call, 0)) || !select_from(call, cg_out(call, 0), &s)) return false;
  return cg_shape_compatible(&s.result, cg_in(call, 4)) ||
         cg_invalid(call, "the slice has shape %s, but its gradient %s", CG_SHAPE_TEXT(&s.result),
                    CG_SHAPE_TEXT(cg_in(call, 4)));
}

static bool run_strided_slice_grad(cg_call *call) {
  selection s;
  if (!select_from(call, cg_out(call, 0), &s)) return false;
  cg_copy copy = cg_copy_block(&s.lengths, &s.from, &s.lengths);
  apply_selection(&s, copy.to_strides, &copy.to_offset);
  cg_fill_zeros(&call->outputs[0]);
  cg_copy_strided(&copy, &call->outputs[0], call->inputs[4]);
  return true;
}

#define STRIDED_ATTRS                                                                          \
  "T:any Index:index begin_mask:int=0 end_mask:int=0 ellipsis_mask:int=0 new_axis_mask:int=0 " \
  "shrink_axis_mask:int=0"

static cg_op ops[] = {
    {"Slice", "input:T begin:Index size:Index", "T", "T:any Index:index", infer_slice, run_slice,
     CG_OP_MOVES},
    {"StridedSlice", "input:T begin:Index end:Index strides:Index", "T", STRIDED_ATTRS, infer_strided_slice,
     run_strided_slice, CG_OP_MOVES},
    {"StridedSliceGrad", "shape:Index begin:Index end:Index strides:Index dy:T", "T", STRIDED_ATTRS,
     infer_strided_slice_grad, run_strided_slice_grad, CG_OP_MOVES},
};
CG_OP_FAMILY(slice, ops);
