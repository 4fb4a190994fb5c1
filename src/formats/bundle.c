// A bundle's files, and reading its index.
#include "formats/bundle.h"

#include "formats/crc32c.h"
#include "formats/files.h"
#include "formats/message.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <fnmatch.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

bool cg_bundle_index_path(const char *prefix, char path[PATH_MAX], cg_error *error) {
  return snprintf(path, PATH_MAX, "%s.index", prefix) < PATH_MAX ||
         cg_fail_errno(error, ENAMETOOLONG, "use the prefix", prefix);
}

bool cg_bundle_data_path(const char *prefix, int shard, int shard_count, char path[PATH_MAX],
                         cg_error *error) {
  return snprintf(path, PATH_MAX, "%s.data-%05d-of-%05d", prefix, shard, shard_count) < PATH_MAX ||
         cg_fail_errno(error, ENAMETOOLONG, "use the prefix", prefix);
}

void cg_bundle_remove_data(const char *prefix, int kept_shard_count) {
#define FIVE_DIGITS "[0-9][0-9][0-9][0-9][0-9]"
  const char *slash = strrchr(prefix, '/'), *base = slash ? slash + 1 : prefix;
  char name[PATH_MAX];
  DIR *folder = cg_folder_of(prefix, name) ? opendir(name) : NULL;
  if (!folder) return;
  for (const struct dirent *entry; (entry = readdir(folder));) {
    if (strncmp(entry->d_name, base, strlen(base)) != 0) continue;
    const char *suffix = entry->d_name + strlen(base);
    if (fnmatch(".data-" FIVE_DIGITS "-of-" FIVE_DIGITS, suffix, 0) == 0 &&
        strtol(suffix + strlen(".data-00000-of-"), NULL, 10) != kept_shard_count)
      unlinkat(dirfd(folder), entry->d_name, 0);
  }
  closedir(folder);
}

int cg_bundle_open_file(const char *path, struct stat *status, cg_error *error) {
  int descriptor = open(path, O_RDONLY | O_NONBLOCK | O_CLOEXEC); // a pipe would wait for its writer
  if (descriptor < 0) return cg_error_set_errno(error, errno, "read", path), -1;
  if (fstat(descriptor, status) == 0 && S_ISREG(status->st_mode)) return descriptor;
  close(descriptor);
  cg_error_set(error, CG_FAILED_PRECONDITION, "cannot read '%s': it is not a regular file", path);
  return -1;
}

bool cg_bundle_read_file(int descriptor, const char *path, int64_t offset, void *data, size_t size,
                         cg_error *error) {
  for (size_t done = 0; done < size;) {
    ssize_t got = pread(descriptor, (char *)data + done, size - done, offset + (int64_t)done);
    if (got < 0 && errno == EINTR) continue;
    if (got < 0) return cg_fail_errno(error, errno, "read", path);
    if (got == 0) return cg_fail(error, CG_DATA_LOSS, "'%s' was cut short while it was read", path);
    done += (size_t)got;
  }
  return true;
}

uint32_t cg_bundle_length_crc(uint32_t crc, uint64_t length) {
  return cg_crc32c(crc, &length, length <= UINT32_MAX ? sizeof(uint32_t) : sizeof length);
}

static bool damaged(const cg_bundle *bundle, const char *sign, cg_error *error) {
  return cg_fail(error, CG_DATA_LOSS, "'%s' is damaged: %s", bundle->index_path, sign);
}

static bool read_index(cg_bundle *bundle, cg_span *file, cg_error *error) {
  int descriptor = cg_bundle_open_file(bundle->index_path, &bundle->index_status, error);
  if (descriptor < 0) return false;
  size_t size = (size_t)bundle->index_status.st_size;
  char *bytes = size <= CG_MAX_MESSAGE_BYTES ? CG_NEW(&bundle->arena, char, size) : NULL;
  bool succeeded = bytes ? cg_bundle_read_file(descriptor, bundle->index_path, 0, bytes, size, error)
                   : size > CG_MAX_MESSAGE_BYTES ? damaged(bundle, "it is too large for an index", error)
                                                 : cg_fail_memory(error);
  close(descriptor);
  *file = (cg_span){bytes, size};
  return succeeded;
}

