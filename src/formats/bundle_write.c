// Writing a bundle.
//
// Two files cannot be replaced in one step. But an index names its data files by their count, so a bundle
// that replaces one of a single shard first becomes one of two shards, which leaves the old data file alone;
// the second shard is empty. Each index is thus only ever in place beside its own data, also for TensorFlow.
#include "formats/bundle.h"

#include "formats/crc32c.h"
#include "formats/draft.h"
#include "formats/message.h"

#include <stdlib.h>
#include <unistd.h>

enum { PIECE_SIZE = 1 << 18 };

typedef struct {
  cg_span key;
  Tf__BundleEntryProto *proto;
} new_entry;

typedef struct {
  const cg_bundle_item *items;
  size_t item_count;
  cg_error *error;
  cg_builder builder;
  new_entry *entries;
  size_t entry_count;
  Tf__BundleEntryProto **of_item;
  char *piece; // gathers small writes
} writer;

static Tf__BundleEntryProto *add_entry(writer *w, cg_span key, cg_dtype dtype, const cg_shape *shape) {
  Tf__BundleEntryProto *proto = cg_builder_message(&w->builder, &tf__bundle_entry_proto__descriptor);
  w->builder.failed |= !key.data;
  if (!proto) return NULL;
  proto->dtype = dtype;
  proto->shape = cg_build_shape(&w->builder, shape);
  w->entries[w->entry_count++] = (new_entry){key, proto};
  return proto;
}

static Tf__TensorSliceProto *build_slice(cg_builder *builder, const cg_tensor_slice *slice) {
  Tf__TensorSliceProto *proto = cg_builder_message(builder, &tf__tensor_slice_proto__descriptor);
  if (!proto) return NULL;
  proto->n_extent = (size_t)slice->whole.rank;
  proto->extent = CG_BUILD_LIST(builder, Tf__TensorSliceProto__Extent *, proto->n_extent);
  for (size_t axis = 0; proto->extent && axis < proto->n_extent; axis++) {
    Tf__TensorSliceProto__Extent *extent = proto->extent[axis] =
        cg_builder_message(builder, &tf__tensor_slice_proto__extent__descriptor);
    if (!extent || slice->lengths[axis] == CG_ANY) continue;
    extent->start = slice->starts[axis];
    extent->length = slice->lengths[axis];
    extent->has_length_case = TF__TENSOR_SLICE_PROTO__EXTENT__HAS_LENGTH_LENGTH;
  }
  return proto;
}

static bool is_part(const cg_bundle_item *item) {
  for (int axis = 0; item->slice && axis < item->slice->whole.rank; axis++)
    if (item->slice->lengths[axis] != CG_ANY) return true;
  return false;
}

// Slices of another type or whole shape get a second entry, which is then refused for its key.
static bool are_of_one_tensor(const cg_bundle_item *a, const cg_bundle_item *b) {
  return is_part(a) && is_part(b) && cg_span_compare(a->key, b->key) == 0 &&
         a->value->dtype == b->value->dtype && cg_shape_equal(&a->slice->whole, &b->slice->whole);
}

// The entry that lists the slices of a tensor, if `first` is the first of them.
static void add_slice_list(writer *w, const cg_bundle_item *first) {
  const cg_bundle_item *end = w->items + w->item_count;
  size_t count = 0;
  for (const cg_bundle_item *item = w->items; item < end; item++) {
    if (item < first && are_of_one_tensor(item, first)) return;
    count += are_of_one_tensor(item, first);
  }
  Tf__BundleEntryProto *proto = add_entry(w, first->key, first->value->dtype, &first->slice->whole);
  if (proto) proto->slices = CG_BUILD_LIST(&w->builder, Tf__TensorSliceProto *, count);
  for (const cg_bundle_item *item = first; proto && proto->slices && item < end; item++)
    if (are_of_one_tensor(item, first))
      proto->slices[proto->n_slices++] = build_slice(&w->builder, item->slice);
}

static int by_key(const void *a, const void *b) {
  return cg_span_compare(((const new_entry *)a)->key, ((const new_entry *)b)->key);
}

