#include "tensor/string.h"

#include "base/memory.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static size_t live_bytes;

size_t cg_string_live_bytes(void) { return live_bytes; }

cg_string *cg_string_new(const void *data, size_t size) {
  cg_string *string = cg_memory_claim(sizeof *string + size) ? malloc(sizeof *string + size + 1) : NULL;
  if (!string) return NULL;
  live_bytes += sizeof *string + size;
  string->references = 1;
  string->size = size;
  string->file = NULL;
  string->offset = 0;
  if (data) memcpy(string->data, data, size);
  string->data[size] = '\0';
  return string;
}

void cg_string_release(cg_string *string) {
  while (string && --string->references == 0) {
    cg_string *file = string->file;
    live_bytes -= sizeof *string + string->size;
    free(string);
    string = file;
  }
}

bool cg_string_equal(const cg_string *a, const cg_string *b) {
  return cg_string_size(a) == cg_string_size(b) &&
         memcmp(cg_string_data(a), cg_string_data(b), cg_string_size(a)) == 0;
}

const char *cg_string_place(const cg_string *string, size_t at, char text[CG_PLACE_TEXT_SIZE]) {
  if (string && string->file)
    snprintf(text, CG_PLACE_TEXT_SIZE, "offset %" PRId64 " of '%s'", string->offset + (int64_t)at,
             string->file->data);
  else
    snprintf(text, CG_PLACE_TEXT_SIZE, "byte %zu", at);
  return text;
}
