// The logarithm of the gamma function, and its derivative.
#pragma once

// Unlike lgamma, it sets no global sign, so threads may call it.
double cg_log_gamma(double x);

// NaN at the poles, which are 0 and the negative integers.
double cg_digamma(double x);
