#include "formats/tensor_slice.h"

#include <ctype.h>
#include <stdlib.h>

// Takes digits and then the character `end`.
static bool take_number(const char **text, char end, int64_t *number) {
  char *rest;
  if (!isdigit((unsigned char)**text)) return false;
  *number = strtoll(*text, &rest, 10);
  if (*rest != end) return false;
  *text = rest + (end != '\0');
  return true;
}

bool cg_tensor_slice_parse(const char *text, cg_tensor_slice *slice, cg_error *error) {
  const char *rest = text;
  *slice = (cg_tensor_slice){0};
  cg_shape *whole = &slice->whole;
  while (whole->rank < CG_MAX_RANK && take_number(&rest, ' ', &whole->dims[whole->rank])) whole->rank++;
  bool is_valid = whole->rank > 0;
  for (int axis = 0; is_valid && axis < whole->rank; axis++) {
    char end = axis + 1 < whole->rank ? ':' : '\0';
    slice->lengths[axis] = CG_ANY;
    if (rest[0] == '-' && rest[1] == end)
      rest += 1 + (end != '\0');
    else
      is_valid =
          take_number(&rest, ',', &slice->starts[axis]) && take_number(&rest, end, &slice->lengths[axis]);
  }
  return (is_valid && cg_shape_is_within_limit(whole) && cg_tensor_slice_fits(slice)) ||
         cg_fail(error, CG_INVALID_ARGUMENT,
                 "'%.200s' is not a shape and a slice within it, such as '10 5 2,4:-'", text);
}

bool cg_tensor_slice_parse_for(const char *text, const cg_shape *part, cg_tensor_slice *slice,
                               cg_error *error) {
  if (!cg_tensor_slice_parse(text, slice, error)) return false;
  cg_shape shape = cg_tensor_slice_shape(slice);
  return cg_shape_equal(&shape, part) ||
         cg_fail(error, CG_INVALID_ARGUMENT, "the slice '%s' does not have the shape %s of its value", text,
                 CG_SHAPE_TEXT(part));
}

bool cg_tensor_slice_fits(const cg_tensor_slice *slice) {
  for (int axis = 0; axis < slice->whole.rank; axis++) {
    int64_t start = slice->starts[axis], length = slice->lengths[axis];
    if (length == CG_ANY ? start != 0 : start < 0 || length < 0 || length > slice->whole.dims[axis] - start)
      return false;
  }
  return true;
}

cg_shape cg_tensor_slice_shape(const cg_tensor_slice *slice) {
  cg_shape shape = slice->whole;
  for (int axis = 0; axis < shape.rank; axis++)
    if (slice->lengths[axis] != CG_ANY) shape.dims[axis] = slice->lengths[axis];
  return shape;
}

// TensorFlow's OrderedCode for a number from -1 to 2^55: big-endian, after a 1 bit for each of its bytes.
static char *put_ordered(char *out, int64_t number) {
  int size = 1;
  while (number >= (int64_t)1 << (7 * size - 1)) size++;
  uint64_t bits = (uint64_t)number ^ (((uint64_t)1 << size) - 1) << 7 * size;
  while (size-- > 0) *out++ = (char)(bits >> 8 * size);
  return out;
}

cg_span cg_tensor_slice_key(cg_span name, const cg_tensor_slice *slice, cg_arena *arena) {
  char *key = CG_NEW(arena, char, 2 * name.size + 5 + 2 * CG_MAX_RANK * sizeof(int64_t));
  if (!key) return (cg_span){0};
  char *end = key + 1;
  for (size_t at = 0; at < name.size; at++) {
    *end++ = name.data[at];
    if (name.data[at] == '\0' || name.data[at] == '\xFF') *end++ = (char)~name.data[at];
  }
  int rank = slice->whole.rank;
  end = mempcpy(end, (char[]){0, 1, (char)(rank > 0), (char)rank}, rank > 0 ? 4 : 3);
  for (int axis = 0; axis < rank; axis++)
    end = put_ordered(put_ordered(end, slice->starts[axis]), slice->lengths[axis]);
  return (cg_span){key, (size_t)(end - key)};
}

// Goes by rows of the last axis.
static void copy(const cg_tensor_slice *slice, const cg_tensor *from, cg_tensor *to, bool to_whole) {
  cg_shape part = cg_tensor_slice_shape(slice);
  int64_t strides[CG_MAX_RANK], count = cg_shape_count(&part);
  int64_t width = part.rank > 0 ? part.dims[part.rank - 1] : 1;
  cg_shape_strides(&slice->whole, strides);
  cg_tensor row = {.dtype = from->dtype, .shape = cg_vector_shape(width)};
  for (int64_t in_part = 0; in_part < count; in_part += width) {
    int64_t in_whole = 0, rest = in_part;
    for (int axis = part.rank - 1; axis >= 0; rest /= part.dims[axis--])
      in_whole += (slice->starts[axis] + rest % part.dims[axis]) * strides[axis];
    row.data = (char *)from->data + (size_t)(to_whole ? in_part : in_whole) * cg_dtype_size(from->dtype);
    cg_tensor_overwrite(to, to_whole ? in_whole : in_part, &row);
  }
}

void cg_tensor_slice_insert(const cg_tensor_slice *slice, const cg_tensor *part, cg_tensor *whole) {
  copy(slice, part, whole, true);
}

void cg_tensor_slice_extract(const cg_tensor_slice *slice, const cg_tensor *whole, cg_tensor *part) {
  copy(slice, whole, part, false);
}
