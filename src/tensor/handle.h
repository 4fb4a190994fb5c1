// Handles: scalars of the types resource and variant, which stand for an object such as a queue or a list.
// The object lives in the tensor's buffer, so it is shared, counted and released as elements would be.
#pragma once

#include "tensor/tensor.h"

// Makes a handle to a zeroed object of `size` bytes, and returns that; NULL when out of memory.
void *cg_handle_new(cg_tensor *handle, cg_dtype dtype, const cg_object_class *object_class, size_t size,
                    cg_error *error);

// The object of a handle, or NULL with an error if it is of another class.
void *cg_handle_object(const cg_tensor *handle, const cg_object_class *object_class, cg_error *error);
