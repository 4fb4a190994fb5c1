#include "formats/csv.h"

#include "formats/decimal.h"

#include <inttypes.h>
#include <string.h>

#define invalid(error, ...) cg_fail(error, CG_INVALID_ARGUMENT, __VA_ARGS__)

enum { LONGEST_SHOWN = 60 };

typedef struct {
  const char *text; // without the enclosing quotes
  size_t size;
  size_t doubled_quotes;
  const char *fault; // what is wrong with its quotes, or NULL
} field;

static int shown(size_t size) { return size < LONGEST_SHOWN ? (int)size : LONGEST_SHOWN; }

bool cg_csv_check(const cg_tensor *delimiter, const cg_tensor *selected, int column_count, cg_error *error) {
  if (column_count == 0) return invalid(error, "'record_defaults' needs an entry for each column");
  const cg_string *mark = delimiter ? cg_tensor_strings(delimiter)[0] : NULL;
  if (delimiter && (cg_string_size(mark) != 1 || mark->data[0] == '\n' || mark->data[0] == '\r'))
    return invalid(error, "'field_delim' must be one byte and no line end, not \"%.60s\"",
                   cg_string_data(mark));
  int64_t count = selected ? cg_tensor_count(selected) : 0;
  if (count > 0 && count != column_count)
    return invalid(error,
                   "'select_cols' has %" PRId64 " entries and 'record_defaults' has %d; give a default "
                   "for each selected column only",
                   count, column_count);
  for (int64_t k = 0; k < count; k++)
    if (cg_tensor_get_int(selected, k) <= (k > 0 ? cg_tensor_get_int(selected, k - 1) : -1))
      return invalid(error,
                     "'select_cols' must count from 0 and rise, but holds %" PRId64 " in place %" PRId64,
                     cg_tensor_get_int(selected, k), k + 1);
  return true;
}

// Moves from inside quotes to the closing one, or to the end.
static const char *find_closing_quote(const char *at, const char *end, size_t *doubled_quotes) {
  for (; at < end; at++) {
    if (*at != '"') continue;
    if (at + 1 == end || at[1] != '"') break;
    at++;
    ++*doubled_quotes;
  }
  return at;
}

// Reads the field at `at`, and returns where it ends: at a delimiter or at the end.
static const char *scan_field(const cg_csv_format *format, const char *at, const char *end, field *found) {
  *found = (field){at};
  const char *start = at;
  if (format->has_quotes && at < end && *at == '"') {
    at = find_closing_quote(at + 1, end, &found->doubled_quotes);
    if (at < end && (at + 1 == end || at[1] == format->delimiter)) {
      found->text = start + 1;
      found->size = (size_t)(at - found->text);
      return at + 1;
    }
    found->fault = at == end ? "has no closing quote" : "goes on after its closing quote";
  }
  for (; at < end && *at != format->delimiter; at++)
    if (*at == '"' && format->has_quotes && !found->fault)
      found->fault = "has a quote but does not start with one";
  found->size = (size_t)(at - start);
  return at;
}

bool cg_csv_leaves_quote_open(const cg_csv_format *format, const char *line, size_t size, bool was_open) {
  if (!format->has_quotes || !memchr(line, '"', size)) return was_open;
  size_t doubled_quotes = 0;
  for (const char *at = line, *end = line + size; at < end; at++, was_open = false) {
    if (was_open || *at == '"') {
      at = find_closing_quote(at + !was_open, end, &doubled_quotes);
      if (at == end) return true;
    }
    at = memchr(at, format->delimiter, (size_t)(end - at));
    if (!at) break;
  }
  return false;
}

int64_t cg_csv_count_fields(const cg_csv_format *format, const char *text, size_t size) {
  int64_t count = 1;
  field found;
  for (const char *end = text + size; (text = scan_field(format, text, end, &found)) < end; text++) count++;
  return count;
}

bool cg_csv_may_be_header(const cg_csv_format *format, const char *text, size_t size) {
  if (format->column_count > 1 && cg_csv_count_fields(format, text, size) == 1) return false;
  field found;
  double number;
  for (const char *end = text + size;; text++) {
    text = scan_field(format, text, end, &found);
    if (cg_parse_number(found.text, found.size, CG_FLOAT64, &number)) return false;
    if (text == end) return size > 0;
  }
}

// Advice for text that holds another of the usual delimiters, or NULL.
static const char *other_delimiter(const cg_csv_format *format, const char *text, size_t size) {
  static const struct {
    char delimiter;
    const char *advice;
  } usual[] = {{';', "If semicolons separate the fields, pass field_delim = \";\""},
               {'\t', "If tabs separate the fields, pass field_delim = \"\\t\""},
               {'|', "If bars separate the fields, pass field_delim = \"|\""}};
  for (int k = 0; k < CG_COUNT(usual); k++)
    if (usual[k].delimiter != format->delimiter && memchr(text, usual[k].delimiter, size))
      return usual[k].advice;
  return NULL;
}

