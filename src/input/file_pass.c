#include "input/file_pass.h"

#include "formats/lines.h"
#include "input/position.h"

#include <string.h>

_Static_assert(offsetof(cg_line_reader, stream) == 0,
               "a state that starts with a reader starts with its stream");

static bool open_file(const cg_file_pass *pass, cg_cursor *cursor, cg_error *error) {
  const cg_dataset *dataset = cursor->dataset;
  cg_string *path = cg_tensor_strings(&dataset->inputs[0])[cursor->position];
  const cg_string *packing = cg_tensor_strings(&dataset->inputs[pass->compression_input])[0];
  cg_compression compression;
  if (cg_string_size(path) == 0) return cg_fail(error, CG_NOT_FOUND, "the name of a file is empty");
  memset(cursor->state, 0, dataset->kind->state_size);
  if (!cg_compression_named(cg_string_data(packing), &compression, error) ||
      !(pass->is_text ? cg_line_reader_open(cursor->state, path, compression, error)
                      : cg_input_stream_open(cursor->state, path, compression, error)))
    return false;
  // This sizes the stream's buffer. If the file is damaged, the read that gets that far reports it.
  (void)cg_input_stream_peek(cursor->state, (size_t)cg_dataset_int(dataset, pass->buffer_size_input), error);
  return true;
}

cg_pull_status cg_file_pass_next(const cg_file_pass *pass, cg_cursor *cursor, cg_tensor *element,
                                 const cg_pull *pull) {
  for (; cursor->position < cg_tensor_count(&cursor->dataset->inputs[0]); cursor->position++) {
    if (!cg_input_stream_is_open(cursor->state) &&
        !(cg_may_go_on(pull->runtime, pull->error) && open_file(pass, cursor, pull->error)))
      return CG_PULL_FAILED;
    cg_read_status status = pass->read(cursor, element, pull);
    if (status != CG_READ_END) return cg_pull_status_of(status == CG_READ_OK);
    cg_input_stream_close(cursor->state);
  }
  return CG_PULL_END;
}

bool cg_file_pass_transfer(const cg_file_pass *pass, cg_cursor *cursor, cg_transfer *transfer) {
  cg_tape *tape = &transfer->tape;
  cg_input_stream *stream = cursor->state;
  bool reads = cg_tape_reads(tape), is_open = cg_input_stream_is_open(stream), is_same;
  if (!cg_tape_flag(tape, &is_open) ||
      !cg_tape_int(tape, &cursor->position, 0, cg_tensor_count(&cursor->dataset->inputs[0]) - is_open))
    return false;
  if (!is_open) return true;
  uint32_t fingerprint;
  if ((reads && !open_file(pass, cursor, tape->error)) ||
      !cg_input_stream_fingerprint(stream, &fingerprint, tape->error) ||
      !cg_tape_compare(tape, fingerprint, &is_same))
    return false;
  if (!is_same)
    return cg_fail(tape->error, CG_FAILED_PRECONDITION, "the file '%s' has changed", stream->path->data);
  int64_t offset = stream->offset;
  return cg_tape_int(tape, &offset, stream->offset, INT64_MAX) &&
         (!reads || cg_input_stream_advance_to(stream, offset, tape->error)) &&
         (!pass->is_text || cg_tape_int(tape, &((cg_line_reader *)cursor->state)->line_number, 0, INT64_MAX));
}

void cg_file_pass_close(cg_cursor *cursor, const cg_pull *pull) {
  (void)pull;
  cg_input_stream_close(cursor->state);
}
