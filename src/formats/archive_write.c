// With minizip. libzip would write a temporary file of its own, and not sync it.
#include "formats/archive.h"

#include "formats/replace.h"

#include <zip.h>

enum { UTF8_NAME = 1 << 11 };
enum { LARGEST_PIECE = 1 << 24 }; // minizip counts what it moves in an int

typedef struct {
  const cg_member *members;
  int count, method;
} packing;

static bool write_bytes(zipFile file, struct iovec bytes) {
  for (size_t done = 0; done < bytes.iov_len; done += LARGEST_PIECE) {
    unsigned piece = (unsigned)cg_min((int64_t)(bytes.iov_len - done), LARGEST_PIECE);
    if (zipWriteInFileInZip(file, (char *)bytes.iov_base + done, piece) != ZIP_OK) return false;
  }
  return true;
}

static bool write_member(zipFile file, const cg_member *member, int method) {
  enum { DEFAULT_MEMORY_LEVEL = 8 };
  zip_fileinfo info = {.tmz_date = {.tm_mday = 1, .tm_year = 1980}};
  bool needs_zip64 = member->head.iov_len + member->rest.iov_len > INT32_MAX; // deflate may also expand it
  return zipOpenNewFileInZip4_64(file, member->name, &info, NULL, 0, NULL, 0, NULL, method,
                                 method ? Z_DEFAULT_COMPRESSION : 0, 0, -MAX_WBITS, DEFAULT_MEMORY_LEVEL,
                                 Z_DEFAULT_STRATEGY, NULL, 0, 0, UTF8_NAME, needs_zip64) == ZIP_OK &&
         write_bytes(file, member->head) && write_bytes(file, member->rest) &&
         zipCloseFileInZip(file) == ZIP_OK;
}

static bool write_members(const char *target, const void *contents) {
  const packing *p = contents;
  zipFile file = zipOpen64(target, APPEND_STATUS_CREATE);
  if (!file) return false;
  bool written = true;
  for (int k = 0; k < p->count && written; k++) written = write_member(file, &p->members[k], p->method);
  return zipClose(file, NULL) == ZIP_OK && written;
}

bool cg_archive_write(const char *path, const cg_member *members, int count, bool compress, cg_error *error) {
  return cg_replace_file(path, write_members, &(packing){members, count, compress ? Z_DEFLATED : 0}, error);
}
