// TensorFlow's record files, which hold events and examples. A record is a 64-bit length, the masked CRC of
// that length, the payload, and the masked CRC of the payload.
#pragma once

#include "base/error.h"
#include "tensor/string.h"

// Appends one record to an existing file, and closes it again. So a writer holds no descriptor and no
// unwritten data, a deleted file is noticed (CG_NOT_FOUND), and every failure is reported to the call that
// met it. A record that could not be written whole is taken back, since readers stop at a torn one.
bool cg_record_append(const char *path, const void *payload, size_t size, cg_error *error);

typedef enum {
  CG_RECORD_READ,
  CG_RECORD_END,
  CG_RECORD_CUT, // the file ends inside a record, as while it is being written
  CG_RECORD_FAILED,
} cg_record_status;

// Reads the record at `*offset` into a string that the caller owns, and advances the offset past it.
// `path` is for messages. The last two statuses fill in `error`.
cg_record_status cg_record_read(int descriptor, const char *path, int64_t *offset, cg_string **payload,
                                cg_error *error);
