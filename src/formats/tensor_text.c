#include "formats/tensor_text.h"

#include "formats/decimal.h"

#include <float.h>
#include <inttypes.h>
#include <string.h>

static bool reads_back(const char *text, cg_dtype dtype, double value) {
  double storage;
  cg_tensor parsed = {.dtype = dtype, .data = &storage};
  return cg_parse_number(text, strlen(text), dtype, &storage) && cg_tensor_get_double(&parsed, 0) == value;
}

// With the usual number of digits if those tell it from its neighbours, and otherwise with enough.
static void put_real(FILE *out, cg_dtype dtype, double value) {
  bool is_single = dtype == CG_FLOAT32;
  cg_error text; // fprintf would follow the script's locale
  cg_error_set(&text, CG_OK, "%.*g", is_single ? FLT_DIG : DBL_DIG, value);
  if (!reads_back(text.message, dtype, value))
    cg_error_set(&text, CG_OK, "%.*g", is_single ? FLT_DECIMAL_DIG : DBL_DECIMAL_DIG, value);
  fputs(text.message, out);
}

// With C's escapes; bytes past ASCII stay as they are, for UTF-8.
static void put_string(FILE *out, const cg_string *string) {
  static const char special[] = "\n\r\t\"'\\", letters[] = "nrt\"'\\";
  for (size_t k = 0; k < cg_string_size(string); k++) {
    unsigned char byte = (unsigned char)string->data[k];
    const char *found = byte ? strchr(special, byte) : NULL;
    if (found)
      fprintf(out, "\\%c", letters[found - special]);
    else if (byte < ' ' || byte == 127)
      fprintf(out, "\\%03o", byte);
    else
      fputc(byte, out);
  }
}

static void put_element(FILE *out, const cg_tensor *tensor, int64_t at) {
  if (tensor->dtype == CG_STRING)
    put_string(out, cg_tensor_strings(tensor)[at]);
  else if (cg_is_floating(tensor->dtype))
    put_real(out, tensor->dtype, cg_tensor_get_double(tensor, at));
  else
    fprintf(out, "%" PRId64, cg_tensor_get_int(tensor, at));
}

// How many sub-arrays, short of the whole, start at this element. As many end before it.
static int edges_at(const cg_shape *shape, int64_t at) {
  int count = 0;
  for (int axis = 1; axis < shape->rank; axis++) count += at % cg_shape_span(shape, axis, shape->rank) == 0;
  return count;
}

static void put_repeated(FILE *out, char character, int count) {
  while (count-- > 0) fputc(character, out);
}

void cg_summarize_tensor(FILE *out, const cg_tensor *tensor, int64_t most) {
  int64_t count = cg_tensor_count(tensor), shown = most >= 0 && most < count ? most : count;
  fputc('[', out);
  for (int64_t at = 0; at < shown; at++) {
    int edges = edges_at(&tensor->shape, at);
    if (at > 0) put_repeated(out, edges ? ']' : ' ', edges ? edges : 1);
    put_repeated(out, '[', edges);
    put_element(out, tensor, at);
  }
  if (shown > 0 && tensor->shape.rank > 1) {
    if (edges_at(&tensor->shape, shown) == 0) fputs("...", out);
    put_repeated(out, ']', tensor->shape.rank - 1);
  }
  fputs(shown < count ? "...]" : "]", out);
}
