// The host's one random generator, which orders batches.
#include "base/entropy.h"
#include "bind/array.h"
#include "bind/module.h"
#include "kernels/twister.h"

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

static cg_tensor *push_new_array(lua_State *L, cg_dtype dtype, cg_shape shape) {
  cg_error error;
  cg_lua_collect_if_due(L);
  cg_tensor *array = cg_lua_new_array(L);
  if (!cg_tensor_new(array, dtype, shape, &error)) cg_lua_raise(L, &error);
  return array;
}

// random_permutation(count) -> an int64 Array
static int random_permutation(lua_State *L) {
  int64_t count = cg_lua_check_int(L, 1, 0, CG_MAX_ELEMENTS, "a count");
  cg_twister_permutation(generator(), push_new_array(L, CG_INT64, cg_vector_shape(count))->data, count);
  return 1;
}

const luaL_Reg cg_random_functions[] = {
    {"seed_random", seed_random}, {"random_permutation", random_permutation}, {NULL, NULL}};
