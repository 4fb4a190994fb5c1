// UTF-8 validation. One malformed tag stops TensorBoard from loading any run, so names are checked before
// they reach a file.
#pragma once

#include "base/common.h"

// Whether the bytes are well-formed UTF-8 without a NUL.
bool cg_is_utf8(const void *text, size_t size);
