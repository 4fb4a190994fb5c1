// Tensors as TensorFlow's Print and Assert show them.
#pragma once

#include "tensor/tensor.h"

#include <stdio.h>

// Writes the first `most` elements in brackets, as in [[1 2][3...]...]; all of them if `most` is negative.
// The tensor is no handle.
void cg_summarize_tensor(FILE *out, const cg_tensor *tensor, int64_t most);