// Makes the entries, but for their places and checksums.
static bool make_entries(writer *w) {
  w->entries = CG_BUILD_LIST(&w->builder, new_entry, 2 * w->item_count);
  w->of_item = CG_BUILD_LIST(&w->builder, Tf__BundleEntryProto *, w->item_count);
  w->piece = CG_BUILD_LIST(&w->builder, char, PIECE_SIZE);
  for (size_t k = 0; k < w->item_count && !w->builder.failed; k++) {
    const cg_bundle_item *item = &w->items[k];
    if (item->key.size == 0 || item->key.data[0] == '\0')
      return cg_fail(w->error, CG_INVALID_ARGUMENT,
                     "a key of a checkpoint cannot be empty or start with a NUL");
    if (is_part(item)) add_slice_list(w, item);
    cg_span key = is_part(item) ? cg_tensor_slice_key(item->key, item->slice, &w->builder.arena) : item->key;
    w->of_item[k] = add_entry(w, key, item->value->dtype, &item->value->shape);
  }
  if (w->builder.failed) return cg_fail_memory(w->error);
  qsort(w->entries, w->entry_count, sizeof *w->entries, by_key);
  for (const new_entry *entry = w->entries + 1; entry < w->entries + w->entry_count; entry++)
    if (by_key(entry - 1, entry) == 0)
      return cg_fail(w->error, CG_INVALID_ARGUMENT, "the key '%.200s' is given twice",
                     entry->key.data + (entry->key.data[0] == '\0'));
  return true;
}

typedef struct {
  const cg_draft *draft;
  char *piece;
  size_t used;
  int64_t position;
  uint32_t crc;
  int failure;
} stream;

static void flush(stream *s) {
  if (!s->failure) s->failure = cg_draft_write(s->draft, s->piece, s->used);
  s->used = 0;
}

static void put(stream *s, const void *data, size_t size) {
  s->position += (int64_t)size;
  if (size > PIECE_SIZE - s->used) flush(s);
  if (size < PIECE_SIZE) {
    memcpy(s->piece + s->used, data, size);
    s->used += size;
  } else if (!s->failure) {
    s->failure = cg_draft_write(s->draft, data, size);
  }
}

static void put_checked(stream *s, const void *data, size_t size) {
  s->crc = cg_crc32c(s->crc, data, size);
  put(s, data, size);
}

static void put_strings(stream *s, cg_string *const *strings, int64_t count) {
  for (int64_t k = 0; k < count; k++) {
    char varint[CG_LONGEST_VARINT];
    put(s, varint, (size_t)(cg_put_varint(varint, cg_string_size(strings[k])) - varint));
    s->crc = cg_bundle_length_crc(s->crc, cg_string_size(strings[k]));
  }
  put_checked(s, &(uint32_t){cg_crc_mask(s->crc)}, sizeof(uint32_t));
  for (int64_t k = 0; k < count; k++) put_checked(s, cg_string_data(strings[k]), cg_string_size(strings[k]));
}

static bool check(const writer *w, int failure, const char *path) {
  return !failure || cg_fail_errno(w->error, failure, "write to", path);
}

// Also completes the entries.
static bool draft_data(const writer *w, cg_draft *draft, const char *path) {
  stream s = {draft, w->piece, .failure = cg_draft_open(draft, path)};
  for (size_t k = 0; k < w->item_count && !s.failure; k++) {
    const cg_tensor *value = w->items[k].value;
    Tf__BundleEntryProto *entry = w->of_item[k];
    entry->offset = s.position;
    s.crc = 0;
    if (value->dtype == CG_STRING)
      put_strings(&s, cg_tensor_strings(value), cg_tensor_count(value));
    else
      put_checked(&s, value->data, cg_tensor_bytes(value));
    entry->size = s.position - entry->offset;
    entry->crc32c = cg_crc_mask(s.crc);
  }
  flush(&s);
  return check(w, s.failure ? s.failure : cg_draft_sync(draft), path);
}

static cg_span packed(cg_builder *builder, const ProtobufCMessage *message) {
  uint8_t *bytes = CG_BUILD_LIST(builder, uint8_t, protobuf_c_message_get_packed_size(message));
  return (cg_span){(char *)bytes, bytes ? protobuf_c_message_pack(message, bytes) : 0};
}

