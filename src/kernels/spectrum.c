#include "kernels/spectrum.h"

#include <math.h>
#include <string.h>

int64_t cg_fourier_size(int64_t window) {
  int64_t size = 1;
  while (size < window) size *= 2;
  return size;
}

// Radix 2, in place, on values in bit-reversed order.
static void transform(double *real, double *imaginary, int64_t size) {
  for (int64_t half = 1; half < size; half *= 2) {
    for (int64_t k = 0; k < half; k++) {
      double angle = -M_PI * (double)k / (double)half, c = cos(angle), s = sin(angle);
      for (int64_t even = k; even < size; even += 2 * half) {
        int64_t odd = even + half;
        double x = c * real[odd] - s * imaginary[odd], y = s * real[odd] + c * imaginary[odd];
        real[odd] = real[even] - x;
        imaginary[odd] = imaginary[even] - y;
        real[even] += x;
        imaginary[even] += y;
      }
    }
  }
}

void cg_power_spectrum(const float *samples, int64_t step, int64_t window, double *work, float *powers) {
  int64_t size = cg_fourier_size(window);
  double *real = work, *imaginary = work + size;
  memset(work, 0, 2 * (size_t)size * sizeof *work);
  for (int64_t k = 0; k < window; k++) {
    int64_t reversed = 0;
    for (int64_t bit = 1; bit < size; bit *= 2) reversed = 2 * reversed + ((k & bit) != 0);
    real[reversed] = samples[k * step] * (0.5 - 0.5 * cos(2 * M_PI * (double)k / (double)window));
  }
  transform(real, imaginary, size);
  for (int64_t k = 0; k <= size / 2; k++)
    powers[k] = (float)(real[k] * real[k] + imaginary[k] * imaginary[k]);
}

static double mels(double frequency) { return 1127 * log1p(frequency / 700); }

void cg_mel_cepstrum(const cg_mel_bank *bank, const float *powers, double *work, int64_t count,
                     float *coefficients) {
  const double least_energy = 1e-12;
  double filters = (double)bank->filters, start = mels(bank->low),
         spacing = (mels(bank->high) - start) / (filters + 1);
  memset(work, 0, (size_t)bank->filters * sizeof *work);
  // As in HTK, the bin nearest to the lowest frequency is left out. Filter k peaks at the place k + 1.
  int64_t first = (int64_t)(bank->low / bank->bin_width + 1.5),
          last = (int64_t)(bank->high / bank->bin_width);
  for (int64_t bin = first; bin <= last; bin++) {
    double place = (mels((double)bin * bank->bin_width) - start) / spacing,
           magnitude = sqrt((double)powers[bin]);
    int64_t rising = (int64_t)fmax(fmin(place, filters), 0);
    double share = place - (double)rising;
    if (rising > 0) work[rising - 1] += magnitude * (1 - share);
    if (rising < bank->filters) work[rising] += magnitude * share;
  }
  for (int64_t k = 0; k < bank->filters; k++) work[k] = log(work[k] < least_energy ? least_energy : work[k]);
  for (int64_t order = 0; order < count; order++) {
    double sum = 0;
    for (int64_t k = 0; k < bank->filters; k++)
      sum += work[k] * cos(M_PI * (double)order * ((double)k + 0.5) / filters);
    coefficients[order] = (float)(sum * sqrt(2 / filters));
  }
}
