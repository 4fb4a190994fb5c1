// Writing to files and folders so that no failure goes unnoticed. Functions that return an int give 0 or an
// errno value.
#pragma once

#include "base/common.h"

#include <limits.h>
#include <sys/uio.h>

// Writes all of the parts, which it changes, or else takes back what it wrote.
int cg_write_whole(int descriptor, struct iovec *parts, int count);

// Closes a file, which may be when a write fails. An earlier `failure` comes first.
int cg_close_written(int descriptor, int failure);

// Opens an existing file with these further flags, writes as cg_write_whole does, and closes it.
int cg_write_to_path(const char *path, int flags, struct iovec *parts, int count);

int cg_sync_descriptor(int descriptor);

// The part of `path` up to and with its last slash, or "./". False if that is too long for a path.
bool cg_folder_of(const char *path, char folder[PATH_MAX]);

// Makes the changes to the names in the folder of `path` last.
int cg_sync_folder_of(const char *path);

// Makes the folders that lead to `path`.
int cg_make_folders_for(const char *path);