static bool read_header(cg_bundle *bundle, cg_span bytes, cg_error *error) {
  const Tf__BundleHeaderProto *header =
      cg_message_unpack(&tf__bundle_header_proto__descriptor, bytes.data, bytes.size, &bundle->arena, error);
  if (!header && error->code != CG_DATA_LOSS) return false;
  if (!header || header->num_shards < 1) return damaged(bundle, "its header cannot be read", error);
  if (header->endianness != 0)
    return cg_fail(error, CG_UNIMPLEMENTED,
                   "'%s' was written on a big-endian machine, which is not supported", bundle->index_path);
  if (header->version && header->version->min_consumer > 1)
    return cg_fail(error, CG_UNIMPLEMENTED, "'%s' needs version %d of the format, and only 1 is supported",
                   bundle->index_path, header->version->min_consumer);
  bundle->shard_count = header->num_shards;
  return true;
}

static bool is_possible(const cg_bundle *bundle, const Tf__BundleEntryProto *entry) {
  if (!entry || !entry->shape || entry->shape->unknown_rank) return false;
  for (size_t axis = 0; axis < entry->shape->n_dim; axis++)
    if (entry->shape->dim[axis]->size < 0) return false;
  return entry->shard_id >= 0 && entry->shard_id < bundle->shard_count && entry->offset >= 0 &&
         entry->size >= 0 && entry->size <= INT64_MAX - entry->offset;
}

bool cg_bundle_open(cg_bundle *bundle, const char *prefix, cg_error *error) {
  char path[PATH_MAX];
  *bundle = (cg_bundle){0};
  if (!cg_bundle_index_path(prefix, path, error)) return false;
  bundle->prefix = cg_arena_copy(&bundle->arena, prefix, strlen(prefix));
  bundle->index_path = cg_arena_copy(&bundle->arena, path, strlen(path));
  if (!bundle->prefix || !bundle->index_path) return cg_fail_memory(error);
  cg_span file;
  cg_table_row *rows;
  size_t count;
  if (!read_index(bundle, &file, error) || !cg_table_parse(file, path, &bundle->arena, &rows, &count, error))
    return false;
  if (count == 0 || rows[0].key.size > 0) return damaged(bundle, "it has no header", error);
  if (!read_header(bundle, rows[0].value, error)) return false;
  bundle->entries = CG_NEW(&bundle->arena, cg_bundle_entry, count);
  if (!bundle->entries) return cg_fail_memory(error);
  for (const cg_table_row *row = rows + 1; row < rows + count; row++) {
    const Tf__BundleEntryProto *proto = cg_message_unpack(
        &tf__bundle_entry_proto__descriptor, row->value.data, row->value.size, &bundle->arena, error);
    if (!proto && error->code != CG_DATA_LOSS) return false;
    if (!is_possible(bundle, proto))
      return cg_fail(error, CG_DATA_LOSS, "'%s' is damaged: its entry for '%.200s' describes no tensor", path,
                     row->key.data);
    bundle->entries[bundle->entry_count++] = (cg_bundle_entry){row->key, proto};
  }
  return true;
}

void cg_bundle_close(cg_bundle *bundle) {
  cg_arena_free(&bundle->arena);
  *bundle = (cg_bundle){0};
}

static int by_key(const void *key, const void *entry) {
  return cg_span_compare(*(const cg_span *)key, ((const cg_bundle_entry *)entry)->key);
}

const cg_bundle_entry *cg_bundle_find(const cg_bundle *bundle, cg_span key) {
  return bsearch(&key, bundle->entries, bundle->entry_count, sizeof *bundle->entries, by_key);
}
