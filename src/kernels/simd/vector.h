// The compiler's vector types at the width of the instruction set being built, and the few operations that
// need intrinsics. No other file uses intrinsics for vectors.
#pragma once

#include "base/common.h"

#include <string.h>

#if defined(CG_SIMD_AVX512)
#include <immintrin.h>
#define CG_VECTOR_BYTES 64
#define CG_VECTOR_REGISTERS 32
#define CG_SIMD_TABLE(name) name##_avx512
#elif defined(CG_SIMD_AVX2)
#include <immintrin.h>
#define CG_VECTOR_BYTES 32
#define CG_VECTOR_REGISTERS 16
#define CG_SIMD_TABLE(name) name##_avx2
#else
#ifdef CG_WIDE_GENERIC // a test build: the tails of 16-lane code, on any CPU
#define CG_VECTOR_BYTES 64
#else
#define CG_VECTOR_BYTES 16
#endif
#define CG_VECTOR_REGISTERS 16
#define CG_SIMD_TABLE(name) name##_generic
#endif

#define CG_INLINE static inline __attribute__((always_inline))
#define CG_UNROLLED_FOR(...) _Pragma("GCC unroll 16") for (__VA_ARGS__)

// Promises that a loop's iterations are independent, which holds when the output is exactly an input too.
#define CG_VECTOR_FOR(...) _Pragma("omp simd") for (__VA_ARGS__)

enum { CG_LANES = CG_VECTOR_BYTES / 4, CG_WIDE_LANES = CG_VECTOR_BYTES / 8 };

typedef float cg_floats __attribute__((vector_size(CG_VECTOR_BYTES)));
typedef int32_t cg_ints __attribute__((vector_size(CG_VECTOR_BYTES))); // also comparisons: -1 or 0
typedef double cg_doubles __attribute__((vector_size(CG_VECTOR_BYTES)));
typedef uint64_t cg_words __attribute__((vector_size(CG_VECTOR_BYTES)));

CG_INLINE cg_floats cg_load(const float *from) {
  cg_floats v;
  memcpy(&v, from, sizeof v);
  return v;
}

CG_INLINE void cg_store(float *to, cg_floats v) { memcpy(to, &v, sizeof v); }

#if defined(CG_SIMD_AVX2)
CG_INLINE __m256i cg_first_lanes(int64_t count) {
  return (__m256i)((cg_ints){0, 1, 2, 3, 4, 5, 6, 7} < (int32_t)count);
}
#endif

// These two touch only the first `count` floats, at most CG_LANES. The other lanes load as zeros.
CG_INLINE cg_floats cg_load_first(const float *from, int64_t count) {
#if defined(CG_SIMD_AVX512)
  return (cg_floats)_mm512_maskz_loadu_ps((__mmask16)((1U << count) - 1), from);
#elif defined(CG_SIMD_AVX2)
  return (cg_floats)_mm256_maskload_ps(from, cg_first_lanes(count));
#else
  cg_floats v = {0};
  memcpy(&v, from, (size_t)count * sizeof(float));
  return v;
#endif
}

CG_INLINE void cg_store_first(float *to, cg_floats v, int64_t count) {
#if defined(CG_SIMD_AVX512)
  _mm512_mask_storeu_ps(to, (__mmask16)((1U << count) - 1), (__m512)v);
#elif defined(CG_SIMD_AVX2)
  _mm256_maskstore_ps(to, cg_first_lanes(count), (__m256)v);
#else
  memcpy(to, &v, (size_t)count * sizeof(float));
#endif
}

CG_INLINE cg_floats cg_load_up_to(const float *from, int64_t count) {
  return count >= CG_LANES ? cg_load(from) : cg_load_first(from, count);
}

CG_INLINE void cg_store_up_to(float *to, cg_floats v, int64_t count) {
  if (count >= CG_LANES)
    cg_store(to, v);
  else
    cg_store_first(to, v, count);
}

