// The board's HTTP server.
#include "board/http.h"

#include "bind/bind.h"
#include "bind/module.h"

static const char server_type[] = "cg.HttpServer";

static int close_server(lua_State *L) {
  cg_http_close(luaL_checkudata(L, 1, server_type));
  return 0;
}

// listen(host, port) -> a server, its port, and whether only this machine can reach it; or nil, code, message
static int listen_on(lua_State *L) {
  const char *host = cg_lua_check_text(L, 1, "a host");
  int port = (int)cg_lua_check_int(L, 2, 0, UINT16_MAX, "a port");
  cg_http_server *server = cg_lua_new_object(L, sizeof *server, server_type, close_server);
  cg_error error;
  if (!cg_http_listen(server, host, port, &error)) return cg_lua_push_failure(L, &error);
  lua_pushinteger(L, server->port);
  lua_pushboolean(L, server->is_loopback);
  return 3;
}

typedef struct {
  cg_http_request *request;
  const char *method, *path;
} exchange;

enum { HANDLER = 3, ARGUMENT_NAMES, ANSWER, MOST_HEADERS = 16 };

// answer(exchange, handler, the names of the arguments)
static int answer(lua_State *L) {
  const exchange *self = lua_touserdata(L, 1);
  lua_pushvalue(L, 2);
  lua_newtable(L);
  cg_lua_set_string(L, "method", self->method);
  cg_lua_set_string(L, "path", self->path);
  cg_lua_set_string(L, "host", cg_http_header(self->request, "Host"));
  lua_newtable(L);
  for (int k = 1; k <= (int)lua_objlen(L, 3); k++) {
    lua_rawgeti(L, 3, k);
    lua_pushstring(L, cg_http_argument(self->request, luaL_checkstring(L, -1)));
    lua_rawset(L, -3);
  }
  lua_setfield(L, -2, "query");
  lua_call(L, 1, 3);

  const char *headers[2 * MOST_HEADERS + 1] = {0}; // the table keeps them alive
  luaL_checktype(L, -2, LUA_TTABLE);
  lua_pushnil(L);
  for (int at = 0; lua_next(L, -3); at += 2) {
    if (at == 2 * MOST_HEADERS || lua_type(L, -2) != LUA_TSTRING || lua_type(L, -1) != LUA_TSTRING)
      cg_lua_raisef(L, CG_INTERNAL, "a response has at most %d headers, which are strings", MOST_HEADERS);
    headers[at] = lua_tostring(L, -2);
    headers[at + 1] = lua_tostring(L, -1);
    lua_pop(L, 1);
  }
  size_t size;
  const char *body = luaL_checklstring(L, -1, &size);
  cg_http_respond(self->request, (int)luaL_checkinteger(L, -3), headers, body, size);
  return 0;
}

// An error may not unwind through the library. It stays on the stack, and no more requests are answered.
static void on_request(void *context, cg_http_request *request, const char *method, const char *path) {
  lua_State *L = context;
  if (lua_gettop(L) > ANSWER) return;
  lua_pushvalue(L, ANSWER);
  lua_pushlightuserdata(L, &(exchange){request, method, path});
  lua_pushvalue(L, HANDLER);
  lua_pushvalue(L, ARGUMENT_NAMES);
  lua_pcall(L, 3, 0, 0);
}

// serve(server, milliseconds, function(request) -> status, headers, body; the names of the query's arguments)
static int serve(lua_State *L) {
  cg_http_server *server = luaL_checkudata(L, 1, server_type);
  int milliseconds = (int)cg_lua_check_int(L, 2, 0, INT32_MAX, "a timeout");
  luaL_checktype(L, HANDLER, LUA_TFUNCTION);
  luaL_checktype(L, ARGUMENT_NAMES, LUA_TTABLE);
  lua_settop(L, ARGUMENT_NAMES);
  lua_pushcfunction(L, answer);
  cg_http_serve(server, milliseconds, on_request, L);
  if (lua_gettop(L) > ANSWER) lua_error(L);
  cg_lua_check_interrupt(L);
  return 0;
}

const luaL_Reg cg_http_functions[] = {{"listen", listen_on}, {"serve", serve}, {NULL, NULL}};
