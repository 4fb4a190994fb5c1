// With libzip. minizip 1.1 ignores the Zip64 sizes and offsets, which NumPy writes from 2 GB on.
#include "formats/archive.h"

#include "base/library.h"
#include "formats/compression.h"

#include <errno.h>
#include <string.h>
#include <sys/stat.h>
#include <zip.h>

#define ZIP_FUNCTIONS(X) \
  X(zip_open)            \
  X(zip_discard) X(zip_get_num_entries) X(zip_stat_index) X(zip_fopen_index) X(zip_fread) X(zip_fclose)

static struct {
#define DECLARE(name) __typeof__(name) *name;
  ZIP_FUNCTIONS(DECLARE)
  bool loaded;
} libzip;

static bool load_libzip(cg_error *error) {
#define SYMBOL(name) {#name, &libzip.name},
  static const cg_symbol symbols[] = {ZIP_FUNCTIONS(SYMBOL){0}};
  const char *need = "reading an .npz file needs libzip (Debian's libzip4)";
  libzip.loaded = libzip.loaded || cg_load_library("libzip.so.5", need, symbols, error) ||
                  cg_load_library("libzip.so.4", need, symbols, error);
  return libzip.loaded;
}

typedef struct {
  const char *path;
  zip_t *file;
  uint64_t unclaimed_bytes; // of the file, less what the members so far say that they take
  cg_arena *arena;
  cg_error *error;
} reader;

static bool damaged(const reader *r, const char *reason) {
  return cg_fail(r->error, CG_DATA_LOSS, "'%.1500s' is damaged: %s", r->path, reason);
}

// libzip compares the checksum when a read meets the end.
static bool read_to_end(zip_file_t *member, char *data, uint64_t size) {
  enum { LARGEST_PIECE = 1 << 24 };
  for (uint64_t done = 0; done < size; done += LARGEST_PIECE) {
    int64_t piece = cg_min((int64_t)(size - done), LARGEST_PIECE);
    if (libzip.zip_fread(member, data + done, (uint64_t)piece) != piece) return false;
  }
  return libzip.zip_fread(member, &(char){0}, 1) == 0;
}

static bool read_member(reader *r, uint64_t index, const char **name, cg_tensor *contents) {
  zip_stat_t info;
  if (libzip.zip_stat_index(r->file, index, ZIP_FL_ENC_RAW, &info) != 0)
    return damaged(r, "its list of members cannot be read");
  bool is_deflated = info.comp_method == ZIP_CM_DEFLATE;
  if (info.encryption_method != ZIP_EM_NONE || (info.comp_method != ZIP_CM_STORE && !is_deflated))
    return cg_fail(r->error, CG_DATA_LOSS,
                   "'%.1500s' is damaged, encrypted, or packed otherwise than by deflate", r->path);
  if (info.comp_size > r->unclaimed_bytes ||
      info.size > info.comp_size * (is_deflated ? CG_BEST_DEFLATE_RATIO : 1))
    return damaged(r, "a member claims more bytes than the file can hold");
  r->unclaimed_bytes -= info.comp_size;
  size_t name_size = strlen(info.name) + 1;
  char *own_name = CG_NEW(r->arena, char, name_size);
  if (!own_name) return cg_fail_memory(r->error);
  *name = memcpy(own_name, info.name, name_size);
  if (!cg_tensor_new(contents, CG_UINT8, cg_vector_shape((int64_t)info.size), r->error))
    return cg_fail(r->error, CG_RESOURCE_EXHAUSTED, "out of memory for a member of '%.1500s', of %.0f MB",
                   r->path, (double)info.size / 1e6);
  zip_file_t *member = libzip.zip_fopen_index(r->file, index, 0);
  if (!member) return damaged(r, "a member is not where the list of members says");
  bool is_whole = read_to_end(member, contents->data, info.size);
  libzip.zip_fclose(member);
  return is_whole || damaged(r, "a member fails its checksum");
}

// libzip has read the whole list, so the count is no mere claim.
static bool read_members(reader *r, cg_archive *archive) {
  int64_t count = libzip.zip_get_num_entries(r->file, 0);
  if (count >= INT32_MAX) return cg_fail_memory(r->error);
  archive->names = CG_NEW(r->arena, const char *, count + 1);
  archive->contents = CG_NEW(r->arena, cg_tensor, count + 1);
  if (!archive->names || !archive->contents) return cg_fail_memory(r->error);
  archive->count = (int)count;
  for (int k = 0; k < archive->count; k++)
    if (!read_member(r, (uint64_t)k, &archive->names[k], &archive->contents[k])) return false;
  return true;
}

bool cg_archive_read(const char *path, cg_arena *arena, cg_archive *archive, cg_error *error) {
  *archive = (cg_archive){0};
  struct stat status;
  if (stat(path, &status) != 0) return cg_fail_errno(error, errno, "read", path);
  if (!S_ISREG(status.st_mode))
    return cg_fail(error, CG_FAILED_PRECONDITION,
                   "'%.1500s' is an archive, which can be read only from a file", path);
  if (!load_libzip(error)) return false;
  int code;
  reader r = {path, libzip.zip_open(path, ZIP_RDONLY, &code), (uint64_t)status.st_size, arena, error};
  if (!r.file && code == ZIP_ER_MEMORY) return cg_fail_memory(error);
  if (!r.file) return damaged(&r, "the list of members at its end is missing or unreadable");
  bool succeeded = read_members(&r, archive);
  libzip.zip_discard(r.file);
  return succeeded;
}
