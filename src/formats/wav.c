#include "formats/wav.h"

#include <math.h>
#include <string.h>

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

static uint32_t number_at(const uint8_t *bytes, int width) {
  uint32_t number = 0;
  while (width-- > 0) number = number << 8 | bytes[width];
  return number;
}

const char *cg_wav_parse(const uint8_t *bytes, size_t size, cg_wav *wav, size_t *at) {
  enum { CHUNK_HEADER = 8, FORMAT_SIZE = 16, FIRST_CHUNK = 12 };
  *wav = (cg_wav){0};
  *at = 0;
  if (size < FIRST_CHUNK || memcmp(bytes, "RIFF", 4) != 0 || memcmp(bytes + 8, "WAVE", 4) != 0)
    return "this is no WAV file";
  for (*at = FIRST_CHUNK; *at + CHUNK_HEADER <= size;) {
    const uint8_t *chunk = bytes + *at, *body = chunk + CHUNK_HEADER;
    size_t length = number_at(chunk + 4, 4);
    if (length > size - *at - CHUNK_HEADER) return "the WAV file ends within a chunk";
    if (memcmp(chunk, "fmt ", 4) == 0) {
      if (length < FORMAT_SIZE || number_at(body, 2) != 1 || number_at(body + 14, 2) != 16)
        return "only WAV files with 16-bit PCM samples are supported";
      wav->channels = number_at(body + 2, 2);
      wav->rate = number_at(body + 4, 4);
    } else if (memcmp(chunk, "data", 4) == 0) {
      if (wav->channels == 0 || wav->rate > INT32_MAX) return "the WAV file's samples have no valid format";
      wav->samples = body;
      wav->frames = (int64_t)length / (2 * wav->channels);
      return NULL;
    }
    *at += CHUNK_HEADER + length + length % 2;
  }
  return "the WAV file has no samples";
}

float cg_wav_sample(const cg_wav *wav, int64_t frame, int64_t channel) {
  return (float)(int16_t)number_at(wav->samples + 2 * (frame * wav->channels + channel), 2) / 0x1p15F;
}
