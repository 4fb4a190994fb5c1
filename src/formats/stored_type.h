// The element types that TensorFlow's files may hold, ours among them.
#pragma once

#include "tensor/tensor.h"

typedef struct {
  const char *name;      // as in Python, such as "float16"
  const char *enum_name; // such as "DT_HALF"
  size_t size;           // of an element in a file; 0 if that varies
  cg_dtype read_as;      // the narrowest type of ours that holds every value, if any does
} cg_stored_type;

// For any number; one that TensorFlow does not define is "unknown".
const cg_stored_type *cg_stored_type_of(int number);

// Converts elements that have been read, in the stored type, into the start of the tensor's memory.
void cg_widen_stored_elements(int number, cg_tensor *tensor);
