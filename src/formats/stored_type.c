#include "formats/stored_type.h"

#include <math.h>

enum { INT8 = 6, BFLOAT16 = 14, UINT16 = 17, HALF = 19, UINT32 = 22 };

static const cg_stored_type types[] = {
    [CG_NO_DTYPE] = {"unknown", "DT_INVALID"},
    [CG_FLOAT32] = {"float32", "DT_FLOAT", 4, CG_FLOAT32},
    [CG_FLOAT64] = {"float64", "DT_DOUBLE", 8, CG_FLOAT64},
    [CG_INT32] = {"int32", "DT_INT32", 4, CG_INT32},
    [CG_UINT8] = {"uint8", "DT_UINT8", 1, CG_UINT8},
    [CG_INT16] = {"int16", "DT_INT16", 2, CG_INT16},
    [INT8] = {"int8", "DT_INT8", 1, CG_INT16},
    [CG_STRING] = {"string", "DT_STRING", 0, CG_STRING},
    {"complex64", "DT_COMPLEX64", 8},
    [CG_INT64] = {"int64", "DT_INT64", 8, CG_INT64},
    [CG_BOOL] = {"bool", "DT_BOOL", 1, CG_BOOL},
    {"qint8", "DT_QINT8", 1},
    {"quint8", "DT_QUINT8", 1},
    {"qint32", "DT_QINT32", 4},
    [BFLOAT16] = {"bfloat16", "DT_BFLOAT16", 2, CG_FLOAT32},
    {"qint16", "DT_QINT16", 2},
    {"quint16", "DT_QUINT16", 2},
    [UINT16] = {"uint16", "DT_UINT16", 2, CG_INT32},
    {"complex128", "DT_COMPLEX128", 16},
    [HALF] = {"float16", "DT_HALF", 2, CG_FLOAT32},
    [CG_RESOURCE] = {"resource", "DT_RESOURCE"},
    [CG_VARIANT] = {"variant", "DT_VARIANT"},
    [UINT32] = {"uint32", "DT_UINT32", 4, CG_INT64},
    {"uint64", "DT_UINT64", 8},
};

const cg_stored_type *cg_stored_type_of(int number) {
  return &types[number > 0 && number < CG_COUNT(types) ? number : CG_NO_DTYPE];
}

static float from_half(uint16_t bits) {
  int exponent = bits >> 10 & 31, fraction = bits & 1023;
  float size = exponent == 31  ? (fraction ? NAN : INFINITY)
               : exponent == 0 ? ldexpf((float)fraction, -24)
                               : ldexpf((float)(fraction + 1024), exponent - 25);
  return bits >> 15 ? -size : size;
}

void cg_widen_stored_elements(int number, cg_tensor *tensor) {
  // From the last element, so that none is overwritten before it is read.
#define WIDEN(from, to, formula)                                  \
  for (int64_t at = cg_tensor_count(tensor) - 1; at >= 0; at--) { \
    from x = ((const from *)tensor->data)[at];                    \
    ((to *)tensor->data)[at] = formula;                           \
  }                                                               \
  break
  switch (number) {
  case CG_BOOL: WIDEN(uint8_t, uint8_t, x != 0);
  case INT8: WIDEN(uint8_t, int16_t, (int16_t)(x < 128 ? x : x - 256));
  case UINT16: WIDEN(uint16_t, int32_t, x);
  case UINT32: WIDEN(uint32_t, int64_t, x);
  case BFLOAT16: WIDEN(uint16_t, uint32_t, (uint32_t)x << 16);
  case HALF: WIDEN(uint16_t, float, from_half(x));
  default: break;
  }
}
