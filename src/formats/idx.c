#include "formats/idx.h"

#include "formats/compression.h"

#include <errno.h>
#include <md5.h>
#include <string.h>
#include <sys/stat.h>
#include <zlib.h>

enum { UNSIGNED_BYTES = 0x08, MAGIC_BYTES = 4 };

typedef struct {
  gzFile file;
  const char *path;
  int64_t file_bytes;
  uint8_t header[MAGIC_BYTES + 4 * CG_MAX_RANK];
  size_t header_bytes;
  cg_error *error;
} reader;

// gzread reports a cut or damaged stream only through gzerror.
static bool check_stream(const reader *r) {
  int status;
  const char *message = gzerror(r->file, &status), *reason = strrchr(message, ':');
  if (status == Z_OK) return true;
  if (status == Z_ERRNO) return cg_fail_errno(r->error, errno, "read", r->path);
  if (status == Z_MEM_ERROR) return cg_fail_memory(r->error);
  if (status == Z_BUF_ERROR)
    return cg_fail(r->error, CG_DATA_LOSS, "'%s' is truncated: its gzip stream stops early, after %lld bytes",
                   r->path, (long long)r->file_bytes);
  return cg_fail(r->error, CG_DATA_LOSS, "'%s' is corrupt: its gzip stream is damaged (%s)", r->path,
                 reason ? reason + 2 : message);
}

static bool read_exactly(const reader *r, void *to, size_t size) {
  size_t count = size > 0 ? gzfread(to, 1, size, r->file) : 0;
  if (!check_stream(r)) return false;
  return count == size ||
         cg_fail(r->error, CG_DATA_LOSS, "'%s' is truncated: %zu bytes are missing", r->path, size - count);
}

// Damage can look like a wrong header, and only the CRC at the end tells the two apart.
static bool check_rest_of_stream(const reader *r) {
  char skipped[1 << 14];
  while (!gzdirect(r->file) && gzread(r->file, skipped, sizeof skipped) > 0) continue;
  return check_stream(r);
}

static bool explain_foreign_file(const reader *r) {
  char start[256] = {0};
  memcpy(start, r->header, MAGIC_BYTES);
  gzread(r->file, start + MAGIC_BYTES, sizeof start - MAGIC_BYTES - 1);
  if (!check_rest_of_stream(r)) return false;
  const char *kind = "is not an IDX file: it does not start with the IDX magic number";
  if (start[strspn(start, "\xEF\xBB\xBF \t\r\n")] == '<')
    kind = "is an HTML page, not an IDX file: a server or proxy probably sent an error page in its place";
  if (memcmp(start, "\x1F\x8B", 2) == 0) kind = "was gzipped twice: unpack it once";
  if (memcmp(start, "PK\x03\x04", 4) == 0) kind = "is a ZIP archive, not an IDX file: unpack it first";
  if (strstr(start, "git-lfs")) kind = "is a Git LFS pointer, not an IDX file: run `git lfs pull`";
  if (start[0] == 0 && start[1] == 0 && r->header[2] > UNSIGNED_BYTES && r->header[2] <= 0x0E)
    kind = "is an IDX file, but not of unsigned bytes";
  return cg_fail(r->error, CG_DATA_LOSS, "'%s' %s", r->path, kind);
}

static bool read_shape(reader *r, cg_shape *shape) {
  if (r->file_bytes == 0) return cg_fail(r->error, CG_DATA_LOSS, "'%s' is empty", r->path);
  if (!read_exactly(r, r->header, MAGIC_BYTES)) return false;
  if (memcmp(r->header, (uint8_t[]){0, 0, UNSIGNED_BYTES}, 3) != 0 || r->header[3] > CG_MAX_RANK)
    return explain_foreign_file(r);
  shape->rank = r->header[3];
  r->header_bytes = MAGIC_BYTES + 4 * (size_t)shape->rank;
  if (!read_exactly(r, r->header + MAGIC_BYTES, r->header_bytes - MAGIC_BYTES)) return false;
  for (int axis = 0; axis < shape->rank; axis++) {
    uint32_t big_endian;
    memcpy(&big_endian, r->header + MAGIC_BYTES + 4 * (size_t)axis, sizeof big_endian);
    shape->dims[axis] = __builtin_bswap32(big_endian);
  }
  int64_t room = r->file_bytes * (gzdirect(r->file) ? 1 : CG_BEST_DEFLATE_RATIO);
  if (cg_shape_is_within_limit(shape) && cg_shape_count(shape) <= room) return true;
  return check_rest_of_stream(r) &&
         cg_fail(r->error, CG_DATA_LOSS,
                 "'%s' is truncated: its header promises the shape %s, but it has %lld bytes", r->path,
                 CG_SHAPE_TEXT(shape), (long long)r->file_bytes);
}

static bool read_tensor(reader *r, cg_tensor *tensor) {
  cg_shape shape;
  if (!read_shape(r, &shape) || !cg_tensor_new(tensor, CG_UINT8, shape, r->error)) return false;
  if (!read_exactly(r, tensor->data, cg_tensor_bytes(tensor))) return false;
  bool has_more = gzgetc(r->file) >= 0; // also makes zlib check the CRC
  return check_rest_of_stream(r) &&
         (!has_more ||
          cg_fail(r->error, CG_DATA_LOSS, "'%s' is corrupt: it is longer than the shape %s in its header",
                  r->path, CG_SHAPE_TEXT(&shape)));
}

bool cg_idx_read(const char *path, cg_tensor *tensor, char md5[CG_MD5_TEXT_SIZE], cg_error *error) {
  struct stat status;
  *tensor = (cg_tensor){0};
  if (stat(path, &status) != 0) return cg_fail_errno(error, errno, "read", path);
  reader r = {.file = gzopen(path, "rbe"), .path = path, .file_bytes = status.st_size, .error = error};
  if (!r.file) return cg_fail_errno(error, errno, "read", path);
  gzbuffer(r.file, 1 << 17);
  bool succeeded = read_tensor(&r, tensor);
  gzclose(r.file);
  if (!succeeded) cg_tensor_release(tensor);
  if (succeeded && md5) {
    MD5_CTX digest;
    MD5Init(&digest);
    MD5Update(&digest, r.header, r.header_bytes);
    MD5Update(&digest, tensor->data, cg_tensor_bytes(tensor));
    MD5End(&digest, md5);
  }
  return succeeded;
}
