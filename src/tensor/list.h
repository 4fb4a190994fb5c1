// Lists of tensors, behind variant handles. A list is a value, as a tensor is: it changes in place only while
// one handle holds it.
#pragma once

#include "tensor/handle.h"

// An item without data stands for zeros: of its own shape if it has a type, and otherwise it was never
// written.
typedef struct {
  cg_dtype dtype;
  cg_shape item_shape;  // what holds for every item
  cg_shape usual_shape; // that of each item ever set, if they all had one; otherwise of unknown rank
  bool has_had_items;
  int depth; // the most lists, one inside the other, that it has held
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

// Whatever sets an item must call this with its shape.
void cg_list_note_shape(cg_list *list, cg_shape shape);

// Shares `item`, if its shape fits. The index must be in range.
bool cg_list_set(cg_list *list, int64_t index, const cg_tensor *item, cg_error *error);

// Zeros in the shapes of a list's items, which take no memory.
bool cg_list_zeros_like(cg_tensor *handle, const cg_tensor *source, cg_error *error);

// What a plan may rely on when it is given this value: for a list the shape of all its items, if they have
// one, and for anything else an unknown shape.
cg_shape cg_list_usual_shape(const cg_tensor *value);
