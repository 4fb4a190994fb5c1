// ZIP archives, read and written whole, with minizip. An .npz file is one.
#pragma once

#include "base/arena.h"
#include "base/error.h"

// A member must fit a Lua string.
enum { CG_LARGEST_MEMBER = 0x7FFFFE00 };

typedef struct {
  const char *name, *data;
  size_t size;
} cg_member;

typedef struct {
  cg_member *members;
  int count;
} cg_archive;

// The members live in the arena. Their checksums are verified.
bool cg_archive_read(const char *path, cg_arena *arena, cg_archive *archive, cg_error *error);

// The same members always give the same bytes.
bool cg_archive_write(const char *path, const cg_archive *archive, bool compress, cg_error *error);
