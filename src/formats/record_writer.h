// Writes a record file through a buffer, compressed or not. Unlike cg_record_append it keeps the file open.
#pragma once

#include "formats/compression.h"

typedef struct cg_record_writer cg_record_writer;

// The arguments of zlib's deflateInit2, which matter only if the file is compressed.
typedef struct {
  cg_compression compression;
  int level, window_bits, memory_level, strategy;
} cg_packing;

// Creates or empties the file. NULL on failure.
cg_record_writer *cg_record_writer_open(const char *path, const cg_packing *packing, cg_error *error);

// Once a write has failed, the file lacks records, so each later call on that writer fails in the same way.
bool cg_record_writer_write(cg_record_writer *writer, const void *payload, size_t size, cg_error *error);

// Afterwards a reader finds every record so far. A compressed file is complete only once it is closed.
bool cg_record_writer_flush(cg_record_writer *writer, cg_error *error);

// Frees the writer, even if it fails.
bool cg_record_writer_close(cg_record_writer *writer, cg_error *error);

// Closes a writer when no caller is left to tell: a new failure is printed, and makes the process exit with
// status 1. Writers that are still open at exit are closed in this way.
void cg_record_writer_abandon(cg_record_writer *writer);
