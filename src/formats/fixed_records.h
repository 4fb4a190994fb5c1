// Files of records that all have one size, such as CIFAR's, between a header and a footer.
#pragma once

#include "formats/input_stream.h"

typedef struct {
  int64_t header_bytes, record_bytes, footer_bytes;
  int64_t hop_bytes; // from the start of one record to that of the next; 0 for `record_bytes`
} cg_fixed_layout;

// Reads the next record into a string that the caller owns; the first call skips the header. Unless records
// hop, bytes that are left over before the footer are CG_READ_CUT.
cg_read_status cg_fixed_record_read(cg_input_stream *stream, const cg_fixed_layout *layout,
                                    cg_string **record, cg_error *error);
