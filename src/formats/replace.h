// Writing a whole file so that a failure or a crash leaves the old one as it was.
#pragma once

#include "base/error.h"

#include <sys/uio.h>

// Writes the contents to the file `target`, which exists. On failure it returns false, with the reason in
// errno.
typedef bool cg_file_writer(const char *target, const void *contents);

// Has `writer` fill a new file, which is synced and then takes the place of the one that `path` names or
// links to. A device or pipe is written directly.
bool cg_replace_file(const char *path, cg_file_writer *writer, const void *contents, cg_error *error);

bool cg_replace_file_with_bytes(const char *path, const char *data, size_t size, cg_error *error);

// The same for the two parts, one after the other.
bool cg_replace_file_with_parts(const char *path, struct iovec head, struct iovec tail, cg_error *error);
