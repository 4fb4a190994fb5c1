// The library's Lua modules, compiled into the program by scripts/embed.lua.
#pragma once

#include <lua.h>

typedef struct {
  const char *name;
  const unsigned char *bytecode;
  size_t size;
} cg_embedded_module;

extern const cg_embedded_module cg_embedded_modules[]; // ends with a NULL name

// Their chunk names start with this, which is how the library's frames are told from the user's.
#define CG_LIBRARY_SOURCE "=[cg]/"

// Makes `require` find them, before it looks at any file.
void cg_add_embedded_searcher(lua_State *L);
