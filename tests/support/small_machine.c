// Preloaded into cglua, this makes /proc/meminfo describe an otherwise idle machine of SMALL_MACHINE_MB.
#include <dlfcn.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define REAL(name) ((__typeof__(&name))dlsym(RTLD_NEXT, #name))

static long written_kilobytes(void) {
  static const char key[] = "RssAnon:";
  char line[256];
  long kilobytes = 0;
  FILE *status = REAL(fopen)("/proc/self/status", "re");
  if (!status) abort();
  while (fgets(line, sizeof line, status))
    if (strncmp(line, key, strlen(key)) == 0) kilobytes = strtol(line + strlen(key), NULL, 10);
  fclose(status);
  return kilobytes;
}

FILE *fopen(const char *path, const char *mode) {
  static char text[64];
  const char *megabytes = getenv("SMALL_MACHINE_MB");
  if (!megabytes || strcmp(path, "/proc/meminfo") != 0) return REAL(fopen)(path, mode);
  snprintf(text, sizeof text, "MemAvailable: %ld kB\n",
           strtol(megabytes, NULL, 10) * 1000 - written_kilobytes());
  return fmemopen(text, strlen(text), "r");
}
