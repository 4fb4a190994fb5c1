// Datasets of the lines or records of files, each as a string.
#include "input/dataset_kinds.h"

#include "formats/fixed_records.h"
#include "formats/lines.h"
#include "formats/record.h"
#include "input/file_pass.h"

static cg_pull_status next_string(const cg_file_pass *pass, cg_cursor *cursor, cg_tensor *element,
                                  const cg_pull *pull) {
  if (!cg_tensor_new(element, CG_STRING, CG_SCALAR_SHAPE, pull->error)) return CG_PULL_FAILED;
  cg_pull_status status = cg_file_pass_next(pass, cursor, element, pull);
  if (status != CG_PULL_OK) cg_tensor_release(element);
  return status;
}

static cg_read_status read_line(cg_cursor *cursor, cg_tensor *element, const cg_pull *pull) {
  return cg_line_read(cursor->state, cg_tensor_strings(element), pull->error);
}

static cg_read_status read_record(cg_cursor *cursor, cg_tensor *element, const cg_pull *pull) {
  return cg_record_read(cursor->state, cg_tensor_strings(element), pull->error);
}

static cg_read_status read_fixed_record(cg_cursor *cursor, cg_tensor *element, const cg_pull *pull) {
  cg_fixed_layout layout = {.header_bytes = cg_dataset_int(cursor->dataset, 1),
                            .record_bytes = cg_dataset_int(cursor->dataset, 2),
                            .footer_bytes = cg_dataset_int(cursor->dataset, 3)};
  return cg_fixed_record_read(cursor->state, &layout, cg_tensor_strings(element), pull->error);
}

static const cg_file_pass line_pass = {.compression_input = 1,
                                       .buffer_size_input = 2,
                                       .is_text = true,
                                       .read = read_line},
                          record_pass = {.compression_input = 1, .buffer_size_input = 2, .read = read_record},
                          fixed_record_pass = {
                              .compression_input = 5, .buffer_size_input = 4, .read = read_fixed_record};

static cg_pull_status next_line(cg_cursor *cursor, cg_tensor *element, const cg_pull *pull) {
  return next_string(&line_pass, cursor, element, pull);
}

static bool transfer_lines(cg_cursor *cursor, cg_transfer *transfer) {
  return cg_file_pass_transfer(&line_pass, cursor, transfer);
}

static cg_pull_status next_record(cg_cursor *cursor, cg_tensor *element, const cg_pull *pull) {
  return next_string(&record_pass, cursor, element, pull);
}

static bool transfer_records(cg_cursor *cursor, cg_transfer *transfer) {
  return cg_file_pass_transfer(&record_pass, cursor, transfer);
}

static cg_pull_status next_fixed_record(cg_cursor *cursor, cg_tensor *element, const cg_pull *pull) {
  return next_string(&fixed_record_pass, cursor, element, pull);
}

static bool transfer_fixed_records(cg_cursor *cursor, cg_transfer *transfer) {
  return cg_file_pass_transfer(&fixed_record_pass, cursor, transfer);
}

const cg_dataset_kind cg_lines_dataset = {next_line, transfer_lines, sizeof(cg_line_reader),
                                          cg_file_pass_close};
const cg_dataset_kind cg_records_dataset = {next_record, transfer_records, sizeof(cg_input_stream),
                                            cg_file_pass_close};
const cg_dataset_kind cg_fixed_records_dataset = {next_fixed_record, transfer_fixed_records,
                                                  sizeof(cg_input_stream), cg_file_pass_close};
