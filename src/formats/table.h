// LevelDB's sorted table, which is the form of a checkpoint's index: blocks of rows whose keys share their
// starts, a block that lists those blocks, and a footer. Each block has a checksum.
#pragma once

#include "base/arena.h"
#include "base/error.h"

#include <string.h>

typedef struct {
  const char *data;
  size_t size;
} cg_span;

typedef struct {
  cg_span key, value;
} cg_table_row;

// Keys ascend in this order, and none is repeated.
static inline int cg_span_compare(cg_span a, cg_span b) {
  int order = memcmp(a.data, b.data, a.size < b.size ? a.size : b.size);
  return order ? order : (a.size > b.size) - (a.size < b.size);
}

// The bytes that TensorFlow would write, in `arena`. Their `data` is NULL when out of memory.
cg_span cg_table_format(const cg_table_row *rows, size_t count, cg_arena *arena);

// The rows are in `arena`, and their values point into `file`. `path` is for messages.
bool cg_table_parse(cg_span file, const char *path, cg_arena *arena, cg_table_row **rows, size_t *count,
                    cg_error *error);

enum { CG_LONGEST_VARINT = 10 };

// Returns the end of what it wrote.
char *cg_put_varint(char *out, uint64_t number);

// Takes a number from the start of `bytes`; false if they hold none.
bool cg_take_varint(cg_span *bytes, uint64_t *number);
