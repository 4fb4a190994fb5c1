#include "formats/files.h"

#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

// Returns 0 or an errno value, and counts what it wrote.
static int write_parts(int descriptor, struct iovec *parts, int count, off_t *written) {
  while (count > 0) {
    ssize_t done = writev(descriptor, parts, count);
    if (done < 0 && errno == EINTR) continue;
    if (done < 0) return errno;
    *written += done;
    for (; count > 0 && (size_t)done >= parts->iov_len; count--, parts++) done -= (ssize_t)parts->iov_len;
    if (count == 0) break;
    parts->iov_base = (char *)parts->iov_base + done;
    parts->iov_len -= (size_t)done;
  }
  return 0;
}

int cg_write_whole(int descriptor, struct iovec *parts, int count) {
  off_t written = 0;
  int failure = write_parts(descriptor, parts, count, &written);
  off_t end = failure && written > 0 ? lseek(descriptor, 0, SEEK_CUR) : -1;
  return end >= 0 && ftruncate(descriptor, end - written) != 0 ? errno : failure;
}

int cg_close_written(int descriptor, int failure) {
  return close(descriptor) != 0 && !failure && errno != EINTR ? errno : failure;
}

int cg_write_to_path(const char *path, int flags, struct iovec *parts, int count) {
  int descriptor = open(path, O_WRONLY | O_CLOEXEC | flags);
  return descriptor < 0 ? errno : cg_close_written(descriptor, cg_write_whole(descriptor, parts, count));
}

// Some file systems cannot sync, or not a folder.
int cg_sync_descriptor(int descriptor) {
  while (fsync(descriptor) != 0)
    if (errno != EINTR) return errno == EINVAL || errno == ENOTSUP ? 0 : errno;
  return 0;
}

bool cg_folder_of(const char *path, char folder[PATH_MAX]) {
  const char *slash = strrchr(path, '/');
  if (slash && slash + 1 - path >= PATH_MAX) return false;
  snprintf(folder, PATH_MAX, "%.*s", slash ? (int)(slash + 1 - path) : 2, slash ? path : "./");
  return true;
}

int cg_sync_folder_of(const char *path) {
  char folder[PATH_MAX];
  if (!cg_folder_of(path, folder)) return ENAMETOOLONG;
  int descriptor = open(folder, O_RDONLY | O_DIRECTORY | O_CLOEXEC);
  if (descriptor < 0) return errno == EACCES ? 0 : errno; // a folder may be writable but not readable
  int failure = cg_sync_descriptor(descriptor);
  close(descriptor);
  return failure;
}

int cg_make_folders_for(const char *path) {
  for (const char *slash = strchr(path, '/'); slash; slash = strchr(slash + 1, '/')) {
    char folder[PATH_MAX];
    struct stat status;
    if (slash - path >= PATH_MAX) return ENAMETOOLONG;
    snprintf(folder, sizeof folder, "%.*s", (int)(slash - path), path);
    if (slash == path || stat(folder, &status) == 0) continue;
    int failure = mkdir(folder, 0777) == 0 || errno == EEXIST ? cg_sync_folder_of(folder) : errno;
    if (failure) return failure;
  }
  return 0;
}
