// Lists of tensors, behind variant handles. A list is a value, as a tensor is: it changes in place only while
// one handle holds it.
#pragma once

#include "tensor/handle.h"

// An item without data stands for zeros: of its own shape if it has a type, and otherwise it was never
// written.
typedef struct {
  cg_dtype dtype;
  cg_shape item_shape; // what holds for every item
  int64_t count, capacity;
  cg_tensor *items;
} cg_list;

// Those that return a list give NULL for a failure.
cg_list *cg_list_new(cg_tensor *handle, cg_dtype dtype, cg_shape item_shape, int64_t count, cg_error *error);
cg_list *cg_list_copy(cg_tensor *handle, const cg_list *source, cg_error *error); // shares the items

// The list of a handle, which must hold items of this type, unless that is CG_NO_DTYPE.
cg_list *cg_list_of(const cg_tensor *handle, cg_dtype dtype, cg_error *error);

// Drops items from the end, or adds unwritten ones.
bool cg_list_resize(cg_list *list, int64_t count, cg_error *error);

// Shares `item`, if its shape fits. The index must be in range.
bool cg_list_set(cg_list *list, int64_t index, const cg_tensor *item, cg_error *error);

// Zeros in the shapes of a list's items, which take no memory.
bool cg_list_zeros_like(cg_tensor *handle, const cg_tensor *source, cg_error *error);
