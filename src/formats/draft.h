// A draft is a file under a temporary name, which gets its real name only once it is whole and on the disk.
// Functions that return an int give 0 or an errno value.
#pragma once

#include "base/common.h"

#include <limits.h>

// A zeroed cg_draft is a closed one.
typedef struct {
  bool is_open;
  int descriptor; // holds a lock, by which cg_remove_abandoned_drafts knows that the writer is alive
  char path[PATH_MAX];
} cg_draft;

// Makes an empty draft in the folder of `target`.
int cg_draft_open(cg_draft *draft, const char *target);

int cg_draft_write(const cg_draft *draft, const void *data, size_t size);
int cg_draft_sync(const cg_draft *draft);

// Renames a synced draft, closes it, and syncs the folder.
int cg_draft_commit(cg_draft *draft, const char *target);

// Deletes a draft that is still open.
void cg_draft_discard(cg_draft *draft);

// Makes the changes to the names in the folder of `path` last.
int cg_sync_folder_of(const char *path);

// Deletes the drafts that killed processes have left in the folder of `path`.
void cg_remove_abandoned_drafts(const char *path);

// Makes the folders that lead to `path`.
int cg_make_folders_for(const char *path);

// The part of `path` up to and with its last slash, or "./". False if that is too long for a path.
bool cg_folder_of(const char *path, char folder[PATH_MAX]);
