// The files that the build puts into the program.
#pragma once

#include <lua.h>

typedef struct {
  const char *name;
  const char *bytes;
  size_t size;
} cg_embedded_file;

// The library's Lua modules as bytecode, the board's page, and the labs. Each list ends with a NULL name.
extern const cg_embedded_file cg_embedded_modules[], cg_embedded_page[], cg_embedded_labs[];

// The modules' chunk names start with this, which is how the library's frames are told from the user's.
#define CG_LIBRARY_SOURCE "=[cg]/"

// Makes `require` find the modules and cg.native, before it looks at any file.
void cg_add_embedded_searcher(lua_State *L);

// The rock's way in: adds that searcher, and gives it.
int luaopen_cg_embedded(lua_State *L);

// page_files() -> the contents of the page's files, by their paths in src/web
int cg_push_page_files(lua_State *L);

// lab_files() -> likewise, by their paths in examples/labs
int cg_push_lab_files(lua_State *L);
