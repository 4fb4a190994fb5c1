// The elements of string tensors: immutable, reference-counted bytes. NULL is the empty string, so zeroed
// memory is a valid tensor, and ops that only move elements can copy the pointers and retain them afterwards.
#pragma once

#include "base/common.h"

typedef struct {
  int64_t references;
  size_t size;
  char data[]; // followed by a zero byte
} cg_string;

// A copy of `data`, or bytes to be filled in if `data` is NULL. Returns NULL when out of memory.
cg_string *cg_string_new(const void *data, size_t size);
void cg_string_release(cg_string *string);

static inline cg_string *cg_string_retain(cg_string *string) {
  if (string) string->references++;
  return string;
}
static inline const char *cg_string_data(const cg_string *string) { return string ? string->data : ""; }
static inline size_t cg_string_size(const cg_string *string) { return string ? string->size : 0; }
bool cg_string_equal(const cg_string *a, const cg_string *b);
