// The dataset of the rows of CSV files. After a bad row, the next pull goes on with the row that follows.
#include "input/dataset_kinds.h"

#include "formats/csv.h"
#include "formats/lines.h"
#include "input/file_pass.h"
#include "input/position.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { COMPRESSION = 1, BUFFER_SIZE, HEADER, DELIMITER, QUOTES, NA_VALUE, SELECTED, FIRST_DEFAULT };

// A stray quote must not draw the rest of a huge file into memory.
enum { LONGEST_QUOTED_BYTES = 1 << 24 };

typedef struct {
  cg_line_reader lines;
  int64_t rows;         // read from this file so far, with the header
  int64_t first_fields; // how many its first row has
  bool has_good_row;
} csv_state;

static cg_csv_format format_of(const cg_dataset *dataset) {
  return (cg_csv_format){.delimiter = cg_tensor_strings(&dataset->inputs[DELIMITER])[0]->data[0],
                         .has_quotes = cg_dataset_int(dataset, QUOTES),
                         .na_value = cg_tensor_strings(&dataset->inputs[NA_VALUE])[0],
                         .selected = &dataset->inputs[SELECTED],
                         .column_count = dataset->width};
}

// Adds lines to a row until its quotes are closed. A line break in a field becomes "\n", however it was
// saved.
static bool complete_row(csv_state *state, const cg_csv_format *format, cg_string **row, cg_error *error) {
  char *text = NULL;
  size_t size = 0;
  FILE *joined = open_memstream(&text, &size);
  if (!joined) return cg_fail_memory(error);
  fwrite(cg_string_data(*row), 1, cg_string_size(*row), joined);
  cg_read_status status = CG_READ_OK;
  for (bool is_open = true; is_open && ftell(joined) < LONGEST_QUOTED_BYTES;) {
    cg_string *line = NULL;
    status = cg_line_read(&state->lines, &line, error);
    if (status != CG_READ_OK) break;
    fputc('\n', joined);
    fwrite(cg_string_data(line), 1, cg_string_size(line), joined);
    is_open = cg_csv_leaves_quote_open(format, cg_string_data(line), cg_string_size(line), true);
    cg_string_release(line);
  }
  bool is_whole = !ferror(joined);
  is_whole &= fclose(joined) == 0;
  cg_string_release(*row);
  *row = is_whole ? cg_string_new(text, size) : NULL;
  free(text);
  return status != CG_READ_FAILED && (*row || cg_fail_memory(error));
}

// A spreadsheet saves an empty row as delimiters alone. In a file of one column, a blank line is a missing
// value.
static bool is_left_out(const cg_cursor *cursor, const cg_csv_format *format, const cg_string *line) {
  const csv_state *state = cursor->state;
  const cg_dataset *dataset = cursor->dataset;
  const char blanks[] = {' ', format->delimiter, '\0'};
  if (strspn(cg_string_data(line), blanks) < cg_string_size(line)) return false;
  bool is_before_header = state->rows == 0 && cg_dataset_int(dataset, HEADER);
  bool has_one_column = dataset->width == 1 && cg_tensor_count(&dataset->inputs[SELECTED]) == 0;
  return is_before_header || !(has_one_column || state->first_fields == 1);
}

// The next row that is not blank, and the line on which it starts.
static cg_read_status read_row(cg_cursor *cursor, const cg_csv_format *format, cg_string **row,
                               int64_t *line_number, const cg_pull *pull) {
  csv_state *state = cursor->state;
  do {
    cg_string_release(*row);
    *row = NULL;
    if (!cg_may_go_on(pull->runtime, pull->error)) return CG_READ_FAILED;
    cg_read_status status = cg_line_read(&state->lines, row, pull->error);
    if (status != CG_READ_OK) return status;
  } while (is_left_out(cursor, format, *row));
  *line_number = state->lines.line_number;
  if (cg_csv_leaves_quote_open(format, cg_string_data(*row), cg_string_size(*row), false) &&
      !complete_row(state, format, row, pull->error))
    return CG_READ_FAILED;
  if (state->rows++ == 0)
    state->first_fields = cg_csv_count_fields(format, cg_string_data(*row), cg_string_size(*row));
  return CG_READ_OK;
}

