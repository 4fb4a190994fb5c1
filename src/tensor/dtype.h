// Element types. The numbers are TensorFlow's DataType values, which is how files store them.
#pragma once

#include "base/common.h"

typedef enum {
  CG_NO_DTYPE = 0,
  CG_FLOAT32 = 1,
  CG_FLOAT64 = 2,
  CG_INT32 = 3,
  CG_UINT8 = 4,
  CG_INT16 = 5,
  CG_STRING = 7, // an element is a cg_string pointer
  CG_INT64 = 9,
  CG_BOOL = 10,     // one byte, 0 or 1
  CG_RESOURCE = 20, // a handle to an object that ops change, such as a queue
  CG_VARIANT = 21,  // a handle to a value that is no tensor, such as a list
  CG_DTYPE_COUNT
} cg_dtype;

// Each calls X(dtype, C type, ...) for the types of one class. The lower-case suffixes are the names that
// op signatures use for the same classes.
#define CG_EACH_floating(X, ...) X(CG_FLOAT32, float, __VA_ARGS__) X(CG_FLOAT64, double, __VA_ARGS__)
#define CG_EACH_integer(X, ...)     \
  X(CG_INT32, int32_t, __VA_ARGS__) \
  X(CG_INT64, int64_t, __VA_ARGS__) X(CG_INT16, int16_t, __VA_ARGS__) X(CG_UINT8, uint8_t, __VA_ARGS__)
#define CG_EACH_logical(X, ...) X(CG_BOOL, uint8_t, __VA_ARGS__)
#define CG_EACH_numeric(X, ...)    \
  CG_EACH_floating(X, __VA_ARGS__) \
  CG_EACH_integer(X, __VA_ARGS__)
#define CG_EACH_plain(X, ...)     \
  CG_EACH_numeric(X, __VA_ARGS__) \
  CG_EACH_logical(X, __VA_ARGS__)

// NULL for a number that is no type of ours.
const char *cg_dtype_name(int dtype);
cg_dtype cg_dtype_named(const char *name); // CG_NO_DTYPE for an unknown name
size_t cg_dtype_size(cg_dtype dtype);

static inline bool cg_is_floating(cg_dtype dtype) { return dtype == CG_FLOAT32 || dtype == CG_FLOAT64; }
static inline bool cg_is_index(cg_dtype dtype) { return dtype == CG_INT32 || dtype == CG_INT64; }
static inline bool cg_is_integer(cg_dtype dtype) {
  return cg_is_index(dtype) || dtype == CG_INT16 || dtype == CG_UINT8;
}
static inline bool cg_is_handle(cg_dtype dtype) { return dtype == CG_RESOURCE || dtype == CG_VARIANT; }
