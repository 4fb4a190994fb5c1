#include "formats/example.h"

#include <string.h>

const Tf__Features *cg_example_unpack(const char *bytes, size_t size, cg_arena *arena, cg_error *error) {
  static const Tf__Features no_features = TF__FEATURES__INIT;
  const Tf__Example *example = cg_message_unpack(&tf__example__descriptor, bytes, size, arena, error);
  if (!example) return NULL;
  return example->features ? example->features : &no_features;
}

const Tf__Feature *cg_example_find(const Tf__Features *features, const cg_string *key) {
  size_t size = cg_string_size(key);
  for (size_t k = features->n_feature; k-- > 0;) {
    const Tf__Features__Entry *entry = features->feature[k];
    if (entry->key.len == size && (size == 0 || memcmp(entry->key.data, key->data, size) == 0))
      return entry->value;
  }
  return NULL;
}

cg_dtype cg_feature_dtype(const Tf__Feature *feature) {
  switch (feature ? feature->kind_case : TF__FEATURE__KIND__NOT_SET) {
  case TF__FEATURE__KIND_BYTES_LIST: return CG_STRING;
  case TF__FEATURE__KIND_FLOAT_LIST: return CG_FLOAT32;
  case TF__FEATURE__KIND_INT64_LIST: return CG_INT64;
  default: return CG_NO_DTYPE;
  }
}

int64_t cg_feature_count(const Tf__Feature *feature) {
  switch (cg_feature_dtype(feature)) {
  case CG_STRING: return (int64_t)feature->bytes_list->n_value;
  case CG_FLOAT32: return (int64_t)feature->float_list->n_value;
  case CG_INT64: return (int64_t)feature->int64_list->n_value;
  default: return 0;
  }
}

// protobuf-c does not say where a value lay, so it is looked for, from the byte `from` on. A search for its
// first bytes mostly finds it, and is much quicker to prepare than one for all of them.
static size_t find_value(const cg_string *record, const cg_string *value, size_t from) {
  enum { PREFIX = 16, MOST_TRIES = 8 };
  size_t prefix = (size_t)cg_min((int64_t)value->size, PREFIX);
  const char *start = record->data + from, *end = record->data + record->size;
  for (int tries = 0; tries < MOST_TRIES && (size_t)(end - start) >= value->size; tries++, start++) {
    start = memmem(start, (size_t)(end - start) - value->size + prefix, value->data, prefix);
    if (!start) break;
    if (memcmp(start, value->data, value->size) == 0) return (size_t)(start - record->data);
  }
  start = memmem(record->data + from, record->size - from, value->data, value->size);
  return start ? (size_t)(start - record->data) : from;
}

static bool copy_strings(const Tf__BytesList *list, const cg_string *record, cg_string **strings,
                         cg_error *error) {
  size_t position = 0;
  for (size_t k = 0; k < list->n_value; k++) {
    cg_string *value = cg_string_new(list->value[k].data, list->value[k].len);
    if (!value) return cg_fail_memory(error);
    cg_string_release(strings[k]);
    strings[k] = value;
    if (!record || !record->file) continue;
    position = find_value(record, value, position);
    cg_string_set_origin(value, record->file, record->offset + (int64_t)position);
    position = (size_t)cg_min((int64_t)(position + value->size), (int64_t)record->size);
  }
  return true;
}

bool cg_feature_copy(const Tf__Feature *feature, const cg_string *record, cg_tensor *tensor, int64_t at,
                     cg_error *error) {
  size_t count = (size_t)cg_feature_count(feature);
  if (count == 0) return true;
  if (tensor->dtype == CG_STRING)
    return copy_strings(feature->bytes_list, record, cg_tensor_strings(tensor) + at, error);
  if (tensor->dtype == CG_INT64)
    memcpy((int64_t *)tensor->data + at, feature->int64_list->value, count * sizeof(int64_t));
  else
    memcpy((float *)tensor->data + at, feature->float_list->value, count * sizeof(float));
  return true;
}

static Tf__BytesList *build_bytes_list(cg_builder *builder, const cg_tensor *values) {
  size_t count = (size_t)cg_tensor_count(values);
  Tf__BytesList *list = cg_builder_message(builder, &tf__bytes_list__descriptor);
  ProtobufCBinaryData *items = CG_BUILD_LIST(builder, ProtobufCBinaryData, count);
  if (!list || !items) return NULL;
  for (size_t k = 0; k < count; k++) items[k] = cg_bytes_of(cg_tensor_strings(values)[k]);
  list->n_value = count;
  list->value = items;
  return list;
}

Tf__Feature *cg_build_feature(cg_builder *builder, const cg_tensor *values) {
  Tf__Feature *feature = cg_builder_message(builder, &tf__feature__descriptor);
  if (!feature || !values) return feature;
  size_t count = (size_t)cg_tensor_count(values);
  if (values->dtype == CG_STRING) {
    feature->kind_case = TF__FEATURE__KIND_BYTES_LIST;
    feature->bytes_list = build_bytes_list(builder, values);
  } else if (values->dtype == CG_INT64) {
    feature->kind_case = TF__FEATURE__KIND_INT64_LIST;
    Tf__Int64List *list = feature->int64_list = cg_builder_message(builder, &tf__int64_list__descriptor);
    if (list) *list = (Tf__Int64List){list->base, count, values->data};
  } else {
    feature->kind_case = TF__FEATURE__KIND_FLOAT_LIST;
    Tf__FloatList *list = feature->float_list = cg_builder_message(builder, &tf__float_list__descriptor);
    if (list) *list = (Tf__FloatList){list->base, count, values->data};
  }
  return feature;
}