// With select_cols, a delimiter too many would otherwise shift the columns unnoticed.
static bool check_not_too_long(const csv_state *state, const cg_csv_format *format, const cg_string *row,
                               cg_error *error) {
  if (cg_tensor_count(format->selected) == 0) return true;
  int64_t count = cg_csv_count_fields(format, cg_string_data(row), cg_string_size(row));
  return count <= state->first_fields ||
         cg_fail(error, CG_INVALID_ARGUMENT,
                 "\"%.60s\" has %" PRId64 " fields, but the file's first row has %" PRId64
                 ". A field that holds the delimiter must be quoted, and a title above the table removed",
                 cg_string_data(row), count, state->first_fields);
}

static bool parse_row(const cg_cursor *cursor, const cg_csv_format *format, const cg_string *row,
                      cg_tensor *element, cg_error *error) {
  cg_dataset *dataset = cursor->dataset;
  cg_buffer *list = cg_buffer_new((size_t)dataset->width * sizeof(cg_tensor *));
  if (!list) return cg_fail_memory(error);
  cg_tensor **defaults = (cg_tensor **)list->data;
  int made = 0;
  for (; made < dataset->width; made++) {
    defaults[made] = &dataset->inputs[FIRST_DEFAULT + made];
    if (!cg_tensor_new(&element[made], defaults[made]->dtype, CG_SCALAR_SHAPE, error)) break;
  }
  bool succeeded =
      made == dataset->width &&
      cg_csv_parse(format, cg_string_data(row), cg_string_size(row), defaults, element, 0, error) &&
      check_not_too_long(cursor->state, format, row, error);
  if (!succeeded) cg_element_release(element, made);
  cg_buffer_release(list);
  return succeeded;
}

static void add_place(const cg_cursor *cursor, const cg_csv_format *format, const cg_string *row,
                      int64_t line_number, cg_error *error) {
  const csv_state *state = cursor->state;
  const char *advice = "";
  if (!state->has_good_row && cg_csv_may_be_header(format, cg_string_data(row), cg_string_size(row)))
    advice = state->rows == 1 ? ". If this line is a header, pass header = true"
                              : ". Only one line can be the header; remove any title or row of units";
  cg_error cause = *error;
  cg_error_set(error, cause.code, "'%.900s', line %" PRId64 ": %s%s", state->lines.stream.path->data,
               line_number, cause.message, advice);
}

static cg_read_status read_element(cg_cursor *cursor, cg_tensor *element, const cg_pull *pull) {
  csv_state *state = cursor->state;
  cg_csv_format format = format_of(cursor->dataset);
  cg_string *row = NULL;
  int64_t line_number = 0;
  cg_read_status status = read_row(cursor, &format, &row, &line_number, pull);
  bool is_header = status == CG_READ_OK && state->rows == 1 && cg_dataset_int(cursor->dataset, HEADER);
  // A header whose quote is never closed has swallowed the rows, and fails as a row would.
  if (is_header && !cg_csv_leaves_quote_open(&format, cg_string_data(row), cg_string_size(row), false))
    status = read_row(cursor, &format, &row, &line_number, pull);
  if (status == CG_READ_OK && !parse_row(cursor, &format, row, element, pull->error)) {
    add_place(cursor, &format, row, line_number, pull->error);
    status = CG_READ_FAILED;
  }
  state->has_good_row |= status == CG_READ_OK;
  cg_string_release(row);
  return status;
}

static const cg_file_pass pass = {COMPRESSION, BUFFER_SIZE, .is_text = true, .read = read_element};

static cg_pull_status next_row(cg_cursor *cursor, cg_tensor *element, const cg_pull *pull) {
  return cg_file_pass_next(&pass, cursor, element, pull);
}

static bool transfer_rows(cg_cursor *cursor, cg_transfer *transfer) {
  csv_state *state = cursor->state;
  cg_tape *tape = &transfer->tape;
  return cg_file_pass_transfer(&pass, cursor, transfer) && cg_tape_int(tape, &state->rows, 0, INT64_MAX) &&
         cg_tape_int(tape, &state->first_fields, 0, INT64_MAX) && cg_tape_flag(tape, &state->has_good_row);
}

const cg_dataset_kind cg_csv_dataset = {next_row, transfer_rows, sizeof(csv_state), cg_file_pass_close};
