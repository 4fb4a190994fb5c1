#include "tensor/string.h"

#include <stdlib.h>
#include <string.h>

cg_string *cg_string_new(const void *data, size_t size) {
  cg_string *string = malloc(sizeof *string + size + 1);
  if (!string) return NULL;
  string->references = 1;
  string->size = size;
  if (data) memcpy(string->data, data, size);
  string->data[size] = '\0';
  return string;
}

void cg_string_release(cg_string *string) {
  if (string && --string->references == 0) free(string);
}

bool cg_string_equal(const cg_string *a, const cg_string *b) {
  return cg_string_size(a) == cg_string_size(b) &&
         memcmp(cg_string_data(a), cg_string_data(b), cg_string_size(a)) == 0;
}
