// Sorting the rows of a tensor. A row is a run along the last axis.
#pragma once

#include "tensor/tensor.h"

// Fills `order`, int64 and of x's shape, with the positions that sort each row. Equal elements keep their
// order, NaN comes last, and strings compare as bytes.
void cg_sort_order(const cg_tensor *x, cg_tensor *order);
