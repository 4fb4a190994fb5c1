#include "base/library.h"

#include <dlfcn.h>
#include <string.h>

bool cg_load_library(const char *file, const char *need, const cg_symbol *symbols, cg_error *error) {
  void *library = dlopen(file, RTLD_LAZY | RTLD_LOCAL);
  if (!library) return cg_fail(error, CG_UNAVAILABLE, "%s: %s", need, dlerror());
  for (; symbols->name; symbols++) {
    void *address = dlsym(library, symbols->name);
    if (!address)
      return cg_fail(error, CG_UNAVAILABLE, "%s: %s is too old, and lacks %s", need, file, symbols->name);
    memcpy(symbols->pointer, &address, sizeof address);
  }
  return true;
}
