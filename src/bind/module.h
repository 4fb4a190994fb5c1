// The Lua module cg.native.
#pragma once

#include <lauxlib.h>

// May be called again after the module was unloaded; objects made before stay valid.
int luaopen_cg_native(lua_State *L);

// The module's functions, by the file that defines them.
extern const luaL_Reg cg_array_functions[], cg_byte_functions[], cg_checkpoint_functions[],
    cg_example_functions[], cg_file_functions[], cg_format_functions[], cg_graph_functions[],
    cg_json_functions[], cg_line_functions[], cg_op_functions[], cg_proto_functions[], cg_random_functions[],
    cg_record_functions[], cg_session_functions[], cg_sort_functions[], cg_state_functions[],
    cg_system_functions[], cg_http_functions[], cg_run_functions[], cg_paint_functions[],
    cg_process_functions[], cg_world_functions[], cg_interrupt_functions[], cg_known_run_functions[];
