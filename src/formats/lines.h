// The lines of a text file, however it was saved. A byte order mark is dropped, UTF-16 and UTF-32 become
// UTF-8, and a line ends at LF, CRLF, a lone CR or the end of the file. All other bytes pass unchanged.
#pragma once

#include "formats/input_stream.h"

// A zeroed reader is a closed one.
typedef struct {
  cg_input_stream stream; // of UTF-8; a parser may also read it directly
  int64_t line_number;    // of the line read last, from 1
} cg_line_reader;

// As cg_input_stream_open. Also refuses a file that is plainly not text, such as a compressed one.
bool cg_line_reader_open(cg_line_reader *reader, cg_string *path, cg_compression compression,
                         cg_error *error);

static inline void cg_line_reader_close(cg_line_reader *reader) { cg_input_stream_close(&reader->stream); }

// Reads the next line, without its end, into a string that the caller owns. A NULL `line` skips it.
cg_read_status cg_line_read(cg_line_reader *reader, cg_string **line, cg_error *error);
