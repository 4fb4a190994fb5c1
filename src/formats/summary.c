#include "formats/summary.h"

#include "base/utf8.h"

#include <stdlib.h>
#include <string.h>

Tf__Summary__Value *cg_summary_add(cg_builder *builder, Tf__Summary *summary, ProtobufCBinaryData tag) {
  Tf__Summary__Value *value = cg_builder_message(builder, &tf__summary__value__descriptor);
  if (!value) return NULL;
  value->tag = tag;
  summary->value[summary->n_value++] = value;
  return value;
}

ProtobufCBinaryData cg_summary_media_tag(cg_builder *builder, const cg_string *tag, const char *kind,
                                         int64_t index, int64_t most) {
  char *text = most > 1
                   ? cg_builder_format(builder, "%s/%s/%lld", cg_string_data(tag), kind, (long long)index)
                   : cg_builder_format(builder, "%s/%s", cg_string_data(tag), kind);
  return (ProtobufCBinaryData){strlen(text), (uint8_t *)text};
}

static int compare_tags(const void *a, const void *b) {
  ProtobufCBinaryData x = (*(Tf__Summary__Value *const *)a)->tag, y = (*(Tf__Summary__Value *const *)b)->tag;
  if (x.len != y.len) return x.len < y.len ? -1 : 1;
  return x.len == 0 ? 0 : memcmp(x.data, y.data, x.len);
}

static bool check_tags(Tf__Summary *summary, bool unique_tags, cg_error *error) {
  Tf__Summary__Value **values = summary->value;
  for (size_t k = 0; k < summary->n_value; k++)
    if (!cg_is_utf8(values[k]->tag.data, values[k]->tag.len))
      return cg_fail(error, CG_INVALID_ARGUMENT, "the tag of summary value %zu is not valid UTF-8", k + 1);
  if (!unique_tags || summary->n_value < 2) return true;
  qsort(values, summary->n_value, sizeof(Tf__Summary__Value *), compare_tags);
  for (size_t k = 1; k < summary->n_value; k++)
    if (values[k]->tag.len > 0 && compare_tags(&values[k - 1], &values[k]) == 0)
      return cg_fail(error, CG_INVALID_ARGUMENT, "Duplicate tag %.*s found in summary inputs",
                     (int)values[k]->tag.len, values[k]->tag.data);
  return true;
}

bool cg_summary_check(const void *bytes, size_t size, bool unique_tags, cg_error *error) {
  cg_arena arena = {0};
  Tf__Summary *summary = cg_message_unpack(&tf__summary__descriptor, bytes, size, &arena, error);
  if (!summary && error->code == CG_DATA_LOSS) error->code = CG_INVALID_ARGUMENT;
  bool valid = summary && check_tags(summary, unique_tags, error);
  cg_arena_free(&arena);
  return valid;
}
