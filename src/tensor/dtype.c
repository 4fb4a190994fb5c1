#include "tensor/dtype.h"

#include <string.h>

static const struct {
  const char *name;
  size_t size;
} dtypes[CG_DTYPE_COUNT] = {
    [CG_FLOAT32] = {"float32", 4}, [CG_FLOAT64] = {"float64", 8}, [CG_INT32] = {"int32", 4},
    [CG_UINT8] = {"uint8", 1},     [CG_INT16] = {"int16", 2},     [CG_STRING] = {"string", sizeof(void *)},
    [CG_INT64] = {"int64", 8},     [CG_BOOL] = {"bool", 1},       [CG_RESOURCE] = {"resource", 1},
    [CG_VARIANT] = {"variant", 1},
};

const char *cg_dtype_name(int dtype) {
  return dtype > 0 && dtype < CG_DTYPE_COUNT ? dtypes[dtype].name : NULL;
}

cg_dtype cg_dtype_named(const char *name) {
  for (cg_dtype dtype = CG_FLOAT32; dtype < CG_DTYPE_COUNT; dtype++)
    if (dtypes[dtype].name && strcmp(dtypes[dtype].name, name) == 0) return dtype;
  return CG_NO_DTYPE;
}

size_t cg_dtype_size(cg_dtype dtype) { return dtypes[dtype].size; }
