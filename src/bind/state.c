// What a Session keeps besides its variables.
#include "bind/module.h"

const luaL_Reg cg_state_functions[] = {{NULL, NULL}};
