#include "formats/decimal.h"

#include <errno.h>
#include <locale.h>
#include <stdlib.h>
#include <string.h>

enum { LONGEST_NUMBER = 1100 }; // the exact decimal of any float64 is shorter

static bool is_space(char c) { return c == ' ' || (c >= '\t' && c <= '\r'); }

// The usual short number, such as -12.75, is a quotient of two exact values, and so is rounded correctly by
// one division. That is several times faster than strtod.
static bool parse_short_float(const char *text, size_t size, cg_dtype dtype, void *value) {
  size_t at = *text == '-';
  int digits = 0, most_digits = dtype == CG_FLOAT32 ? 7 : 15;
  int64_t whole = 0, scale = 1;
  for (bool has_point = false; at < size; at++) {
    if (text[at] == '.' && !has_point) {
      has_point = true;
      continue;
    }
    if (text[at] < '0' || text[at] > '9' || ++digits > most_digits) return false;
    whole = whole * 10 + (text[at] - '0');
    if (has_point) scale *= 10;
  }
  if (*text == '-') scale = -scale;
  if (dtype == CG_FLOAT32)
    *(float *)value = (float)whole / (float)scale;
  else
    *(double *)value = (double)whole / (double)scale;
  return digits > 0;
}

bool cg_parse_number(const char *text, size_t size, cg_dtype dtype, void *value) {
  static locale_t plain;
  while (size > 0 && is_space(text[size - 1])) size--;
  for (; size > 0 && is_space(*text); size--) text++;
  if (size == 0 || size > LONGEST_NUMBER) return false;
  if (cg_is_floating(dtype) && parse_short_float(text, size, dtype, value)) return true;
  if (!plain) plain = newlocale(LC_ALL_MASK, "C", (locale_t)0);
  char copy[LONGEST_NUMBER + 1], *end;
  memcpy(copy, text, size);
  copy[size] = '\0';
  if (dtype == CG_FLOAT32) {
    *(float *)value = strtof_l(copy, &end, plain);
  } else if (dtype == CG_FLOAT64) {
    *(double *)value = strtod_l(copy, &end, plain);
  } else {
    errno = 0;
    int64_t whole = strtoll_l(copy, &end, 10, plain);
    if (errno == ERANGE || (dtype == CG_INT32 && whole != (int32_t)whole)) return false;
    if (dtype == CG_INT32)
      *(int32_t *)value = (int32_t)whole;
    else
      *(int64_t *)value = whole;
  }
  return end == copy + size;
}
