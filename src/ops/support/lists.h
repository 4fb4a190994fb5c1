// What the ops on lists share.
#pragma once

#include "ops/support/infer.h"
#include "tensor/list.h"

// The shape that an input describes: sizes with -1 for unknown ones, or the scalar -1 for an unknown rank.
bool cg_item_shape_input(cg_call *call, int input, cg_shape *shape);

// An output is an item of input 0, of the shape that another input describes.
bool cg_infer_item(cg_call *call, int shape_input, int output);

// The list of input 0, which must hold the node's `element_dtype` if it has one, which is its first
// attribute. NULL is a failure.
const cg_list *cg_input_list(const cg_call *call);

// Makes output 0 that list, in place if the call owns it, for the kernel to change.
cg_list *cg_changed_list(cg_call *call);

bool cg_check_list_index(const cg_call *call, const cg_list *list, int64_t index);

// An item, with memory even if it stands for zeros. `shape` is what the caller knows of its shape.
bool cg_read_item(const cg_call *call, const cg_list *list, int64_t index, cg_shape shape, cg_tensor *item);

// Adds to an item of a list.
bool cg_add_item(const cg_call *call, cg_tensor *sum, const cg_tensor *term);

// Output 0 becomes the sum of the input lists, item by item.
bool cg_add_lists(cg_call *call);
