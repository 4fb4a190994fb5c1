// Reading a bundle's tensors. Nothing is allocated for one until its data file is known to be large enough.
#include "formats/bundle.h"

#include "base/memory.h"
#include "formats/crc32c.h"
#include "formats/stored_type.h"

#include <inttypes.h>
#include <stdlib.h>
#include <unistd.h>

typedef struct {
  const cg_bundle *bundle;
  const char *name; // of the tensor
  cg_error *error;
  char path[PATH_MAX]; // of the data file last opened
} reading;

static bool bad_entry(const reading *r, const char *sign) {
  return cg_fail(r->error, CG_DATA_LOSS, "'%s' is damaged: in its entry for '%.200s', %s",
                 r->bundle->index_path, r->name, sign);
}

static bool bad_data(const reading *r) {
  return cg_fail(
      r->error, CG_DATA_LOSS,
      "'%s' is damaged, or belongs to another index: the bytes of '%.200s' do not match their checksum",
      r->path, r->name);
}

// Gives the tensor its type and shape.
static bool describe(const reading *r, const Tf__BundleEntryProto *entry, cg_tensor *tensor) {
  const cg_stored_type *type = cg_stored_type_of(entry->dtype);
  if (!type->read_as)
    return cg_fail(r->error, CG_UNIMPLEMENTED, "'%.200s' in '%s' has the type %s, which is not supported",
                   r->name, r->bundle->prefix, type->name);
  if (entry->shape->n_dim > CG_MAX_RANK)
    return cg_fail(r->error, CG_UNIMPLEMENTED, "'%.200s' in '%s' has %zu axes, and at most %d are supported",
                   r->name, r->bundle->prefix, entry->shape->n_dim, CG_MAX_RANK);
  *tensor = (cg_tensor){.dtype = type->read_as, .shape.rank = (int)entry->shape->n_dim};
  for (int axis = 0; axis < tensor->shape.rank; axis++)
    tensor->shape.dims[axis] = entry->shape->dim[axis]->size;
  return cg_shape_is_within_limit(&tensor->shape) || bad_entry(r, "the shape is too large");
}

// The data file, once it is known to hold the bytes of `count` elements; or -1.
static int open_data(reading *r, const Tf__BundleEntryProto *entry, int64_t count) {
  int64_t element_size = (int64_t)cg_stored_type_of(entry->dtype)->size;
  if (element_size ? entry->size != count * element_size : entry->size < count + 4)
    return bad_entry(r, "the size does not fit the shape"), -1;
  struct stat status;
  if (!cg_bundle_data_path(r->bundle->prefix, entry->shard_id, r->bundle->shard_count, r->path, r->error))
    return -1;
  int descriptor = cg_bundle_open_file(r->path, &status, r->error);
  if (descriptor < 0 || entry->offset + entry->size <= status.st_size) return descriptor;
  close(descriptor);
  cg_error_set(r->error, CG_DATA_LOSS,
               "'%s' is cut short: it has %" PRId64 " bytes, but '%.200s' ends at %" PRId64, r->path,
               (int64_t)status.st_size, r->name, entry->offset + entry->size);
  return -1;
}

static bool read_numbers(const reading *r, const Tf__BundleEntryProto *entry, int descriptor,
                         cg_tensor *tensor) {
  enum { PIECE_SIZE = 1 << 18 }; // its checksum is taken while it is in the cache
  uint32_t crc = 0;
  for (int64_t done = 0; done < entry->size; done += PIECE_SIZE) {
    size_t size = (size_t)cg_min(PIECE_SIZE, entry->size - done);
    char *piece = (char *)tensor->data + done;
    if (!cg_bundle_read_file(descriptor, r->path, entry->offset + done, piece, size, r->error)) return false;
    crc = cg_crc32c(crc, piece, size);
  }
  cg_widen_stored_elements(entry->dtype, tensor);
  return cg_crc_mask(crc) == entry->crc32c || bad_data(r);
}

// The bytes are a varint for each length, the checksum of the lengths, and the strings.
static bool parse_strings(const reading *r, cg_span bytes, uint32_t checksum, cg_tensor *tensor) {
  cg_span lengths = bytes;
  uint64_t length, total = 0;
  uint32_t crc = 0;
  for (int64_t k = 0; k < cg_tensor_count(tensor); k++, total += length) {
    if (!cg_take_varint(&bytes, &length) || length > lengths.size - total) return bad_data(r);
    crc = cg_bundle_length_crc(crc, length);
  }
  if (bytes.size != total + 4 || cg_crc_mask(cg_crc32c(crc, bytes.data, bytes.size)) != checksum)
    return bad_data(r);
  const char *next = bytes.data + 4;
  for (int64_t k = 0; k < cg_tensor_count(tensor); k++, next += length) {
    cg_take_varint(&lengths, &length);
    cg_tensor_strings(tensor)[k] = cg_string_new(next, length);
    if (!cg_tensor_strings(tensor)[k]) return cg_fail_memory(r->error);
  }
  return true;
}

static bool read_strings(const reading *r, const Tf__BundleEntryProto *entry, int descriptor,
                         cg_tensor *tensor) {
  size_t size = (size_t)entry->size;
  char *bytes = cg_memory_claim(size) ? malloc(size) : NULL;
  if (!bytes) return cg_fail_memory(r->error);
  bool succeeded = cg_bundle_read_file(descriptor, r->path, entry->offset, bytes, size, r->error) &&
                   parse_strings(r, (cg_span){bytes, size}, entry->crc32c, tensor);
  free(bytes);
  return succeeded;
}

