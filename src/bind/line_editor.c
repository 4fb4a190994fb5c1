// Reading lines from standard input, with an editor on a terminal.
#include "base/interrupt.h"
#include "bind/bind.h"
#include "bind/editor.h"
#include "bind/keyboard.h"
#include "bind/module.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/ioctl.h>
#include <unistd.h>

enum { PROMPT = 1, HISTORY, ON_TAB };

// Takes a Ctrl-C that came before the prompt.
static bool was_interrupted(lua_State *L) {
  if (!cg_interrupted) return false;
  cg_lua_forget_interrupt(L);
  return true;
}

static int push_line(lua_State *L, const char *text, size_t size, bool interrupted) {
  if (interrupted)
    lua_pushboolean(L, false);
  else if (text)
    cg_lua_push_bytes(L, text, size - (size > 0 && text[size - 1] == '\n'));
  else
    lua_pushnil(L);
  return 1;
}

// read_line() -> a line; nil at the end of the input; false after Ctrl-C. It shares its buffer with io.read.
static int read_line(lua_State *L) {
  static char *text;
  static size_t room;
  cg_keyboard_catch_signals(false);
  bool early = was_interrupted(L);
  clearerr(stdin);
  ssize_t size = early ? -1 : getline(&text, &room, stdin);
  cg_keyboard_release_signals();
  return push_line(L, size > 0 ? text : NULL, (size_t)size, early || cg_keyboard_interrupted());
}

static const char *string_at(lua_State *L, int index) {
  return lua_type(L, index) == LUA_TSTRING ? lua_tostring(L, index) : NULL;
}

static cg_completion complete(void *context, const char *before_cursor, size_t size) {
  lua_State *L = context;
  lua_settop(L, ON_TAB);
  lua_pushvalue(L, ON_TAB);
  lua_pushlstring(L, before_cursor, size);
  if (lua_pcall(L, 1, 3, 0) != 0) return (cg_completion){0};
  return (cg_completion){(int)lua_tointeger(L, -3), string_at(L, -2), string_at(L, -1)};
}

// can_edit_line() -> whether there are libedit and a terminal
static int can_edit_line(lua_State *L) {
  lua_pushboolean(L, cg_editor_open());
  return 1;
}

// edit_line(prompt, history, on_tab) -> as read_line, but the text may have several lines
//
// on_tab(the text before the cursor) gives the fields of a cg_completion. An error in it only rings the bell.
static int edit_line(lua_State *L) {
  static bool is_editing;
  const char *prompt = cg_lua_check_text(L, PROMPT, "the prompt");
  luaL_checktype(L, HISTORY, LUA_TTABLE);
  luaL_checktype(L, ON_TAB, LUA_TFUNCTION);
  if (is_editing || !cg_editor_open()) cg_lua_raisef(L, CG_UNAVAILABLE, "no line can be edited now");
  cg_editor_clear_history();
  for (int k = 1; k <= (int)lua_objlen(L, HISTORY); k++) {
    lua_rawgeti(L, HISTORY, k);
    if (string_at(L, -1)) cg_editor_add_history(string_at(L, -1));
    lua_pop(L, 1);
  }
  cg_keyboard_catch_signals(true);
  bool early = was_interrupted(L);
  is_editing = true;
  const char *text = early ? NULL : cg_editor_read(prompt, complete, L);
  is_editing = false;
  cg_keyboard_release_signals();
  return push_line(L, text, text ? strlen(text) : 0, early || cg_keyboard_interrupted());
}

// terminal_size() -> the columns and rows of the terminal of standard output or error; nothing without one
static int terminal_size(lua_State *L) {
  struct winsize size;
  if (ioctl(STDOUT_FILENO, TIOCGWINSZ, &size) != 0 && ioctl(STDERR_FILENO, TIOCGWINSZ, &size) != 0) return 0;
  if (size.ws_col == 0 || size.ws_row == 0) return 0;
  lua_pushinteger(L, size.ws_col);
  lua_pushinteger(L, size.ws_row);
  return 2;
}

const luaL_Reg cg_line_functions[] = {{"read_line", read_line},
                                      {"can_edit_line", can_edit_line},
                                      {"edit_line", edit_line},
                                      {"terminal_size", terminal_size},
                                      {NULL, NULL}};
