// The elements of string tensors: immutable, reference-counted bytes. NULL is the empty string, so zeroed
// memory is a valid tensor, and ops that only move elements can copy the pointers and retain them afterwards.
#pragma once

#include "base/common.h"

typedef struct cg_string {
  int64_t references;
  size_t size;
  struct cg_string *file; // the path of the file that the bytes were read from, or NULL; only for messages
  int64_t offset;         // of the first byte in that file; for a compressed one, in what it expands to
  char data[];            // followed by a zero byte
} cg_string;

// A copy of `data`, or bytes to be filled in if `data` is NULL. Returns NULL when out of memory.
cg_string *cg_string_new(const void *data, size_t size);
void cg_string_release(cg_string *string);
size_t cg_string_live_bytes(void); // of all strings

static inline cg_string *cg_string_retain(cg_string *string) {
  if (string) string->references++;
  return string;
}
static inline const char *cg_string_data(const cg_string *string) { return string ? string->data : ""; }
static inline size_t cg_string_size(const cg_string *string) { return string ? string->size : 0; }
bool cg_string_equal(const cg_string *a, const cg_string *b);

// Notes where a new string was read from, so that an error in decoding it can name the place. It takes a
// reference to `file`, which all strings from one file can share.
static inline void cg_string_set_origin(cg_string *string, cg_string *file, int64_t offset) {
  string->file = cg_string_retain(file);
  string->offset = offset;
}

// Names the byte `at` of a string for a message: "offset 57 of 'a.png'", or without an origin "byte 57". The
// result of CG_PLACE_TEXT lives to the end of the enclosing block.
enum { CG_PLACE_TEXT_SIZE = 1024 };
const char *cg_string_place(const cg_string *string, size_t at, char text[CG_PLACE_TEXT_SIZE]);
#define CG_PLACE_TEXT(string, at) cg_string_place(string, at, (char[CG_PLACE_TEXT_SIZE]){0})
