// WAV files of 16-bit PCM.
#pragma once

#include "base/common.h"

enum { CG_WAV_MAX_CHANNELS = INT16_MAX };

static inline int64_t cg_wav_size(int64_t frames, int64_t channels) { return 44 + 2 * frames * channels; }

// Writes cg_wav_size bytes, which must be below 2^32, for samples[frames][channels]. Samples are clipped to
// [-1, 1], and NaN is silence.
void cg_wav_encode(uint8_t *to, const float *samples, int64_t frames, int64_t channels, uint32_t rate);

typedef struct {
  const uint8_t *samples; // within the file's bytes
  int64_t frames, channels, rate;
} cg_wav;

// Finds the samples of a file. Returns NULL, or what is wrong at the byte `*at`.
const char *cg_wav_parse(const uint8_t *bytes, size_t size, cg_wav *wav, size_t *at);

// From -1 to just below 1.
float cg_wav_sample(const cg_wav *wav, int64_t frame, int64_t channel);
