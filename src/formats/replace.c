#include "formats/replace.h"

#include "base/entropy.h"

#include <errno.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

bool cg_replace_file(const char *path, cg_file_writer *writer, const void *contents, cg_error *error) {
  struct stat old;
  bool exists = stat(path, &old) == 0;
  if (exists && !S_ISREG(old.st_mode))
    return writer(path, contents) || cg_fail_errno(error, errno, "write to", path);
  char resolved[PATH_MAX], partial[PATH_MAX + 32];
  if (exists && (access(path, W_OK) != 0 || !realpath(path, resolved)))
    return cg_fail_errno(error, errno, "write to", path);
  const char *target = exists ? resolved : path, *slash = strrchr(target, '/');
  int folder_length = slash ? (int)(slash + 1 - target) : 0;
  if (folder_length >= PATH_MAX) return cg_fail_errno(error, ENAMETOOLONG, "write to", path);
  snprintf(partial, sizeof partial, "%.*s.%llx.part", folder_length, target,
           (unsigned long long)cg_entropy());
  if (writer(partial, contents)) {
    if (exists) chmod(partial, old.st_mode & 0777); // some file systems have no modes
    if (rename(partial, target) == 0) return true;
  }
  int failure = errno;
  unlink(partial);
  return cg_fail_errno(error, failure, "write to", path);
}

typedef struct {
  const char *data;
  size_t size;
} span;

static bool write_span(const char *target, const void *contents) {
  const span *bytes = contents;
  FILE *file = fopen(target, "wbe");
  if (!file) return false;
  bool written = fwrite(bytes->data, 1, bytes->size, file) == bytes->size;
  return fclose(file) == 0 && written;
}

bool cg_replace_file_with_bytes(const char *path, const char *data, size_t size, cg_error *error) {
  return cg_replace_file(path, write_span, &(span){data, size}, error);
}
