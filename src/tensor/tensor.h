// A tensor: a type, a shape and row-major elements in a shared buffer.
//
// Shape inference uses the same struct for what is known of a tensor before it exists: the shape may then be
// partial, and `data` is NULL unless the value is known.
#pragma once

#include "base/error.h"
#include "tensor/buffer.h"
#include "tensor/dtype.h"
#include "tensor/shape.h"
#include "tensor/string.h"

typedef struct {
  cg_dtype dtype;
  bool partial; // inference only: the value is a list of sizes in which -1 stands for "unknown"
  cg_shape shape;
  void *data;        // points into `buffer`; not NULL for an empty tensor
  cg_buffer *buffer; // one owned reference
} cg_tensor;

static inline int64_t cg_tensor_count(const cg_tensor *tensor) { return cg_shape_count(&tensor->shape); }
static inline size_t cg_tensor_bytes(const cg_tensor *tensor) {
  return (size_t)cg_tensor_count(tensor) * cg_dtype_size(tensor->dtype);
}

// Whether nobody else can see a write to this tensor.
static inline bool cg_tensor_is_unique(const cg_tensor *tensor) {
  return tensor->buffer && tensor->buffer->references == 1;
}

// Gives memory to a tensor that has a type and a known shape. Numbers are uninitialized; strings are empty.
bool cg_tensor_allocate(cg_tensor *tensor, cg_error *error);
bool cg_tensor_new(cg_tensor *tensor, cg_dtype dtype, cg_shape shape, cg_error *error);

// Drops the value and keeps the type and shape.
static inline void cg_tensor_release(cg_tensor *tensor) {
  cg_buffer_release(tensor->buffer);
  tensor->buffer = NULL;
  tensor->data = NULL;
  tensor->partial = false;
}

// Another owner of the same elements.
static inline cg_tensor cg_tensor_share(const cg_tensor *tensor) {
  cg_buffer_retain(tensor->buffer);
  return *tensor;
}

// A view of one position along the first axis, which borrows the buffer.
static inline cg_tensor cg_tensor_row(const cg_tensor *tensor, int64_t row) {
  cg_tensor view = *tensor;
  cg_shape_remove(&view.shape, 0);
  view.data = (char *)view.data + (size_t)row * cg_tensor_bytes(&view);
  return view;
}

bool cg_tensor_clone(cg_tensor *copy, const cg_tensor *source, cg_error *error);

// Replaces shared elements by a private copy.
bool cg_tensor_make_unique(cg_tensor *tensor, cg_error *error);

// Overwrites elements [at, at + count of source) with those of `source`, which has the same type and may
// overlap them.
void cg_tensor_overwrite(cg_tensor *tensor, int64_t at, const cg_tensor *source);

// Takes a reference to each string, after the pointers were copied in as plain bytes.
void cg_tensor_retain_strings(cg_tensor *tensor);

// The same type, shape and bits.
bool cg_tensor_equal(const cg_tensor *a, const cg_tensor *b);

// Single elements of any type but string, converted as by a C cast. For parameters, not for loops over data.
double cg_tensor_get_double(const cg_tensor *tensor, int64_t at);
int64_t cg_tensor_get_int(const cg_tensor *tensor, int64_t at);
void cg_tensor_set_double(cg_tensor *tensor, int64_t at, double value);
void cg_tensor_set_int(cg_tensor *tensor, int64_t at, int64_t value);

static inline cg_string **cg_tensor_strings(const cg_tensor *tensor) { return tensor->data; }
