// Sorting for cg.np, which no op does for every type.
#include "kernels/sort.h"

#include "bind/array.h"
#include "bind/module.h"

// sort_order(array) -> the int64 positions that sort it along its last axis
static int sort_order(lua_State *L) {
  const cg_tensor *x = cg_lua_check_array(L, 1);
  cg_sort_order(x, cg_lua_allocate_array(L, CG_INT64, x->shape));
  return 1;
}

const luaL_Reg cg_sort_functions[] = {{"sort_order", sort_order}, {NULL, NULL}};
