// Readers: each takes names from a queue, and gives the records of those files one after another.
#pragma once

#include "formats/fixed_records.h"
#include "formats/lines.h"
#include "input/queue_demand.h"

typedef enum {
  CG_IDENTITY_READER,
  CG_WHOLE_FILE_READER,
  CG_LINE_READER,
  CG_FIXED_READER,
  CG_RECORD_READER
} cg_reader_kind;

typedef struct {
  cg_reader_kind kind;
  cg_compression compression;
  int64_t header_lines;
  cg_fixed_layout layout;
} cg_reader_spec;

typedef struct {
  cg_reader_spec spec;
  cg_line_reader file; // closed between files; readers of anything but lines use only its stream
  int64_t records_in_file, records_produced, files_completed;
} cg_reader;

bool cg_reader_new(cg_tensor *handle, const cg_reader_spec *spec, cg_error *error);
cg_reader *cg_reader_of(const cg_tensor *handle, cg_error *error);

// Reads the next record, which the caller owns, and its key unless `key` is NULL. It stays at a damaged
// record.
bool cg_reader_read(cg_reader *reader, cg_queue *names, cg_runtime *runtime, cg_string **key,
                    cg_string **value, cg_error *error);

// The same, but only from the file that is open: CG_READ_END if there is none, or at its end.
cg_read_status cg_reader_read_on(cg_reader *reader, cg_string **key, cg_string **value, cg_error *error);

// Drops the rest of the open file, and the counts.
void cg_reader_reset(cg_reader *reader);