static bool draft_bytes(const writer *w, cg_draft *draft, const char *path, cg_span bytes) {
  return check(w, cg_draft_open(draft, path), path) &&
         check(w, cg_draft_write(draft, bytes.data, bytes.size), path) &&
         check(w, cg_draft_sync(draft), path);
}

static bool draft_index(writer *w, cg_draft *draft, const char *path, int shard_count) {
  Tf__VersionDef version = TF__VERSION_DEF__INIT;
  Tf__BundleHeaderProto header = TF__BUNDLE_HEADER_PROTO__INIT;
  version.producer = 1;
  header.version = &version;
  header.num_shards = shard_count;
  cg_table_row *rows = CG_BUILD_LIST(&w->builder, cg_table_row, w->entry_count + 1);
  if (!rows) return cg_fail_memory(w->error);
  rows[0] = (cg_table_row){{"", 0}, packed(&w->builder, &header.base)};
  for (size_t k = 0; k < w->entry_count; k++)
    rows[k + 1] = (cg_table_row){w->entries[k].key, packed(&w->builder, &w->entries[k].proto->base)};
  cg_span bytes =
      w->builder.failed ? (cg_span){0} : cg_table_format(rows, w->entry_count + 1, &w->builder.arena);
  return bytes.data ? draft_bytes(w, draft, path, bytes) : cg_fail_memory(w->error);
}

static bool commit(const writer *w, cg_draft *draft, const char *path) {
  return check(w, cg_draft_commit(draft, path), path);
}

// Puts the new bundle in place as one of two shards. Without hard links, the data is written a second time.
static bool take_detour(writer *w, const char *prefix, const cg_draft *data, const char *index_path) {
  char first[PATH_MAX], second[PATH_MAX];
  cg_draft draft = {0};
  bool succeeded =
      cg_bundle_data_path(prefix, 0, 2, first, w->error) &&
      cg_bundle_data_path(prefix, 1, 2, second, w->error) &&
      (link(data->path, first) == 0 || (draft_data(w, &draft, first) && commit(w, &draft, first))) &&
      draft_bytes(w, &draft, second, (cg_span){"", 0}) && commit(w, &draft, second) &&
      draft_index(w, &draft, index_path, 2) && commit(w, &draft, index_path);
  cg_draft_discard(&draft);
  return succeeded;
}

// Of the bundle that is in place; 0 if there is none that can be read.
static int present_shard_count(const char *prefix) {
  cg_bundle bundle;
  cg_error ignored;
  int count = cg_bundle_open(&bundle, prefix, &ignored) ? bundle.shard_count : 0;
  cg_bundle_close(&bundle);
  return count;
}

static bool write_files(writer *w, const char *prefix) {
  char data_path[PATH_MAX], index_path[PATH_MAX];
  if (!cg_bundle_data_path(prefix, 0, 1, data_path, w->error) ||
      !cg_bundle_index_path(prefix, index_path, w->error))
    return false;
  int failure = cg_make_folders_for(prefix);
  if (failure) return cg_fail_errno(w->error, failure, "create the folder of", prefix);
  int old_shard_count = present_shard_count(prefix);
  cg_remove_abandoned_drafts(prefix);
  if (old_shard_count > 0) cg_bundle_remove_data(prefix, old_shard_count);
  cg_draft data = {0}, index = {0};
  bool succeeded = draft_data(w, &data, data_path) && draft_index(w, &index, index_path, 1) &&
                   (old_shard_count != 1 || take_detour(w, prefix, &data, index_path)) &&
                   commit(w, &data, data_path) && commit(w, &index, index_path);
  cg_draft_discard(&data);
  cg_draft_discard(&index);
  // After a failed sync it is not known which index is on the disk, so then the data of both is kept.
  if (succeeded) cg_bundle_remove_data(prefix, 1);
  return succeeded;
}

bool cg_bundle_write(const char *prefix, const cg_bundle_item *items, size_t count, cg_error *error) {
  writer w = {items, count, error};
  bool succeeded = make_entries(&w) && write_files(&w, prefix);
  cg_arena_free(&w.builder.arena);
  return succeeded;
}
