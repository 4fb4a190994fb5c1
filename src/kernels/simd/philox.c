// Philox4x32-10 on several blocks at once. Each 32-bit word sits in the low half of a 64-bit lane, where the
// widening multiplication wants it; the high halves hold leftovers that nothing reads.
#include "kernels/random.h"
#include "kernels/simd/vector.h"

enum { CHAINS = CG_VECTOR_REGISTERS / 8, STEP_BLOCKS = CHAINS * CG_WIDE_LANES }; // chains hide the latency

CG_INLINE cg_words pair(cg_words low, cg_words high, bool as_floats) {
  cg_words both = (low & 0xFFFFFFFFU) | high << 32;
  return as_floats ? (cg_words)((cg_floats)(((cg_ints)both & 0x007FFFFF) | 0x3F800000) - 1.0F) : both;
}

CG_INLINE void generate_step(cg_stream stream, bool as_floats, uint64_t *pairs) {
  cg_words c0[CHAINS], c1[CHAINS], c2[CHAINS], c3[CHAINS], lanes;
  CG_UNROLLED_FOR (int lane = 0; lane < CG_WIDE_LANES; lane++) lanes[lane] = (uint64_t)lane;
  CG_UNROLLED_FOR (int k = 0; k < CHAINS; k++) {
    c0[k] = lanes + (stream.block + (uint64_t)k * CG_WIDE_LANES);
    c1[k] = c0[k] >> 32;
    c2[k] = (cg_words){0} + stream.seed2;
    c3[k] = c2[k] >> 32;
  }
  CG_UNROLLED_FOR (uint64_t round = 0; round < 10; round++) {
    uint64_t key0 = stream.seed + round * 0x9E3779B9U, key1 = (stream.seed >> 32) + round * 0xBB67AE85U;
    CG_UNROLLED_FOR (int k = 0; k < CHAINS; k++) {
      cg_words p = cg_multiply_low(c0[k], 0xD2511F53U), q = cg_multiply_low(c2[k], 0xCD9E8D57U);
      c0[k] = (q >> 32) ^ c1[k] ^ key0;
      c1[k] = q;
      c2[k] = (p >> 32) ^ c3[k] ^ key1;
      c3[k] = p;
    }
  }
  CG_UNROLLED_FOR (int64_t k = 0; k < CHAINS; k++)
    cg_store_interleaved(pairs + 2 * k * CG_WIDE_LANES, pair(c0[k], c1[k], as_floats),
                         pair(c2[k], c3[k], as_floats));
}

static void generate(cg_stream stream, int64_t blocks, bool as_floats, uint32_t *words) {
  for (int64_t at = 0; at < blocks; at += STEP_BLOCKS, stream.block += STEP_BLOCKS) {
    uint64_t pairs[2 * STEP_BLOCKS];
    generate_step(stream, as_floats, pairs);
    if (blocks - at >= STEP_BLOCKS)
      memcpy(words + 4 * at, pairs, sizeof pairs);
    else
      memcpy(words + 4 * at, pairs, (size_t)(blocks - at) * 16);
  }
}

const cg_philox_table CG_SIMD_TABLE(cg_philox_kernels) = {generate};
