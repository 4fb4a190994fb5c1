// TensorFlow's record files, which hold events and examples. A record is a 64-bit length, the masked CRC of
// that length, the payload, and the masked CRC of the payload.
#pragma once

#include "formats/input_stream.h"

#include <sys/uio.h>

// What stands before a payload.
typedef struct __attribute__((packed)) {
  uint64_t length;
  uint32_t length_crc;
} cg_record_header;

enum { CG_RECORD_FRAME_BYTES = sizeof(cg_record_header) + sizeof(uint32_t) };

cg_record_header cg_record_header_for(uint64_t length);
uint32_t cg_record_checksum(const void *data, size_t size);

// The bytes of a record, in the order of writing. The parts point into the frame and at the payload.
typedef struct {
  cg_record_header head;
  uint32_t payload_crc;
  struct iovec parts[3];
} cg_record_frame;

void cg_record_frame_around(const void *payload, size_t size, cg_record_frame *frame);

// Appends one record to an existing file, and closes it again. So a writer holds no descriptor and no
// unwritten data, a deleted file is noticed (CG_NOT_FOUND), and every failure is reported to the call that
// met it. A record that could not be written whole is taken back, since readers stop at a torn one.
bool cg_record_append(const char *path, const void *payload, size_t size, cg_error *error);

// Makes the next record available, and checks it. The stream stays at its start.
cg_read_status cg_record_peek(cg_input_stream *stream, const char **payload, size_t *payload_size,
                              cg_error *error);

// Reads the next record into a string that the caller owns. After a failure the stream is still at its start.
cg_read_status cg_record_read(cg_input_stream *stream, cg_string **payload, cg_error *error);
