#include "kernels/gamma.h"

#include <math.h>

double cg_log_gamma(double x) { return lgamma_r(x, &(int){0}); }

// Reflection makes x positive, and the recurrence moves it to where the asymptotic series is exact enough.
double cg_digamma(double x) {
  double sum = 0;
  if (x <= 0) {
    if (x == floor(x)) return NAN;
    sum = -M_PI / tan(M_PI * (x - rint(x)));
    x = 1 - x;
  }
  while (x < 16) sum -= 1 / x++;
  double r = 1 / (x * x);
  return sum + log(x) - 0.5 / x -
         r * (1.0 / 12 - r * (1.0 / 120 - r * (1.0 / 252 - r * (1.0 / 240 - r / 132))));
}