static bool wrong_count(const cg_csv_format *format, const char *text, size_t size, int64_t needed,
                        cg_error *error) {
  if (size == 0)
    return invalid(error, "it is blank, but %" PRId64 " fields are needed. Filter out blank lines", needed);
  int64_t count = cg_csv_count_fields(format, text, size);
  const char *advice = other_delimiter(format, text, size);
  if (!advice && count == 1 && memchr(text, ',', size) && format->delimiter != ',')
    advice = "If commas separate the fields, leave out field_delim";
  if (!advice && count == 1) advice = "If it is a title or a comment, remove it; otherwise check field_delim";
  if (!advice && count == needed + 1 && text[size - 1] == format->delimiter)
    advice = "If every row ends with a delimiter, leave the empty field out with select_cols";
  if (!advice && count < needed) advice = "A missing value still needs its delimiter";
  if (!advice)
    advice = "Give record_defaults an entry for each field, or choose some with select_cols; a field that "
             "holds the delimiter must be quoted";
  return invalid(error, "\"%.*s\" has %" PRId64 " field%s, where %" PRId64 " %s needed. %s", shown(size),
                 text, count, count == 1 ? "" : "s", needed, needed == 1 ? "is" : "are", advice);
}

static bool not_a_number(const cg_csv_format *format, const field *found, int64_t position, cg_dtype dtype,
                         cg_error *error) {
  double number;
  const char *advice = other_delimiter(format, found->text, found->size);
  if (!advice && cg_parse_number(found->text, found->size, CG_FLOAT64, &number))
    advice = "Give the column a type that holds it, such as float64";
  if (!advice && memchr(found->text, ',', found->size))
    advice = "Save numbers with a decimal point, and without marks between thousands";
  if (!advice)
    advice =
        "If it marks a missing value, pass it as na_value; if the column is text, give it the default \"\"";
  return invalid(error, "column %" PRId64 " holds \"%.*s\", which is not a valid %s. %s", position + 1,
                 shown(found->size), found->text, cg_dtype_name(dtype), advice);
}

static bool store_string(const field *found, cg_string **string, cg_error *error) {
  *string = cg_string_new(found->doubled_quotes ? NULL : found->text, found->size - found->doubled_quotes);
  if (!*string) return cg_fail_memory(error);
  for (size_t from = 0, to = 0; found->doubled_quotes && from < found->size; from++) {
    (*string)->data[to++] = found->text[from];
    from += found->text[from] == '"';
  }
  return true;
}

static bool store(const cg_csv_format *format, const field *found, int64_t position,
                  const cg_tensor *fallback, cg_tensor *column, int64_t row, cg_error *error) {
  bool is_missing = found->size == 0 || (found->size == cg_string_size(format->na_value) &&
                                         memcmp(found->text, format->na_value->data, found->size) == 0);
  if (is_missing && cg_tensor_count(fallback) == 0)
    return invalid(error,
                   "column %" PRId64 " has no value, but is required. Fill it in, or give it a default in "
                   "record_defaults",
                   position + 1);
  if (is_missing) {
    cg_tensor_overwrite(column, row, fallback);
    return true;
  }
  if (column->dtype == CG_STRING) return store_string(found, &cg_tensor_strings(column)[row], error);
  void *value = (char *)column->data + (size_t)row * cg_dtype_size(column->dtype);
  return cg_parse_number(found->text, found->size, column->dtype, value) ||
         not_a_number(format, found, position, column->dtype, error);
}

static bool bad_quotes(const cg_csv_format *format, const field *found, int64_t position, cg_error *error) {
  const char *advice = other_delimiter(format, found->text, found->size);
  return invalid(
      error, "column %" PRId64 ", %.*s, %s. %s", position + 1, shown(found->size), found->text, found->fault,
      advice ? advice
             : "Quote the whole field, with no space before it, and double each quote inside; or pass "
               "use_quote_delim = false");
}

bool cg_csv_parse(const cg_csv_format *format, const char *text, size_t size, cg_tensor *const *defaults,
                  cg_tensor *columns, int64_t row, cg_error *error) {
  const int64_t *selected = cg_tensor_count(format->selected) > 0 ? format->selected->data : NULL;
  int64_t needed = selected ? selected[format->column_count - 1] + 1 : format->column_count, position = 0;
  bool is_stored = true; // a wrong number of fields is the better explanation of a bad value
  int column = 0;
  for (const char *at = text, *end = text + size;; at++, position++) {
    field found;
    at = scan_field(format, at, end, &found);
    if (found.fault) return bad_quotes(format, &found, position, error);
    if (column < format->column_count && (!selected || selected[column] == position)) {
      is_stored =
          is_stored && store(format, &found, position, defaults[column], &columns[column], row, error);
      column++;
    }
    if (at == end) break;
  }
  bool count_fits = selected ? column == format->column_count : position + 1 == needed;
  return count_fits ? is_stored : wrong_count(format, text, size, needed, error);
}
