// Reading and writing checkpoints.
#include "bind/module.h"

const luaL_Reg cg_checkpoint_functions[] = {{NULL, NULL}};
