#include "formats/archive.h"

#include "formats/compression.h"
#include "formats/replace.h"

#include <errno.h>
#include <sys/stat.h>
#include <unzip.h>
#include <zip.h>

enum { SMALLEST_ENTRY = 46, ENCRYPTED = 1, UTF8_NAME = 1 << 11 };
enum { LARGEST_PIECE = 1 << 24 }; // minizip counts what it moves in an int

typedef struct {
  const char *path;
  unzFile file;
  uint64_t unclaimed_bytes; // of the file, less what the members so far say that they take
  cg_arena *arena;
  cg_error *error;
} reader;

static bool damaged(const reader *r, const char *reason) {
  return cg_fail(r->error, CG_DATA_LOSS, "'%.1500s' is damaged: %s", r->path, reason);
}

static bool read_bytes(unzFile file, char *data, size_t size) {
  for (size_t done = 0; done < size; done += LARGEST_PIECE) {
    int piece = (int)cg_min((int64_t)(size - done), LARGEST_PIECE);
    if (unzReadCurrentFile(file, data + done, (unsigned)piece) != piece) return false;
  }
  return true;
}

static bool read_member(reader *r, const char **member_name, cg_tensor *contents) {
  unz_file_info64 info;
  if (unzGetCurrentFileInfo64(r->file, &info, NULL, 0, NULL, 0, NULL, 0) != UNZ_OK)
    return damaged(r, "its list of members cannot be read");
  if (info.flag & ENCRYPTED || (info.compression_method != 0 && info.compression_method != Z_DEFLATED))
    return cg_fail(r->error, CG_DATA_LOSS,
                   "'%.1500s' is damaged, encrypted, or packed otherwise than by deflate", r->path);
  if (info.compressed_size > r->unclaimed_bytes ||
      info.uncompressed_size > info.compressed_size * (info.compression_method ? CG_BEST_DEFLATE_RATIO : 1))
    return damaged(r, "a member claims more bytes than the file can hold");
  r->unclaimed_bytes -= info.compressed_size;
  char *name = CG_NEW(r->arena, char, info.size_filename + 1);
  if (!name) return cg_fail_memory(r->error);
  *member_name = name;
  if (!cg_tensor_new(contents, CG_UINT8, cg_vector_shape((int64_t)info.uncompressed_size), r->error))
    return cg_fail(r->error, CG_RESOURCE_EXHAUSTED, "out of memory for a member of '%.1500s', of %.0f MB",
                   r->path, (double)info.uncompressed_size / 1e6);
  if (unzGetCurrentFileInfo64(r->file, NULL, name, info.size_filename, NULL, 0, NULL, 0) != UNZ_OK ||
      unzOpenCurrentFile(r->file) != UNZ_OK)
    return damaged(r, "a member is not where the list of members says");
  bool complete = read_bytes(r->file, contents->data, info.uncompressed_size);
  return (unzCloseCurrentFile(r->file) == UNZ_OK && complete) || damaged(r, "a member fails its checksum");
}

static bool read_members(reader *r, cg_archive *archive) {
  unz_global_info64 info;
  if (unzGetGlobalInfo64(r->file, &info) != UNZ_OK || info.number_entry > INT32_MAX ||
      info.number_entry > r->unclaimed_bytes / SMALLEST_ENTRY)
    return damaged(r, "it claims more members than it can hold");
  archive->names = CG_NEW(r->arena, const char *, info.number_entry + 1);
  archive->contents = CG_NEW(r->arena, cg_tensor, info.number_entry + 1);
  if (!archive->names || !archive->contents) return cg_fail_memory(r->error);
  archive->count = (int)info.number_entry;
  for (int k = 0; k < archive->count; k++) {
    if (k > 0 && unzGoToNextFile(r->file) != UNZ_OK) return damaged(r, "its list of members is cut short");
    if (!read_member(r, &archive->names[k], &archive->contents[k])) return false;
  }
  return true;
}

bool cg_archive_read(const char *path, cg_arena *arena, cg_archive *archive, cg_error *error) {
  *archive = (cg_archive){0};
  struct stat status;
  if (stat(path, &status) != 0) return cg_fail_errno(error, errno, "read", path);
  reader r = {path, unzOpen64(path), (uint64_t)status.st_size, arena, error};
  if (!r.file) return damaged(&r, "the list of members at its end is missing or unreadable");
  bool succeeded = read_members(&r, archive);
  unzClose(r.file);
  return succeeded;
}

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
