// The host's one random generator, which orders batches and serves cg.np.random.
#include "base/entropy.h"
#include "bind/array.h"
#include "bind/module.h"
#include "kernels/twister.h"

#include <string.h>

// Checkpoints hold both generators' states in these forms.
enum { NEXT = CG_TWISTER_WORDS, HAS_SPARE, SPARE, STATE_SIZE, LUA_WORDS = 4 };

static cg_twister twister;
static bool seeded;

static cg_twister *generator(void) {
  if (!seeded) cg_twister_seed(&twister, (uint32_t)cg_entropy());
  seeded = true;
  return &twister;
}

// seed_random(seed): nil asks for entropy
static int seed_random(lua_State *L) {
  bool has_seed = !lua_isnoneornil(L, 1);
  if (has_seed) cg_twister_seed(&twister, (uint32_t)cg_lua_check_int(L, 1, 0, UINT32_MAX, "a seed"));
  seeded = has_seed;
  return 0;
}

// random_permutation(count) -> an int64 Array
static int random_permutation(lua_State *L) {
  int64_t count = cg_lua_check_int(L, 1, 0, CG_MAX_ELEMENTS, "a count");
  cg_twister_permutation(generator(), cg_lua_allocate_array(L, CG_INT64, cg_vector_shape(count))->data,
                         count);
  return 1;
}

static cg_tensor *push_sample(lua_State *L, cg_dtype dtype) {
  cg_shape shape = cg_lua_check_shape(L, 1);
  luaL_argcheck(L, cg_shape_is_known(&shape), 1, "a size is unknown");
  return cg_lua_allocate_array(L, dtype, shape);
}

// random_reals(shape, normal) -> a float64 Array, standard normal or uniform in [0, 1)
static int random_reals(lua_State *L) {
  double (*draw)(cg_twister *) = lua_toboolean(L, 2) ? cg_twister_normal : cg_twister_uniform;
  cg_tensor *sample = push_sample(L, CG_FLOAT64);
  for (int64_t k = 0, count = cg_tensor_count(sample); k < count; k++)
    ((double *)sample->data)[k] = draw(generator());
  return 1;
}

// random_integers(shape, largest, bits) -> an int64 Array of 0 .. largest. `bits` is the width of the type
// that they are meant for: NumPy cuts several narrow values out of one word.
static int random_integers(lua_State *L) {
  enum { WORD_BITS = 32 };
  uint64_t largest = (uint64_t)cg_lua_check_int(L, 2, 0, INT64_MAX, "the width of the range"), word = 0;
  int bits = (int)cg_lua_check_int(L, 3, 1, 64, "a number of bits"), bits_left = 0;
  luaL_argcheck(L, bits >= WORD_BITS || largest >> bits == 0, 2, "too large for the type");
  cg_tensor *sample = push_sample(L, CG_INT64);
  uint64_t *values = sample->data;
  for (int64_t k = 0, count = cg_tensor_count(sample); k < count; k++) {
    if (bits >= WORD_BITS || largest == 0) {
      values[k] = cg_twister_up_to(generator(), largest);
      continue;
    }
    do {
      if (bits_left < bits) word = cg_twister_up_to(generator(), UINT32_MAX), bits_left = WORD_BITS;
      values[k] = word & UINT64_MAX >> __builtin_clzll(largest);
      word >>= bits;
      bits_left -= bits;
    } while (values[k] > largest);
  }
  return 1;
}

// random_state() -> an int64 Array: the words, the next one's position, whether there is a spare normal, its
// bits
static int random_state(lua_State *L) {
  const cg_twister *self = generator();
  int64_t *numbers = cg_lua_allocate_array(L, CG_INT64, cg_vector_shape(STATE_SIZE))->data;
  for (int k = 0; k < CG_TWISTER_WORDS; k++) numbers[k] = self->words[k];
  numbers[NEXT] = self->next;
  numbers[HAS_SPARE] = self->has_spare_normal;
  numbers[SPARE] = 0;
  if (self->has_spare_normal) memcpy(&numbers[SPARE], &self->spare_normal, sizeof(double));
  return 1;
}

static const int64_t *numbers_of(lua_State *L, int64_t count) {
  const cg_tensor *state = cg_lua_check_array(L, 1);
  return state->dtype == CG_INT64 && cg_tensor_count(state) == count ? state->data : NULL;
}

// set_random_state(Array, only_check) -> whether it is a state
static int set_random_state(lua_State *L) {
  const int64_t *numbers = numbers_of(L, STATE_SIZE);
  cg_twister state = {0};
  int zeros = 0; // with nothing else it would give only zeros, and a normal would never be found
  for (int k = 0; numbers && k < CG_TWISTER_WORDS; k++) {
    state.words[k] = (uint32_t)numbers[k];
    zeros += state.words[k] == 0;
  }
  bool is_valid =
      numbers && zeros < CG_TWISTER_WORDS / 2 && numbers[NEXT] >= 0 && numbers[NEXT] < CG_TWISTER_WORDS;
  if (is_valid && !lua_toboolean(L, 2)) {
    state.next = (int)numbers[NEXT];
    state.has_spare_normal = numbers[HAS_SPARE] != 0;
    memcpy(&state.spare_normal, &numbers[SPARE], sizeof(double));
    twister = state;
    seeded = true;
  }
  lua_pushboolean(L, is_valid);
  return 1;
}

// LuaJIT keeps the state of math.random in a userdata, its first upvalue. NULL if the script has replaced the
// function.
static void *lua_generator(lua_State *L) {
  lua_getglobal(L, "math");
  if (!lua_istable(L, -1)) return NULL;
  lua_getfield(L, -1, "random");
  bool is_found = lua_iscfunction(L, -1) && lua_getupvalue(L, -1, 1) && lua_type(L, -1) == LUA_TUSERDATA &&
                  lua_objlen(L, -1) == LUA_WORDS * sizeof(int64_t);
  return is_found ? lua_touserdata(L, -1) : NULL;
}

// lua_random_state() -> an int64 Array with the state of math.random, or nothing
static int lua_random_state(lua_State *L) {
  const void *words = lua_generator(L);
  if (!words) return 0;
  memcpy(cg_lua_allocate_array(L, CG_INT64, cg_vector_shape(LUA_WORDS))->data, words,
         LUA_WORDS * sizeof(int64_t));
  return 1;
}

// set_lua_random_state(Array, only_check) -> whether it is a state
static int set_lua_random_state(lua_State *L) {
  const int64_t *numbers = numbers_of(L, LUA_WORDS);
  void *words = numbers && !lua_toboolean(L, 2) ? lua_generator(L) : NULL;
  if (words) memcpy(words, numbers, LUA_WORDS * sizeof(int64_t));
  lua_pushboolean(L, numbers != NULL);
  return 1;
}

const luaL_Reg cg_random_functions[] = {{"random_state", random_state},
                                        {"set_random_state", set_random_state},
                                        {"lua_random_state", lua_random_state},
                                        {"set_lua_random_state", set_lua_random_state},
                                        {"seed_random", seed_random},
                                        {"random_permutation", random_permutation},
                                        {"random_reals", random_reals},
                                        {"random_integers", random_integers},
                                        {NULL, NULL}};
