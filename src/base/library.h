// Libraries that load on first use, so that a start does not pay for them.
#pragma once

#include "base/error.h"

typedef struct {
  const char *name;
  void *pointer; // the address of the function pointer to set
} cg_symbol;

// `need` starts the message of a failure, as in "downloads need libcurl". The symbols end with an empty one.
bool cg_load_library(const char *file, const char *need, const cg_symbol *symbols, cg_error *error);
