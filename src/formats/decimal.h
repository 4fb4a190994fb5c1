// Numbers in text, read alike in every locale.
#pragma once

#include "tensor/dtype.h"

// Reads a float32, float64, int32 or int64 that fills the text but for spaces around it. Floats are rounded
// correctly, and may be inf or nan. False if it is no such number, or an integer out of range.
bool cg_parse_number(const char *text, size_t size, cg_dtype dtype, void *value);
