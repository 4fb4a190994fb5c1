#include "formats/draft.h"

#include "base/entropy.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <fnmatch.h>
#include <inttypes.h>
#include <stdio.h>
#include <unistd.h>

#define DRAFT_NAME(middle) ".cglua-" middle ".part"

// The lock is on a byte past any contents, since on SMB it would bar other descriptors from those.
static bool lock(int descriptor, int command) {
  struct flock range = {.l_type = F_WRLCK, .l_whence = SEEK_SET, .l_start = (off_t)1 << 62, .l_len = 1};
  return fcntl(descriptor, command, &range) == 0;
}

int cg_draft_open(cg_draft *draft, const char *target) {
  char folder[PATH_MAX];
  if (!cg_folder_of(target, folder)) return ENAMETOOLONG;
  for (;;) {
    if (snprintf(draft->path, PATH_MAX, "%s" DRAFT_NAME("%" PRIx64), folder, cg_entropy()) >= PATH_MAX)
      return ENAMETOOLONG;
    draft->descriptor = open(draft->path, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0666);
    if (draft->descriptor < 0) return errno;
    // Until it is locked, another process may take it for abandoned. Where locks do not work, none does.
    draft->is_open =
        !lock(draft->descriptor, F_OFD_SETLKW) || access(draft->path, F_OK) == 0 || errno != ENOENT;
    if (draft->is_open) return 0;
    close(draft->descriptor);
  }
}

int cg_draft_write(const cg_draft *draft, const void *data, size_t size) {
  return size == 0 ? 0 : cg_write_whole(draft->descriptor, &(struct iovec){(void *)data, size}, 1);
}

int cg_draft_sync(const cg_draft *draft) { return cg_sync_descriptor(draft->descriptor); }

int cg_draft_commit(cg_draft *draft, const char *target) {
  if (rename(draft->path, target) != 0) return errno;
  close(draft->descriptor);
  draft->is_open = false;
  return cg_sync_folder_of(target);
}

void cg_draft_discard(cg_draft *draft) {
  if (!draft->is_open) return;
  unlink(draft->path);
  close(draft->descriptor);
  draft->is_open = false;
}

void cg_remove_abandoned_drafts(const char *path) {
  char name[PATH_MAX];
  DIR *folder = cg_folder_of(path, name) ? opendir(name) : NULL;
  if (!folder) return;
  for (const struct dirent *entry; (entry = readdir(folder));) {
    if (fnmatch(DRAFT_NAME("*"), entry->d_name, 0) != 0) continue;
    int descriptor = openat(dirfd(folder), entry->d_name, O_WRONLY | O_NONBLOCK | O_NOFOLLOW | O_CLOEXEC);
    if (descriptor < 0) continue;
    if (lock(descriptor, F_OFD_SETLK)) unlinkat(dirfd(folder), entry->d_name, 0);
    close(descriptor);
  }
  closedir(folder);
}
