// The tags of a run. A name that is used for two kinds of data makes two tags.
#pragma once

#include "board/series.h"
#include "formats/wire.h"

typedef struct cg_tag {
  cg_wire_span name, plugin, description; // in the tag's own memory
  cg_series series;
  int64_t version; // the run's count of changes when this tag last changed
  int last_file;   // the file that last added to it
  struct cg_tag *next_in_bucket;
} cg_tag;

// A zeroed set is an empty one.
typedef struct {
  cg_growing list;  // of cg_tag *, in the order of their first points
  cg_tag **buckets; // in each, the newest comes first
  size_t bucket_count;
} cg_tags;

static inline cg_tag *cg_tag_at(const cg_tags *tags, size_t k) { return ((cg_tag **)tags->list.items)[k]; }

static inline bool cg_span_equals(cg_wire_span a, cg_wire_span b) {
  return a.size == b.size && (a.size == 0 || memcmp(a.data, b.data, a.size) == 0);
}

// An empty `plugin` finds the newest tag of that name. NULL if there is none.
cg_tag *cg_tags_find(const cg_tags *tags, cg_wire_span name, cg_wire_span plugin);

// NULL when out of memory.
cg_tag *cg_tags_add(cg_tags *tags, cg_wire_span name, cg_wire_span plugin, cg_wire_span description);

void cg_tags_clear(cg_tags *tags);