// a[0], b[0], a[1], b[1], ... from the lower halves, or from the upper ones.
CG_INLINE cg_floats cg_interleave(cg_floats a, cg_floats b, const bool upper) {
#if CG_VECTOR_BYTES == 64
  return upper ? __builtin_shufflevector(a, b, 8, 24, 9, 25, 10, 26, 11, 27, 12, 28, 13, 29, 14, 30, 15, 31)
               : __builtin_shufflevector(a, b, 0, 16, 1, 17, 2, 18, 3, 19, 4, 20, 5, 21, 6, 22, 7, 23);
#elif CG_VECTOR_BYTES == 32
  return upper ? __builtin_shufflevector(a, b, 4, 12, 5, 13, 6, 14, 7, 15)
               : __builtin_shufflevector(a, b, 0, 8, 1, 9, 2, 10, 3, 11);
#else
  return upper ? __builtin_shufflevector(a, b, 2, 6, 3, 7) : __builtin_shufflevector(a, b, 0, 4, 1, 5);
#endif
}

CG_INLINE void cg_transpose_square(cg_floats rows[CG_LANES]) {
#if defined(CG_SIMD_AVX2) // whose shuffles are cheap only within each half
  cg_floats pairs[8], quads[8];
  CG_UNROLLED_FOR (int k = 0; k < 8; k += 2) {
    pairs[k] = (cg_floats)_mm256_unpacklo_ps((__m256)rows[k], (__m256)rows[k + 1]);
    pairs[k + 1] = (cg_floats)_mm256_unpackhi_ps((__m256)rows[k], (__m256)rows[k + 1]);
  }
  CG_UNROLLED_FOR (int k = 0; k < 8; k += 2) {
    int from = k / 4 * 4 + k / 2 % 2;
    quads[k] = __builtin_shufflevector(pairs[from], pairs[from + 2], 0, 1, 8, 9, 4, 5, 12, 13);
    quads[k + 1] = __builtin_shufflevector(pairs[from], pairs[from + 2], 2, 3, 10, 11, 6, 7, 14, 15);
  }
  CG_UNROLLED_FOR (int k = 0; k < 4; k++) {
    rows[k] = __builtin_shufflevector(quads[k], quads[k + 4], 0, 1, 2, 3, 8, 9, 10, 11);
    rows[k + 4] = __builtin_shufflevector(quads[k], quads[k + 4], 4, 5, 6, 7, 12, 13, 14, 15);
  }
#else
  CG_UNROLLED_FOR (int span = 1; span < CG_LANES; span *= 2) {
    cg_floats mixed[CG_LANES];
    CG_UNROLLED_FOR (int k = 0; k < CG_LANES; k++)
      mixed[k] = cg_interleave(rows[k / 2], rows[k / 2 + CG_LANES / 2], k % 2);
    CG_UNROLLED_FOR (int k = 0; k < CG_LANES; k++) rows[k] = mixed[k];
  }
#endif
}

CG_INLINE float cg_sum_of_lanes(cg_floats v) {
  CG_UNROLLED_FOR (int span = 1; span < CG_LANES; span *= 2)
    v = cg_interleave(v, v, false) + cg_interleave(v, v, true);
  return v[0];
}

CG_INLINE cg_floats cg_splat(float x) { return x - (cg_floats){0}; }

CG_INLINE cg_floats cg_choose(cg_ints mask, cg_floats yes, cg_floats no) {
  return (cg_floats)((mask & (cg_ints)yes) | (~mask & (cg_ints)no));
}

// CG_WIDE_LANES floats, widened.
CG_INLINE cg_doubles cg_load_widened(const float *from) {
#if defined(CG_SIMD_AVX512)
  return (cg_doubles)_mm512_cvtps_pd(_mm256_loadu_ps(from));
#elif defined(CG_SIMD_AVX2)
  return (cg_doubles)_mm256_cvtps_pd(_mm_loadu_ps(from));
#else
  cg_doubles wide;
  for (int lane = 0; lane < CG_WIDE_LANES; lane++) wide[lane] = from[lane];
  return wide;
#endif
}

// a * b + c, fused where the instruction set can. The compiler is told never to fuse by itself.
CG_INLINE cg_floats cg_multiply_add(cg_floats a, cg_floats b, cg_floats c) {
#if defined(CG_SIMD_AVX512)
  return (cg_floats)_mm512_fmadd_ps((__m512)a, (__m512)b, (__m512)c);
#elif defined(CG_SIMD_AVX2)
  return (cg_floats)_mm256_fmadd_ps((__m256)a, (__m256)b, (__m256)c);
#else
  return a * b + c;
#endif
}

