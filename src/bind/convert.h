// From Lua values to tensors.
#pragma once

#include "bind/bind.h"

// Makes a new tensor from a number, boolean, string or Array, or from nested lists of them. With CG_NO_DTYPE,
// the first element decides the type, and a number gives float32. A value that the type cannot hold, such as
// a fraction for an integer, is an error. Never raises; after a failure `tensor` has no data.
bool cg_lua_to_tensor(lua_State *L, int index, cg_dtype dtype, cg_tensor *tensor, cg_error *error);
