#include "board/tags.h"

#include "formats/crc32c.h"

static cg_tag **bucket_of(const cg_tags *tags, cg_wire_span name) {
  return &tags->buckets[cg_crc32c(0, name.data, name.size) & (tags->bucket_count - 1)];
}

cg_tag *cg_tags_find(const cg_tags *tags, cg_wire_span name, cg_wire_span plugin) {
  for (cg_tag *tag = tags->buckets ? *bucket_of(tags, name) : NULL; tag; tag = tag->next_in_bucket)
    if (cg_span_equals(tag->name, name) && (plugin.size == 0 || cg_span_equals(tag->plugin, plugin)))
      return tag;
  return NULL;
}

static void put_in_bucket(cg_tags *tags, cg_tag *tag) {
  cg_tag **bucket = bucket_of(tags, tag->name);
  tag->next_in_bucket = *bucket;
  *bucket = tag;
}

static bool make_room(cg_tags *tags) {
  if (tags->list.count < tags->bucket_count) return true;
  size_t count = tags->bucket_count ? 2 * tags->bucket_count : 16;
  cg_tag **buckets = calloc(count, sizeof(cg_tag *));
  if (!buckets) return false;
  free(tags->buckets);
  tags->buckets = buckets;
  tags->bucket_count = count;
  for (size_t k = 0; k < tags->list.count; k++) put_in_bucket(tags, cg_tag_at(tags, k));
  return true;
}

static cg_wire_span copy_to(uint8_t **room, cg_wire_span text) {
  if (text.size > 0) memcpy(*room, text.data, text.size);
  *room += text.size;
  return (cg_wire_span){*room - text.size, text.size};
}

cg_tag *cg_tags_add(cg_tags *tags, cg_wire_span name, cg_wire_span plugin, cg_wire_span description) {
  cg_tag *tag = calloc(1, sizeof *tag + name.size + plugin.size + description.size);
  if (!tag || !make_room(tags) || !CG_APPEND(&tags->list, cg_tag *, tag)) {
    free(tag);
    return NULL;
  }
  uint8_t *room = (uint8_t *)(tag + 1);
  tag->name = copy_to(&room, name);
  tag->plugin = copy_to(&room, plugin);
  tag->description = copy_to(&room, description);
  put_in_bucket(tags, tag);
  return tag;
}

void cg_tags_clear(cg_tags *tags) {
  for (size_t k = 0; k < tags->list.count; k++) {
    free(cg_tag_at(tags, k)->series.points.items);
    free(cg_tag_at(tags, k));
  }
  free(tags->list.items);
  free(tags->buckets);
  *tags = (cg_tags){0};
}
