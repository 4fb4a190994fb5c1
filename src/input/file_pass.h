// What the datasets that read files share. Input 0 lists the files, and the cursor's position is that of the
// present one. A file that cannot be read fails every pull, so that none is passed over unnoticed.
#pragma once

#include "formats/input_stream.h"
#include "input/dataset.h"

typedef struct {
  int compression_input, buffer_size_input;
  bool is_text; // the cursor's state then starts with a cg_line_reader, and otherwise with a cg_input_stream
  cg_read_status (*read)(cg_cursor *cursor, cg_tensor *element, const cg_pull *pull);
} cg_file_pass;

// Opens the files in turn, each with a zeroed state, and reads the next element.
cg_pull_status cg_file_pass_next(const cg_file_pass *pass, cg_cursor *cursor, cg_tensor *element,
                                 const cg_pull *pull);

// Writes or reads the place in the present file, which must not have changed.
bool cg_file_pass_transfer(const cg_file_pass *pass, cg_cursor *cursor, cg_transfer *transfer);

void cg_file_pass_close(cg_cursor *cursor, const cg_pull *pull);
