// A hash table that finds a value among the elements of a tensor. As for ==, -0 equals 0 and NaN equals
// nothing.
#pragma once

#include "tensor/tensor.h"

enum { CG_NOWHERE = -1 };

typedef struct {
  const cg_tensor *elements; // borrowed
  cg_tensor slots;           // each a position in `elements`, or CG_NOWHERE
} cg_element_table;

// It starts empty, with room for all the elements. These are read only once their positions are in it.
bool cg_element_table_new(cg_element_table *table, const cg_tensor *elements, cg_error *error);
static inline void cg_element_table_free(cg_element_table *table) { cg_tensor_release(&table->slots); }

// The slot for element `at` of `x`, which has the table's type: the one with the position of an equal
// element, or else the free one where the caller may put such a position.
int64_t *cg_element_slot(const cg_element_table *table, const cg_tensor *x, int64_t at);
