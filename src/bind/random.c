// The host's one random generator, which orders batches and serves cg.np.random.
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

const luaL_Reg cg_random_functions[] = {{"seed_random", seed_random},
                                        {"random_permutation", random_permutation},
                                        {"random_reals", random_reals},
                                        {"random_integers", random_integers},
                                        {NULL, NULL}};
