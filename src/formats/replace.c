#include "formats/replace.h"

#include "formats/draft.h"

#include <errno.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

bool cg_replace_file(const char *path, cg_file_writer *writer, const void *contents, cg_error *error) {
  struct stat old;
  bool exists = stat(path, &old) == 0;
  if (exists && !S_ISREG(old.st_mode))
    return writer(path, contents) || cg_fail_errno(error, errno, "write to", path);
  char resolved[PATH_MAX];
  if (exists && (access(path, W_OK) != 0 || !realpath(path, resolved)))
    return cg_fail_errno(error, errno, "write to", path);
  const char *target = exists ? resolved : path;
  cg_draft draft = {0};
  int failure = cg_draft_open(&draft, target);
  if (!failure && !writer(draft.path, contents)) failure = errno ? errno : EIO;
  if (!failure && exists) fchmod(draft.descriptor, old.st_mode & 0777); // some file systems have no modes
  if (!failure) failure = cg_draft_sync(&draft);
  if (!failure) failure = cg_draft_commit(&draft, target);
  cg_draft_discard(&draft);
  return !failure || cg_fail_errno(error, failure, "write to", path);
}

static bool write_two_parts(const char *target, const void *contents) {
  const struct iovec *given = contents;
  struct iovec parts[] = {given[0], given[1]};
  errno = cg_write_to_path(target, 0, parts, CG_COUNT(parts));
  return errno == 0;
}

bool cg_replace_file_with_bytes(const char *path, const char *data, size_t size, cg_error *error) {
  return cg_replace_file_with_parts(path, (struct iovec){(void *)data, size}, (struct iovec){"", 0}, error);
}

bool cg_replace_file_with_parts(const char *path, struct iovec head, struct iovec tail, cg_error *error) {
  return cg_replace_file(path, write_two_parts, (struct iovec[]){head, tail}, error);
}
