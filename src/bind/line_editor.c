// Reading lines from a terminal.
#include "bind/module.h"

const luaL_Reg cg_line_functions[] = {{NULL, NULL}};
