// Preloaded into cglua, this stands between it and the calls that change files. A script steers it by FFI.
#include <dlfcn.h>
#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <signal.h>
#include <stdarg.h>
#include <stdbool.h>
#include <stdio.h>
#include <sys/uio.h>
#include <unistd.h>

#define REAL(name) ((__typeof__(&name))dlsym(RTLD_NEXT, #name))

int fault_countdown; // the call that takes it to 0 fails
int fault_errno;     // how it fails; 0 kills the process instead
int fault_lasts;     // the later calls that need space fail too, as on a full disk
int fault_lacks_links;
int fault_prints_calls;
int fault_has_struck;

static bool strikes(const char *call, const char *path, bool needs_space) {
  if (fault_prints_calls) printf("%s %s\n", call, path);
  bool is_due = fault_countdown > 0 && --fault_countdown == 0;
  if (is_due && fault_errno == 0) raise(SIGKILL);
  fault_has_struck |= is_due;
  errno = fault_errno;
  return is_due || (fault_has_struck && fault_lasts && needs_space);
}

static bool strikes_file(const char *call, int descriptor) {
  char link_path[64], path[PATH_MAX] = "";
  snprintf(link_path, sizeof link_path, "/proc/self/fd/%d", descriptor);
  return readlink(link_path, path, sizeof path - 1) > 0 && strikes(call, path, true);
}

// The write that fails has got half way.
ssize_t writev(int descriptor, const struct iovec *parts, int count) {
  if (fault_countdown == 1 && write(descriptor, parts->iov_base, parts->iov_len / 2) < 0) return -1;
  return strikes_file("write", descriptor) ? -1 : REAL(writev)(descriptor, parts, count);
}

// Only a power cut could tell this from the real one, which is slow.
int fsync(int descriptor) { return strikes_file("sync", descriptor) ? -1 : 0; }

int open(const char *path, int flags, ...) {
  va_list rest;
  va_start(rest, flags);
  int mode = flags & O_CREAT ? va_arg(rest, int) : 0; // NOLINT(clang-analyzer-valist.Uninitialized)
  va_end(rest);
  return flags & O_CREAT && strikes("create", path, true) ? -1 : REAL(open)(path, flags, mode);
}

int rename(const char *from, const char *to) {
  return strikes("rename", from, true) ? -1 : REAL(rename)(from, to);
}

int link(const char *from, const char *to) {
  if (fault_lacks_links) return errno = EPERM, -1;
  return strikes("link", from, true) ? -1 : REAL(link)(from, to);
}

int unlinkat(int folder, const char *name, int flags) {
  return strikes("remove", name, false) ? -1 : REAL(unlinkat)(folder, name, flags);
}

int remove(const char *path) { return strikes("remove", path, false) ? -1 : REAL(remove)(path); }
