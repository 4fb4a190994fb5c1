// A draft is a file under a temporary name, which gets its real name only once it is whole and on the disk.
// Functions that return an int give 0 or an errno value.
#pragma once

#include "formats/files.h"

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

// Deletes the drafts that killed processes have left in the folder of `path`.
void cg_remove_abandoned_drafts(const char *path);
