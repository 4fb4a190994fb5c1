// libFuzzer as a Lua function, with the lines of Lua that run as part of its coverage. See fuzz.lua.
#include "tensor/buffer.h"

#include <luajit-2.1/lauxlib.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

int LLVMFuzzerRunDriver(int *count, char ***words, int (*test)(const uint8_t *data, size_t size));
size_t LLVMFuzzerMutate(uint8_t *data, size_t size, size_t room);
size_t LLVMFuzzerCustomMutator(uint8_t *data, size_t size, size_t room, unsigned seed);
cg_buffer *real_buffer_new(size_t bytes) __asm__("__real_cg_buffer_new");
cg_buffer *limited_buffer_new(size_t bytes) __asm__("__wrap_cg_buffer_new");
int cg_fuzz(lua_State *L);

enum { WORDS = 1, TEST, MUTATE, LARGEST_TENSOR, MAY_ASK_FOR_MORE }; // the arguments of cg_fuzz
enum { COUNTER_BITS = 16, MOST_WORDS = 64 };

static lua_State *state;
static size_t largest_tensor = SIZE_MAX;
static bool may_ask_for_more;
static uint32_t last_line;
__attribute__((used, section("__libfuzzer_extra_counters"))) static uint8_t counters[1 << COUNTER_BITS];

// Large tensors are mapped, so libFuzzer's limit on malloc does not see them.
cg_buffer *limited_buffer_new(size_t bytes) {
  if (bytes <= largest_tensor) return real_buffer_new(bytes);
  if (may_ask_for_more) return NULL;
  fprintf(stderr, "A small input asked for a tensor of %zu bytes.\n", bytes);
  abort();
}

// Counts each step from one line to another.
__attribute__((no_sanitize("coverage", "address", "undefined"))) static void count_line(lua_State *L,
                                                                                        lua_Debug *frame) {
  lua_getinfo(L, "S", frame);
  uint32_t line = ((uint32_t)(uintptr_t)frame->source * 31 + (uint32_t)frame->currentline) * 0x9E3779B1U;
  uint8_t *counter = &counters[(line ^ last_line) >> (32 - COUNTER_BITS)];
  *counter += *counter < UINT8_MAX;
  last_line = line >> 1;
}

// Leaves the function's result on the stack.
static void call(int function, const uint8_t *data, size_t size, unsigned seed) {
  lua_pushvalue(state, function);
  lua_pushlstring(state, (const char *)data, size);
  lua_pushnumber(state, seed);
  if (lua_pcall(state, 2, 1, 0) == 0) return;
  fprintf(stderr, "The harness failed: %s\n", lua_tostring(state, -1));
  abort();
}

static int test(const uint8_t *data, size_t size) {
  last_line = 0;
  lua_sethook(state, count_line, LUA_MASKLINE, 0);
  call(TEST, data, size, 0);
  lua_sethook(state, NULL, 0, 0);
  lua_pop(state, 1);
  return 0;
}

size_t LLVMFuzzerCustomMutator(uint8_t *data, size_t size, size_t room, unsigned seed) {
  call(MUTATE, data, size, seed);
  size_t new_size;
  const char *mutant = lua_tolstring(state, -1, &new_size);
  if (mutant && new_size <= room)
    memcpy(data, mutant, new_size);
  else
    new_size = LLVMFuzzerMutate(data, size, room);
  lua_pop(state, 1);
  return new_size;
}

// cg_fuzz(words, test, mutate, largest_tensor, may_ask_for_more) ends the process. `words` is libFuzzer's
// command line. `mutate(input, seed)` returns another input, or nil to leave that to libFuzzer.
int cg_fuzz(lua_State *L) {
  static char *list[MOST_WORDS + 1];
  char **words = list;
  int count = (int)lua_objlen(L, WORDS);
  luaL_argcheck(L, count <= MOST_WORDS, WORDS, "too many options");
  for (int k = 0; k < count; k++) {
    lua_rawgeti(L, WORDS, k + 1);
    words[k] = (char *)luaL_checkstring(L, -1); // the table keeps it alive
    lua_pop(L, 1);
  }
  state = L;
  largest_tensor = (size_t)luaL_checknumber(L, LARGEST_TENSOR);
  may_ask_for_more = lua_toboolean(L, MAY_ASK_FOR_MORE);
  signal(SIGALRM, SIG_DFL); // libFuzzer leaves alone a signal that has a handler
  signal(SIGINT, SIG_DFL);
  exit(LLVMFuzzerRunDriver(&count, &words, test));
}
