#include "formats/archive.h"

#include "formats/compression.h"
#include "formats/replace.h"

#include <errno.h>
#include <sys/stat.h>
#include <unzip.h>
#include <zip.h>

enum { SMALLEST_ENTRY = 46, ENCRYPTED = 1, UTF8_NAME = 1 << 11 };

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

static bool read_member(reader *r, cg_member *member) {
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
  if (info.uncompressed_size > CG_LARGEST_MEMBER)
    return cg_fail(r->error, CG_RESOURCE_EXHAUSTED, "'%.1500s' has a member of 2 GB or more", r->path);
  char *name = CG_NEW(r->arena, char, info.size_filename + 1);
  char *data = CG_NEW(r->arena, char, info.uncompressed_size + 1);
  if (!name || !data) return cg_fail_memory(r->error);
  *member = (cg_member){name, data, info.uncompressed_size};
  if (unzGetCurrentFileInfo64(r->file, NULL, name, info.size_filename, NULL, 0, NULL, 0) != UNZ_OK ||
      unzOpenCurrentFile(r->file) != UNZ_OK)
    return damaged(r, "a member is not where the list of members says");
  bool complete = unzReadCurrentFile(r->file, data, (unsigned)member->size) == (int)member->size;
  return (unzCloseCurrentFile(r->file) == UNZ_OK && complete) || damaged(r, "a member fails its checksum");
}

static bool read_members(reader *r, cg_archive *archive) {
  unz_global_info64 info;
  if (unzGetGlobalInfo64(r->file, &info) != UNZ_OK || info.number_entry > INT32_MAX ||
      info.number_entry > r->unclaimed_bytes / SMALLEST_ENTRY)
    return damaged(r, "it claims more members than it can hold");
  *archive = (cg_archive){CG_NEW(r->arena, cg_member, info.number_entry + 1), (int)info.number_entry};
  if (!archive->members) return cg_fail_memory(r->error);
  for (int k = 0; k < archive->count; k++) {
    if (k > 0 && unzGoToNextFile(r->file) != UNZ_OK) return damaged(r, "its list of members is cut short");
    if (!read_member(r, &archive->members[k])) return false;
  }
  return true;
}

bool cg_archive_read(const char *path, cg_arena *arena, cg_archive *archive, cg_error *error) {
  struct stat status;
  if (stat(path, &status) != 0) return cg_fail_errno(error, errno, "read", path);
  reader r = {path, unzOpen64(path), (uint64_t)status.st_size, arena, error};
  if (!r.file) return damaged(&r, "the list of members at its end is missing or unreadable");
  bool succeeded = read_members(&r, archive);
  unzClose(r.file);
  return succeeded;
}

typedef struct {
  const cg_archive *archive;
  int method;
} packing;

static bool write_member(zipFile file, const cg_member *member, int method) {
  enum { DEFAULT_MEMORY_LEVEL = 8 };
  zip_fileinfo info = {.tmz_date = {.tm_mday = 1, .tm_year = 1980}};
  return zipOpenNewFileInZip4_64(file, member->name, &info, NULL, 0, NULL, 0, NULL, method,
                                 method ? Z_DEFAULT_COMPRESSION : 0, 0, -MAX_WBITS, DEFAULT_MEMORY_LEVEL,
                                 Z_DEFAULT_STRATEGY, NULL, 0, 0, UTF8_NAME, 0) == ZIP_OK &&
         zipWriteInFileInZip(file, member->data, (unsigned)member->size) == ZIP_OK &&
         zipCloseFileInZip(file) == ZIP_OK;
}

static bool write_members(const char *target, const void *contents) {
  const packing *p = contents;
  zipFile file = zipOpen64(target, APPEND_STATUS_CREATE);
  if (!file) return false;
  bool written = true;
  for (int k = 0; k < p->archive->count && written; k++)
    written = write_member(file, &p->archive->members[k], p->method);
  return zipClose(file, NULL) == ZIP_OK && written;
}

bool cg_archive_write(const char *path, const cg_archive *archive, bool compress, cg_error *error) {
  return cg_replace_file(path, write_members, &(packing){archive, compress ? Z_DEFLATED : 0}, error);
}
