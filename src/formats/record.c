#include "formats/record.h"

#include "formats/crc32c.h"

#include <errno.h>
#include <fcntl.h>
#include <sys/stat.h>
#include <sys/uio.h>
#include <unistd.h>

_Static_assert(__BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__, "TensorFlow's files are little-endian");

typedef struct __attribute__((packed)) {
  uint64_t length;
  uint32_t length_crc;
} header;

static uint32_t checksum(const void *data, size_t size) { return cg_crc_mask(cg_crc32c(0, data, size)); }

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

bool cg_record_append(const char *path, const void *payload, size_t size, cg_error *error) {
  int descriptor = open(path, O_WRONLY | O_APPEND | O_CLOEXEC);
  if (descriptor < 0) return cg_fail_errno(error, errno, "write to", path);
  uint64_t length = size;
  header head = {length, checksum(&length, sizeof length)};
  uint32_t payload_crc = checksum(payload, size);
  struct iovec parts[] = {{&head, sizeof head}, {(void *)payload, size}, {&payload_crc, sizeof payload_crc}};
  off_t written = 0;
  int failure = write_parts(descriptor, parts, CG_COUNT(parts), &written);
  if (failure && written > 0 && ftruncate(descriptor, lseek(descriptor, 0, SEEK_CUR) - written) != 0)
    failure = errno;
  if (close(descriptor) != 0 && !failure && errno != EINTR) failure = errno;
  return !failure || cg_fail_errno(error, failure, "write to", path);
}

static bool read_exactly(int descriptor, void *to, size_t size, int64_t offset) {
  for (size_t done = 0; done < size;) {
    ssize_t count = pread(descriptor, (char *)to + done, size - done, offset + (off_t)done);
    if (count == 0) errno = EIO; // the file shrank
    if (count <= 0 && errno != EINTR) return false;
    done += (size_t)cg_max(count, 0);
  }
  return true;
}

static cg_record_status cut_short(const char *path, int64_t offset, cg_error *error) {
  cg_error_set(error, CG_DATA_LOSS, "'%s' is truncated: it ends inside the record at byte %lld", path,
               (long long)offset);
  return CG_RECORD_CUT;
}

static cg_record_status corrupt(const char *path, int64_t offset, const char *part, cg_error *error) {
  cg_error_set(error, CG_DATA_LOSS, "'%s' is corrupt: the %s of the record at byte %lld has a bad CRC", path,
               part, (long long)offset);
  return CG_RECORD_FAILED;
}

static cg_record_status unreadable(const char *path, int number, cg_error *error) {
  cg_error_set_errno(error, number, "read", path);
  return CG_RECORD_FAILED;
}

cg_record_status cg_record_read(int descriptor, const char *path, int64_t *offset, cg_string **payload,
                                cg_error *error) {
  struct stat status;
  header head;
  uint32_t payload_crc;
  if (fstat(descriptor, &status) != 0) return unreadable(path, errno, error);
  if (S_ISDIR(status.st_mode)) return unreadable(path, EISDIR, error);
  int64_t left = status.st_size - *offset, start = *offset + (int64_t)sizeof head;
  if (left <= 0) return CG_RECORD_END;
  if (left < (int64_t)sizeof head) return cut_short(path, *offset, error);
  if (!read_exactly(descriptor, &head, sizeof head, *offset)) return unreadable(path, errno, error);
  uint64_t length = head.length;
  if (head.length_crc != checksum(&length, sizeof length)) return corrupt(path, *offset, "length", error);
  left -= (int64_t)(sizeof head + sizeof payload_crc);
  if (left < 0 || length > (uint64_t)left) return cut_short(path, *offset, error);

  cg_string *bytes = cg_string_new(NULL, length);
  if (!bytes) return unreadable(path, ENOMEM, error);
  cg_record_status result = CG_RECORD_READ;
  if (!read_exactly(descriptor, bytes->data, length, start) ||
      !read_exactly(descriptor, &payload_crc, sizeof payload_crc, start + (int64_t)length))
    result = unreadable(path, errno, error);
  else if (payload_crc != checksum(bytes->data, length))
    result = corrupt(path, *offset, "payload", error);
  if (result != CG_RECORD_READ) {
    cg_string_release(bytes);
    return result;
  }
  *payload = bytes;
  *offset = start + (int64_t)(length + sizeof payload_crc);
  return result;
}