// Each gives `b` where either is NaN.
CG_INLINE cg_floats cg_smaller(cg_floats a, cg_floats b) {
#if defined(CG_SIMD_AVX512)
  return (cg_floats)_mm512_min_ps((__m512)a, (__m512)b);
#elif defined(CG_SIMD_AVX2)
  return (cg_floats)_mm256_min_ps((__m256)a, (__m256)b);
#else
  return cg_choose(a < b, a, b);
#endif
}

CG_INLINE cg_floats cg_larger(cg_floats a, cg_floats b) {
#if defined(CG_SIMD_AVX512)
  return (cg_floats)_mm512_max_ps((__m512)a, (__m512)b);
#elif defined(CG_SIMD_AVX2)
  return (cg_floats)_mm256_max_ps((__m256)a, (__m256)b);
#else
  return cg_choose(a > b, a, b);
#endif
}

// A bit for each lane in which the two differ.
CG_INLINE unsigned cg_differing_lanes(cg_ints a, cg_ints b) {
#if defined(CG_SIMD_AVX512)
  __mmask16 lanes = _mm512_cmpneq_epi32_mask((__m512i)a, (__m512i)b);
  // GCC 12 takes a comparison and the widening of its mask for one step. If that spills, it stores 16 bits
  // and loads 32. This keeps the two apart.
  __asm__("" : "+k"(lanes));
  return lanes;
#elif defined(CG_SIMD_AVX2)
  return (unsigned)_mm256_movemask_ps((__m256)(a != b));
#else
  unsigned lanes = 0;
  for (int lane = 0; lane < CG_LANES; lane++) lanes |= (unsigned)(a[lane] != b[lane]) << lane;
  return lanes;
#endif
}

// The full products of each lane's low 32 bits with `factor`.
CG_INLINE cg_words cg_multiply_low(cg_words a, uint32_t factor) {
#if defined(CG_SIMD_AVX512)
  return (cg_words)_mm512_mul_epu32((__m512i)a, _mm512_set1_epi64(factor));
#elif defined(CG_SIMD_AVX2)
  return (cg_words)_mm256_mul_epu32((__m256i)a, _mm256_set1_epi64x(factor));
#else
  return (a & 0xFFFFFFFFU) * factor;
#endif
}

// Stores a[0], b[0], a[1], b[1], ...
CG_INLINE void cg_store_interleaved(uint64_t *to, cg_words a, cg_words b) {
#if CG_VECTOR_BYTES == 64
  cg_words first = __builtin_shufflevector(a, b, 0, 8, 1, 9, 2, 10, 3, 11);
  cg_words second = __builtin_shufflevector(a, b, 4, 12, 5, 13, 6, 14, 7, 15);
#elif CG_VECTOR_BYTES == 32
  cg_words first = __builtin_shufflevector(a, b, 0, 4, 1, 5),
           second = __builtin_shufflevector(a, b, 2, 6, 3, 7);
#else
  cg_words first = __builtin_shufflevector(a, b, 0, 2), second = __builtin_shufflevector(a, b, 1, 3);
#endif
  memcpy(to, &first, sizeof first);
  memcpy(to + CG_WIDE_LANES, &second, sizeof second);
}

// Stores the lanes whose bits are set in `kept` side by side. It may write a whole vector.
CG_INLINE void cg_store_lanes(void *to, cg_ints v, unsigned kept) {
#if defined(CG_SIMD_AVX512)
  _mm512_storeu_si512(to, _mm512_maskz_compress_epi32((__mmask16)kept, (__m512i)v));
#elif defined(CG_SIMD_AVX2)
  // For each four bits, the positions of those that are set, one a byte.
  static const uint32_t positions[16] = {0,      0x00,     0x01,     0x0100,    0x02,   0x0200,
                                         0x0201, 0x020100, 0x03,     0x0300,    0x0301, 0x030100,
                                         0x0302, 0x030200, 0x030201, 0x03020100};
  uint64_t upper = (uint64_t)(positions[kept >> 4] + 0x04040404) << 8 * __builtin_popcount(kept & 15);
  __m256i order = _mm256_cvtepu8_epi32(_mm_cvtsi64_si128((int64_t)(positions[kept & 15] | upper)));
  _mm256_storeu_si256(to, _mm256_permutevar8x32_epi32((__m256i)v, order));
#else
  int64_t count = 0;
  for (int lane = 0; lane < CG_LANES; count += kept >> lane++ & 1) ((int32_t *)to)[count] = v[lane];
#endif
}
