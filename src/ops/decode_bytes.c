// From strings to numbers.
#include "formats/decimal.h"
#include "ops/support/infer.h"

#include <stdio.h>
#include <string.h>

// " (at offset 57 of 'a.bin')", or nothing for a string without an origin.
static const char *origin_of(const cg_string *string, char text[CG_PLACE_TEXT_SIZE + 16]) {
  if (string && string->file) snprintf(text, CG_PLACE_TEXT_SIZE + 16, " (at %s)", CG_PLACE_TEXT(string, 0));
  return text;
}
#define ORIGIN(string) origin_of(string, (char[CG_PLACE_TEXT_SIZE + 16]){0})

static bool infer_decode_raw(cg_call *call) {
  cg_shape *out = cg_out(call, 0);
  *out = *cg_in(call, 0);
  if (!cg_check_rank(call, out->rank + 1)) return false;
  if (out->rank != CG_ANY) cg_shape_insert(out, out->rank, CG_ANY);
  return true;
}

static void swap_bytes(char *bytes, size_t size, size_t width) {
  for (char *number = bytes; number < bytes + size; number += width) {
    for (size_t k = 0; k < width / 2; k++) {
      char kept = number[k];
      number[k] = number[width - 1 - k];
      number[width - 1 - k] = kept;
    }
  }
}

static bool run_decode_raw(cg_call *call) {
  cg_string *const *strings = cg_tensor_strings(call->inputs[0]);
  cg_tensor *out = &call->outputs[0];
  int64_t count = cg_tensor_count(call->inputs[0]);
  size_t size = count > 0 ? cg_string_size(strings[0]) : 0, width = cg_dtype_size(out->dtype);
  for (int64_t k = 1; k < count; k++)
    if (cg_string_size(strings[k]) != size)
      return cg_invalid(call,
                        "the strings must be equally long, but the first has %zu bytes, and the one at index "
                        "%" PRId64 "%s has %zu",
                        size, k, ORIGIN(strings[k]), cg_string_size(strings[k]));
  if (size % width != 0)
    return cg_invalid(call, "a string of %zu bytes%s is no whole number of %s values, which take %zu each",
                      size, ORIGIN(strings[0]), cg_dtype_name(out->dtype), width);
  cg_shape shape = *cg_in(call, 0);
  cg_shape_insert(&shape, shape.rank, (int64_t)(size / width));
  if (!cg_allocate_output(call, 0, shape)) return false;
  char *bytes = out->data;
  for (int64_t k = 0; k < count; k++) memcpy(bytes + (size_t)k * size, cg_string_data(strings[k]), size);
  if (cg_int_attr(call, "little_endian") != (__BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__))
    swap_bytes(bytes, cg_tensor_bytes(out), width);
  for (size_t k = 0; out->dtype == CG_BOOL && k < (size_t)count * size; k++) bytes[k] = (char)(bytes[k] != 0);
  return true;
}

static bool run_string_to_number(cg_call *call) {
  const cg_tensor *out = &call->outputs[0];
  size_t width = cg_dtype_size(out->dtype);
  for (int64_t k = 0, count = cg_tensor_count(out); k < count; k++) {
    const cg_string *text = cg_tensor_strings(call->inputs[0])[k];
    if (!cg_parse_number(cg_string_data(text), cg_string_size(text), out->dtype,
                         (char *)out->data + (size_t)k * width))
      return cg_invalid(call, "the string \"%.60s\"%s is no %s", cg_string_data(text), ORIGIN(text),
                        cg_dtype_name(out->dtype));
  }
  return true;
}

static cg_op ops[] = {
    {"DecodeRaw", "bytes:string", "out_type", "out_type:plain little_endian:bool=true", infer_decode_raw,
     run_decode_raw, CG_OP_ALLOCATES},
    {"StringToNumber", "string_tensor:string", "out_type", "out_type:floating|index=float32",
     cg_infer_like_input, run_string_to_number},
};
CG_OP_FAMILY(decode_bytes, ops);
