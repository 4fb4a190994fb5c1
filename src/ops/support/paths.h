// Strings that name files.
#pragma once

#include "ops/support/infer.h"

#include <limits.h>
#include <string.h>

static inline bool cg_check_path(const cg_call *call, const cg_string *path) {
  if (cg_string_size(path) >= PATH_MAX)
    return cg_invalid(call, "a string of %zu bytes is too long for a path", path->size);
  return strlen(cg_string_data(path)) == cg_string_size(path) ||
         cg_invalid(call, "a path cannot contain a NUL byte");
}
