#include "formats/fixed_records.h"

#include <inttypes.h>

static cg_read_status left_over(const cg_input_stream *stream, const cg_fixed_layout *layout,
                                cg_error *error) {
  cg_error_set(error, CG_DATA_LOSS,
               "'%s' is truncated, or has another layout: it ends inside the record at byte %" PRId64
               ", given header_bytes = %" PRId64 ", record_bytes = %" PRId64 " and footer_bytes = %" PRId64,
               stream->path->data, cg_max(stream->offset, layout->header_bytes), layout->header_bytes,
               layout->record_bytes, layout->footer_bytes);
  return CG_READ_CUT;
}

cg_read_status cg_fixed_record_read(cg_input_stream *stream, const cg_fixed_layout *layout,
                                    cg_string **record, cg_error *error) {
  if (!cg_input_stream_skip(stream, layout->header_bytes - stream->offset, error)) return CG_READ_FAILED;
  size_t size = (size_t)layout->record_bytes, footer = (size_t)layout->footer_bytes;
  size_t hop = layout->hop_bytes > 0 ? (size_t)layout->hop_bytes : size;
  size_t wanted = cg_input_stream_may_hold(stream, size + footer) ? size + footer : footer + 1;
  if (!cg_input_stream_peek(stream, wanted, error)) return CG_READ_FAILED;
  if (stream->available < size + footer) {
    bool is_whole = stream->offset >= layout->header_bytes && (hop != size || stream->available == footer);
    return is_whole ? CG_READ_END : left_over(stream, layout, error);
  }
  *record = cg_input_stream_string(stream, stream->next, size, error);
  if (!*record) return CG_READ_FAILED;
  if (cg_input_stream_skip(stream, (int64_t)hop, error)) return CG_READ_OK;
  cg_string_release(*record);
  return CG_READ_FAILED;
}
