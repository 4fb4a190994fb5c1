#include "bind/module.h"

#include "bind/array.h"
#include "bind/host_call.h"

#include <lualib.h>

// LuaJIT crashes when it compiles getmetatable(file), unless the metatable of files has this field. The
// library asks for the metatable of whatever it is given, and the answer stays the same.
static void guard_file_metatable(lua_State *L) {
  luaL_getmetatable(L, LUA_FILEHANDLE);
  if (lua_istable(L, -1)) {
    lua_pushvalue(L, -1);
    lua_setfield(L, -2, "__metatable");
  }
  lua_pop(L, 1);
}

int luaopen_cg_native(lua_State *L) {
  const luaL_Reg *const parts[] = {
      cg_array_functions,   cg_byte_functions,    cg_checkpoint_functions, cg_example_functions,
      cg_file_functions,    cg_format_functions,  cg_graph_functions,      cg_json_functions,
      cg_line_functions,    cg_op_functions,      cg_proto_functions,      cg_random_functions,
      cg_record_functions,  cg_session_functions, cg_sort_functions,       cg_state_functions,
      cg_system_functions,  cg_http_functions,    cg_run_functions,        cg_paint_functions,
      cg_process_functions, cg_world_functions,   cg_interrupt_functions,  cg_known_run_functions};
  guard_file_metatable(L);
  cg_lua_prepare_host(L);
  lua_newtable(L);
  for (int k = 0; k < CG_COUNT(parts); k++) luaL_register(L, NULL, parts[k]);
  cg_lua_set_string(L, "version", CG_VERSION);
  luaL_newmetatable(L, "cg.shared"); // finds or makes a table in the registry
  lua_setfield(L, -2, "shared");
  cg_lua_push_array_metatable(L);
  lua_setfield(L, -2, "array_metatable");
  return 1;
}
