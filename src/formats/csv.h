// One record of CSV (RFC 4180), parsed into columns of given types. Numbers do not depend on the locale.
#pragma once

#include "tensor/tensor.h"

typedef struct {
  char delimiter;
  bool has_quotes;
  const cg_string *na_value; // stands for a missing value, as an empty field does
  const cg_tensor *selected; // int64: the rising positions of the fields to read; empty for all
  int column_count;
} cg_csv_format;

// Checks the settings that are not NULL.
bool cg_csv_check(const cg_tensor *delimiter, const cg_tensor *selected, int column_count, cg_error *error);

// Whether a quoted field is open at the end of a line, given whether one was at its start.
bool cg_csv_leaves_quote_open(const cg_csv_format *format, const char *line, size_t size, bool was_open);

int64_t cg_csv_count_fields(const cg_csv_format *format, const char *text, size_t size);

// Writes element `row` of each column. A column's default has no element if the field is required. The
// message of a failure lacks the record's place.
bool cg_csv_parse(const cg_csv_format *format, const char *text, size_t size, cg_tensor *const *defaults,
                  cg_tensor *columns, int64_t row, cg_error *error);

// Whether a record that does not parse may be a header: its fields are apart, and none is a number.
bool cg_csv_may_be_header(const cg_csv_format *format, const char *text, size_t size);
