#include "base/interrupt.h"

volatile sig_atomic_t cg_interrupted;