static bool read_stored(reading *r, const Tf__BundleEntryProto *entry, cg_tensor *tensor) {
  int descriptor = open_data(r, entry, cg_tensor_count(tensor));
  if (descriptor < 0) return false;
  bool succeeded = cg_tensor_allocate(tensor, r->error) &&
                   (tensor->dtype == CG_STRING ? read_strings : read_numbers)(r, entry, descriptor, tensor);
  close(descriptor);
  return succeeded;
}

typedef struct {
  cg_tensor_slice slice;
  const Tf__BundleEntryProto *entry;
  cg_tensor value;
} part;

static bool find_part(reading *r, const cg_bundle_entry *whole, const Tf__TensorSliceProto *proto,
                      part *found, cg_arena *arena) {
  cg_tensor_slice *slice = &found->slice;
  if (proto->n_extent != (size_t)slice->whole.rank) return bad_entry(r, "a slice has another rank");
  for (int axis = 0; axis < slice->whole.rank; axis++) {
    slice->starts[axis] = proto->extent[axis]->start;
    slice->lengths[axis] = proto->extent[axis]->has_length_case ? proto->extent[axis]->length : CG_ANY;
  }
  if (!cg_tensor_slice_fits(slice)) return bad_entry(r, "a slice lies outside the tensor");
  cg_span key = cg_tensor_slice_key(whole->key, slice, arena);
  if (!key.data) return cg_fail_memory(r->error);
  const cg_bundle_entry *entry = cg_bundle_find(r->bundle, key);
  if (!entry || entry->proto->dtype != whole->proto->dtype) return bad_entry(r, "a slice is missing");
  found->entry = entry->proto;
  found->value.shape = cg_tensor_slice_shape(slice);
  int descriptor = open_data(r, found->entry, cg_tensor_count(&found->value));
  if (descriptor >= 0) close(descriptor);
  return descriptor >= 0;
}

static int by_place(const void *a, const void *b) {
  const Tf__BundleEntryProto *x = ((const part *)a)->entry, *y = ((const part *)b)->entry;
  int64_t order = x->shard_id != y->shard_id ? x->shard_id - y->shard_id
                  : x->offset != y->offset   ? x->offset - y->offset
                                             : x->size - y->size;
  return (order > 0) - (order < 0);
}

// Slices that share no bytes and add up to the tensor cannot claim more memory than their files have.
static bool check_parts(const reading *r, part *parts, size_t count, const cg_tensor *tensor) {
  int64_t missing = cg_tensor_count(tensor);
  qsort(parts, count, sizeof *parts, by_place);
  for (size_t k = 0; k < count; k++) {
    const Tf__BundleEntryProto *entry = parts[k].entry, *before = k > 0 ? parts[k - 1].entry : NULL;
    missing -= cg_tensor_count(&parts[k].value);
    if (missing < 0 ||
        (before && before->shard_id == entry->shard_id && before->offset + before->size > entry->offset))
      return bad_entry(r, "the slices overlap");
  }
  return missing == 0 || cg_fail(r->error, CG_INVALID_ARGUMENT,
                                 "'%s' has only some of the slices of '%.200s'", r->bundle->prefix, r->name);
}

static bool read_parts(reading *r, const cg_bundle_entry *whole, cg_tensor *tensor, cg_arena *arena) {
  size_t count = whole->proto->n_slices;
  if (count > r->bundle->entry_count) return bad_entry(r, "a slice is missing");
  part *parts = CG_NEW(arena, part, count);
  if (!parts) return cg_fail_memory(r->error);
  for (size_t k = 0; k < count; k++) {
    parts[k] = (part){.slice.whole = tensor->shape, .value.dtype = tensor->dtype};
    if (!find_part(r, whole, whole->proto->slices[k], &parts[k], arena)) return false;
  }
  if (!check_parts(r, parts, count, tensor) || !cg_tensor_allocate(tensor, r->error)) return false;
  memset(tensor->data, 0, cg_tensor_bytes(tensor));
  for (part *p = parts; p < parts + count; p++) {
    bool succeeded = read_stored(r, p->entry, &p->value);
    if (succeeded) cg_tensor_slice_insert(&p->slice, &p->value, tensor);
    cg_tensor_release(&p->value);
    if (!succeeded) return false;
  }
  return true;
}

static bool was_replaced(const cg_bundle *bundle) {
  struct stat now;
  const struct stat *then = &bundle->index_status;
  return stat(bundle->index_path, &now) != 0 || now.st_ino != then->st_ino ||
         now.st_mtim.tv_sec != then->st_mtim.tv_sec || now.st_mtim.tv_nsec != then->st_mtim.tv_nsec;
}

bool cg_bundle_read(const cg_bundle *bundle, const cg_bundle_entry *entry, cg_tensor *tensor,
                    cg_error *error) {
  reading r = {bundle, entry->key.data, error};
  cg_arena arena = {0};
  if (!describe(&r, entry->proto, tensor)) return false;
  bool succeeded = entry->proto->n_slices > 0 ? read_parts(&r, entry, tensor, &arena)
                                              : read_stored(&r, entry->proto, tensor);
  cg_arena_free(&arena);
  if (succeeded) return true;
  cg_tensor_release(tensor);
  if (error->code == CG_RESOURCE_EXHAUSTED) {
    cg_error cause = *error;
    cg_error_set(error, cause.code, "'%.200s' in '%.1000s': %.800s", r.name, bundle->prefix, cause.message);
  }
  if (was_replaced(bundle))
    cg_error_set(error, CG_FAILED_PRECONDITION, "'%s' was saved again or removed after it was opened",
                 bundle->prefix);
  return false;
}
