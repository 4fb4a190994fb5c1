#include "formats/wav.h"

#include <math.h>

// Each returns the position after what it wrote.
static uint8_t *put_text(uint8_t *to, const char *text) {
  while (*text) *to++ = (uint8_t)*text++;
  return to;
}

static uint8_t *put_number(uint8_t *to, int64_t value, int bytes) {
  for (int k = 0; k < bytes; k++) *to++ = (uint8_t)((uint64_t)value >> 8 * k);
  return to;
}

void cg_wav_encode(uint8_t *to, const float *samples, int64_t frames, int64_t channels, uint32_t rate) {
  enum { FORMAT_BYTES = 16, PCM = 1, SAMPLE_BITS = 16 };
  int64_t frame_bytes = 2 * channels;
  to = put_number(put_text(to, "RIFF"), cg_wav_size(frames, channels) - 8, 4);
  to = put_number(put_text(to, "WAVEfmt "), FORMAT_BYTES, 4);
  to = put_number(to, PCM, 2);
  to = put_number(to, channels, 2);
  to = put_number(to, rate, 4);
  to = put_number(to, rate * frame_bytes, 4);
  to = put_number(to, frame_bytes, 2);
  to = put_number(to, SAMPLE_BITS, 2);
  to = put_number(put_text(to, "data"), frames * frame_bytes, 4);
  for (int64_t at = 0; at < frames * channels; at++) {
    float level = isnan(samples[at]) ? 0 : fminf(fmaxf(roundf(samples[at] * 32768), INT16_MIN), INT16_MAX);
    to = put_number(to, (int64_t)level, 2);
  }
}
