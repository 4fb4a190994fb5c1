#include "host/embedded.h"

#include "bind/module.h"

#include <lauxlib.h>
#include <string.h>

static int search(lua_State *L) {
  const char *name = luaL_checkstring(L, 1);
  if (strcmp(name, "cg.native") == 0) {
    lua_pushcfunction(L, luaopen_cg_native);
    return 1;
  }
  for (const cg_embedded_file *module = cg_embedded_modules; module->name; module++) {
    if (strcmp(module->name, name) != 0) continue;
    if (luaL_loadbuffer(L, module->bytes, module->size, name) != 0) lua_error(L);
    return 1;
  }
  return 0;
}

void cg_add_embedded_searcher(lua_State *L) {
  lua_getglobal(L, "package");
  lua_getfield(L, -1, "loaders");
  for (int k = (int)lua_objlen(L, -1); k >= 2; k--) { // package.preload stays first
    lua_rawgeti(L, -1, k);
    lua_rawseti(L, -2, k + 1);
  }
  lua_pushcfunction(L, search);
  lua_rawseti(L, -2, 2);
  lua_pop(L, 2);
}

int luaopen_cg_embedded(lua_State *L) {
  if (luaL_newmetatable(L, "cg.embedded")) cg_add_embedded_searcher(L); // once, though busted reloads modules
  lua_pushcfunction(L, search);
  return 1;
}

static int push_files(lua_State *L, const cg_embedded_file *files) {
  lua_newtable(L);
  for (const cg_embedded_file *file = files; file->name; file++) {
    lua_pushlstring(L, file->bytes, file->size);
    lua_setfield(L, -2, file->name);
  }
  return 1;
}

int cg_push_page_files(lua_State *L) { return push_files(L, cg_embedded_page); }
int cg_push_lab_files(lua_State *L) { return push_files(L, cg_embedded_labs); }
