#include "formats/crc32c.h"

#include "base/cpu.h"

#include <string.h>

static uint32_t by_table(uint32_t state, const uint8_t *bytes, size_t size) {
  static uint32_t table[256];
  for (uint32_t byte = 1; table[255] == 0; byte++) {
    uint32_t entry = byte;
    for (int bit = 0; bit < 8; bit++) entry = entry >> 1 ^ (entry & 1 ? 0x82F63B78U : 0);
    table[byte] = entry;
  }
  for (size_t at = 0; at < size; at++) state = state >> 8 ^ table[(state ^ bytes[at]) & 0xFF];
  return state;
}

#ifdef __x86_64__
__attribute__((target("sse4.2"))) static uint32_t by_instruction(uint32_t state, const uint8_t *bytes,
                                                                 size_t size) {
  for (size_t k = 0; k < size / 8; k++) {
    uint64_t word;
    memcpy(&word, bytes + 8 * k, sizeof word);
    state = (uint32_t)__builtin_ia32_crc32di(state, word);
  }
  for (size_t at = size - size % 8; at < size; at++) state = __builtin_ia32_crc32qi(state, bytes[at]);
  return state;
}
#endif

uint32_t cg_crc32c(uint32_t crc, const void *data, size_t size) {
#ifdef __x86_64__
  if (cg_isa_current() != CG_ISA_GENERIC) return ~by_instruction(~crc, data, size);
#endif
  return ~by_table(~crc, data, size);
}
