// What the ops share that turn the items of a list into the rows of one tensor, or back.
#pragma once

#include "ops/support/lists.h"

// The shape of `rows` items, one above the other.
bool cg_with_rows(cg_call *call, int64_t rows, cg_shape item, cg_shape *shape);

// Rows [first, first + count) of a tensor, borrowed; with `count` CG_ANY one row, without its axis.
cg_tensor cg_rows_of(const cg_tensor *tensor, int64_t first, int64_t count);

// Output 0 becomes the items at `indices`, or all if that is NULL. `shape` is what the caller knows of
// theirs.
bool cg_stack_items(cg_call *call, const cg_list *list, const cg_tensor *indices, cg_shape shape);

// Output 0 becomes the items joined along their first axis, and output 1 their lengths. Those of unwritten
// items come from `unwritten`, which may be NULL.
bool cg_concat_items(cg_call *call, const cg_list *list, const cg_tensor *unwritten);

// Checks that there is an index for each row, as far as that is known.
bool cg_check_scatter(const cg_call *call, int indices_input, int rows_input);

// Checks that the lengths add up to the rows. Both inputs must have their values.
bool cg_check_split(const cg_call *call, int rows_input, int lengths_input);
