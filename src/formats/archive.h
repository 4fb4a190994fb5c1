// ZIP archives, read and written whole. An .npz file is one.
#pragma once

#include "base/arena.h"
#include "tensor/tensor.h"

#include <sys/uio.h>

typedef struct {
  const char **names;
  cg_tensor *contents; // vectors of uint8
  int count;
} cg_archive;

// The lists live in the arena. The caller releases the contents, also after a failure. Checksums are
// verified.
bool cg_archive_read(const char *path, cg_arena *arena, cg_archive *archive, cg_error *error);

typedef struct {
  const char *name;
  struct iovec head, rest; // borrowed
} cg_member;

// The same members always give the same bytes.
bool cg_archive_write(const char *path, const cg_member *members, int count, bool compress, cg_error *error);
