// The values of a node's attributes.
#pragma once

#include "tensor/tensor.h"

typedef enum {
  // held in `integer`
  CG_ATTR_INT,
  CG_ATTR_BOOL,
  CG_ATTR_TYPE,
  // held in `real`
  CG_ATTR_FLOAT,
  // held in `values`
  CG_ATTR_STRING,  // a string scalar
  CG_ATTR_TENSOR,  // any tensor
  CG_ATTR_SHAPE,   // int64 sizes, or the scalar -1 for an unknown rank
  CG_ATTR_SHAPES,  // int64 vector: for each shape its rank (or -1), then its sizes
  CG_ATTR_INTS,    // int64 vector
  CG_ATTR_TYPES,   // int64 vector
  CG_ATTR_FLOATS,  // float32 vector
  CG_ATTR_STRINGS, // string vector
  // held in `function`
  CG_ATTR_FUNCTION,
  CG_ATTR_KIND_COUNT
} cg_attr_kind;

// The fields that an attribute's kind does not use are zero.
typedef struct {
  bool is_set;
  float real;
  int64_t integer;
  cg_tensor *values; // never written to
  struct cg_function *function;
} cg_attr;

// The name that signatures use for the kind.
const char *cg_attr_kind_name(cg_attr_kind kind);

cg_shape cg_attr_as_shape(const cg_attr *attr);

// Reads the shape at `*position` of a list of shapes, which starts as 0, and moves on. False at the end.
bool cg_attr_next_shape(const cg_attr *attr, int64_t *position, cg_shape *shape);

bool cg_attr_equal(const cg_attr *a, const cg_attr *b);
uint64_t cg_attr_hash(const cg_attr *attr);
