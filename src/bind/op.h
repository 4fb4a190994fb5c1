// Ops and their attributes, as Lua names them.
#pragma once

#include "bind/bind.h"
#include "graph/function.h"

// The op whose name is at `index`.
const cg_op *cg_lua_check_op(lua_State *L, int index);

// Fills `attrs`, zeroed and in the signature's order, from the map at `index` (or nil). A type is its number,
// and a kind that attr.h holds in `values` is an Array, which the attribute borrows.
void cg_lua_read_attrs(lua_State *L, int index, const cg_op *op, cg_attr attrs[CG_MAX_ATTRS]);
void cg_lua_push_attr(lua_State *L, cg_attr_kind kind, const cg_attr *attr);

// Pushes a userdata that will own the function stored through the result.
cg_function **cg_lua_new_function(lua_State *L);
