// TensorFlow's V2 checkpoints, which it calls bundles. PREFIX.index is a table that gives the type, shape,
// place and checksum of each tensor; the elements lie in PREFIX.data-SHARD-of-COUNT.
#pragma once

#include "bundle.pb-c.h"
#include "formats/tensor_slice.h"

#include <limits.h>
#include <sys/stat.h>

typedef struct {
  cg_span key; // followed by a zero byte. One that also starts with one is a slice's.
  const Tf__BundleEntryProto *proto;
} cg_bundle_entry;

// An index that has been read; it holds no descriptor. A zeroed cg_bundle is a closed one.
typedef struct {
  cg_arena arena;
  const char *prefix, *index_path;
  struct stat index_status;
  int shard_count;
  cg_bundle_entry *entries; // by ascending key
  size_t entry_count;
} cg_bundle;

// Must be closed even after a failure.
bool cg_bundle_open(cg_bundle *bundle, const char *prefix, cg_error *error);
void cg_bundle_close(cg_bundle *bundle);

const cg_bundle_entry *cg_bundle_find(const cg_bundle *bundle, cg_span key); // or NULL

// Reads and verifies a tensor, which the caller then owns. One of a type that we lack comes as the wider type
// that cg_stored_type_of gives, if there is one.
bool cg_bundle_read(const cg_bundle *bundle, const cg_bundle_entry *entry, cg_tensor *tensor,
                    cg_error *error);

typedef struct {
  cg_span key;
  const cg_tensor *value;
  const cg_tensor_slice *slice; // the part of the tensor `key` that the value is; NULL for all of it
} cg_bundle_item;

// Writes the values in the order given, and makes the folders that are missing. If a bundle has this prefix,
// then at every moment, and after any failure, that one or the new one can be read whole.
bool cg_bundle_write(const char *prefix, const cg_bundle_item *items, size_t count, cg_error *error);

// Deletes the data files of a prefix, but for those of a bundle with `kept_shard_count` shards (0 for none).
void cg_bundle_remove_data(const char *prefix, int kept_shard_count);

// These fail for a prefix that is too long.
bool cg_bundle_index_path(const char *prefix, char path[PATH_MAX], cg_error *error);
bool cg_bundle_data_path(const char *prefix, int shard, int shard_count, char path[PATH_MAX],
                         cg_error *error);

// Opens a regular file for reading, or returns -1.
int cg_bundle_open_file(const char *path, struct stat *status, cg_error *error);
bool cg_bundle_read_file(int descriptor, const char *path, int64_t offset, void *data, size_t size,
                         cg_error *error);

// Continues the checksum of a string tensor's lengths, which is not taken of the varints that store them.
uint32_t cg_bundle_length_crc(uint32_t crc, uint64_t length);
