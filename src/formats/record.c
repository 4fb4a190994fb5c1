#include "formats/record.h"

#include "formats/crc32c.h"

#include <errno.h>
#include <fcntl.h>
#include <string.h>
#include <unistd.h>

_Static_assert(__BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__, "TensorFlow's files are little-endian");

uint32_t cg_record_checksum(const void *data, size_t size) { return cg_crc_mask(cg_crc32c(0, data, size)); }

cg_record_header cg_record_header_for(uint64_t length) {
  return (cg_record_header){length, cg_record_checksum(&length, sizeof length)};
}

// Returns 0 or an errno value, and counts what it wrote.
static int write_parts(int descriptor, struct iovec *parts, int count, off_t *written) {
  while (count > 0) {
    ssize_t done = writev(descriptor, parts, count);
    if (done < 0 && errno == EINTR) continue;
    if (done < 0) return errno;
    *written += done;
    for (; count > 0 && (size_t)done >= parts->iov_len; count--, parts++) done -= (ssize_t)parts->iov_len;
    if (count == 0) break;
    parts->iov_base = (char *)parts->iov_base + done;
    parts->iov_len -= (size_t)done;
  }
  return 0;
}

int cg_write_whole(int descriptor, struct iovec *parts, int count) {
  off_t written = 0;
  int failure = write_parts(descriptor, parts, count, &written);
  off_t end = failure && written > 0 ? lseek(descriptor, 0, SEEK_CUR) : -1;
  return end >= 0 && ftruncate(descriptor, end - written) != 0 ? errno : failure;
}

bool cg_record_append(const char *path, const void *payload, size_t size, cg_error *error) {
  int descriptor = open(path, O_WRONLY | O_APPEND | O_CLOEXEC);
  if (descriptor < 0) return cg_fail_errno(error, errno, "write to", path);
  cg_record_header head = cg_record_header_for(size);
  uint32_t payload_crc = cg_record_checksum(payload, size);
  struct iovec parts[] = {{&head, sizeof head}, {(void *)payload, size}, {&payload_crc, sizeof payload_crc}};
  int failure = cg_write_whole(descriptor, parts, CG_COUNT(parts));
  if (close(descriptor) != 0 && !failure && errno != EINTR) failure = errno;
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
