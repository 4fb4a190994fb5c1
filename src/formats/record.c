#include "formats/record.h"

#include "formats/crc32c.h"
#include "formats/files.h"

#include <fcntl.h>
#include <string.h>

_Static_assert(__BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__, "TensorFlow's files are little-endian");

uint32_t cg_record_checksum(const void *data, size_t size) { return cg_crc_mask(cg_crc32c(0, data, size)); }

cg_record_header cg_record_header_for(uint64_t length) {
  return (cg_record_header){length, cg_record_checksum(&length, sizeof length)};
}

void cg_record_frame_around(const void *payload, size_t size, cg_record_frame *frame) {
  *frame = (cg_record_frame){cg_record_header_for(size),
                             cg_record_checksum(payload, size),
                             {{&frame->head, sizeof frame->head},
                              {(void *)payload, size},
                              {&frame->payload_crc, sizeof frame->payload_crc}}};
}

bool cg_record_append(const char *path, const void *payload, size_t size, cg_error *error) {
  cg_record_frame frame;
  cg_record_frame_around(payload, size, &frame);
  int failure = cg_write_to_path(path, O_APPEND, frame.parts, CG_COUNT(frame.parts));
  return !failure || cg_fail_errno(error, failure, "write to", path);
}

static const char *where_offsets_count(const cg_input_stream *stream) {
  return stream->compression == CG_UNCOMPRESSED ? "" : " of the unpacked data";
}

static cg_read_status cut_short(const cg_input_stream *stream, cg_error *error) {
  cg_error_set(error, CG_DATA_LOSS, "'%s' is truncated: it ends inside the record at byte %lld%s",
               stream->path->data, (long long)stream->offset, where_offsets_count(stream));
  return CG_READ_CUT;
}

static cg_read_status corrupt(const cg_input_stream *stream, const char *part, cg_error *error) {
  cg_error_set(error, CG_DATA_LOSS, "'%s' is corrupt: the %s of the record at byte %lld%s has a bad CRC",
               stream->path->data, part, (long long)stream->offset, where_offsets_count(stream));
  return CG_READ_FAILED;
}

static cg_read_status bad_length(const cg_input_stream *stream, cg_error *error) {
  if (stream->offset > 0) return corrupt(stream, "length", error);
  if (cg_input_stream_check_unpacked(stream, error))
    cg_error_set(error, CG_DATA_LOSS,
                 "'%s' is no TFRecord file, or is corrupt: the length of the record at byte 0 has a bad CRC",
                 stream->path->data);
  return CG_READ_FAILED;
}

static cg_read_status too_long(const cg_input_stream *stream, cg_error *error) {
  cg_error_set(error, CG_RESOURCE_EXHAUSTED, "the record at byte %lld of '%s' unpacks to 2 GB or more",
               (long long)stream->offset, stream->path->data);
  return CG_READ_FAILED;
}

cg_read_status cg_record_peek(cg_input_stream *stream, const char **payload, size_t *payload_size,
                              cg_error *error) {
  cg_record_header head;
  uint32_t payload_crc;
  if (!cg_input_stream_peek(stream, sizeof head, error)) return CG_READ_FAILED;
  if (stream->available == 0) return CG_READ_END;
  if (stream->available < sizeof head) return cut_short(stream, error);
  memcpy(&head, stream->next, sizeof head);
  if (head.length_crc != cg_record_header_for(head.length).length_crc) return bad_length(stream, error);

  size_t size = head.length + CG_RECORD_FRAME_BYTES;
  if (size < head.length || !cg_input_stream_may_hold(stream, size)) return cut_short(stream, error);
  if (stream->compression != CG_UNCOMPRESSED && head.length > INT32_MAX) return too_long(stream, error);
  if (!cg_input_stream_peek(stream, size, error)) return CG_READ_FAILED;
  if (stream->available < size) return cut_short(stream, error);
  const char *bytes = stream->next + sizeof head;
  memcpy(&payload_crc, bytes + head.length, sizeof payload_crc);
  if (payload_crc != cg_record_checksum(bytes, head.length)) return corrupt(stream, "payload", error);
  *payload = bytes;
  *payload_size = head.length;
  return CG_READ_OK;
}

cg_read_status cg_record_read(cg_input_stream *stream, cg_string **payload, cg_error *error) {
  const char *bytes;
  size_t size;
  cg_read_status status = cg_record_peek(stream, &bytes, &size, error);
  if (status != CG_READ_OK) return status;
  *payload = cg_input_stream_string(stream, bytes, size, error);
  if (!*payload) return CG_READ_FAILED;
  cg_input_stream_consume(stream, size + CG_RECORD_FRAME_BYTES);
  return CG_READ_OK;
}
