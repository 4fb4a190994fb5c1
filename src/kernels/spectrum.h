// The features that speech models start from. All sums are in double precision.
#pragma once

#include "base/common.h"

// The least power of two that holds a window.
int64_t cg_fourier_size(int64_t window);

// The squared magnitudes of the first size / 2 + 1 frequencies of `window` samples that lie `step` apart,
// under a periodic Hann window. `work` holds 2 * cg_fourier_size(window) numbers.
void cg_power_spectrum(const float *samples, int64_t step, int64_t window, double *work, float *powers);

// Triangular filters, evenly spaced in mels between two frequencies.
typedef struct {
  double low, high, bin_width; // in Hz
  int64_t filters;
} cg_mel_bank;

// The first `count` coefficients of the cosine transform of the filters' logarithms. `powers` must reach the
// bank's highest frequency, and `work` holds a number for each filter.
void cg_mel_cepstrum(const cg_mel_bank *bank, const float *powers, double *work, int64_t count,
                     float *coefficients);
