// Readers, which turn a queue of file names into records.
#include "input/reader.h"

#include "ops/support/infer.h"

static bool read_size(const cg_call *call, const char *name, int64_t least, int64_t *size) {
  if (!cg_has_attr(call, name)) return true;
  *size = cg_int_attr(call, name);
  return (*size >= least && *size <= CG_MAX_ELEMENTS) ||
         cg_invalid(call, "%s must be from %" PRId64 " to 2^48, not %" PRId64, name, least, *size);
}

static bool read_spec(const cg_call *call, cg_reader_spec *spec) {
  *spec = (cg_reader_spec){.kind = (cg_reader_kind)call->node->op->variant};
  const char *compression = spec->kind == CG_RECORD_READER  ? cg_string_attr(call, "compression_type")
                            : spec->kind == CG_FIXED_READER ? cg_string_attr(call, "encoding")
                                                            : "";
  return cg_compression_named(compression, &spec->compression, call->error) &&
         read_size(call, "skip_header_lines", 0, &spec->header_lines) &&
         read_size(call, "header_bytes", 0, &spec->layout.header_bytes) &&
         read_size(call, "record_bytes", 1, &spec->layout.record_bytes) &&
         read_size(call, "footer_bytes", 0, &spec->layout.footer_bytes) &&
         read_size(call, "hop_bytes", 0, &spec->layout.hop_bytes);
}

static bool infer_reader(cg_call *call) {
  cg_reader_spec spec;
  return read_spec(call, &spec) && cg_infer_scalar(call);
}

static bool run_reader(cg_call *call) {
  cg_tensor *handle = &call->state->value;
  cg_reader_spec spec;
  if (!handle->data && !(read_spec(call, &spec) && cg_reader_new(handle, &spec, call->error))) return false;
  call->outputs[0] = cg_tensor_share(handle);
  return true;
}

enum { KEY, VALUE };

static cg_string **slot(const cg_call *call, int output, int64_t position) {
  bool is_wanted = output == VALUE || !call->used || call->used[output];
  return is_wanted ? &cg_tensor_strings(&call->outputs[output])[position] : NULL;
}

static bool infer_read(cg_call *call) {
  *cg_out(call, KEY) = *cg_out(call, VALUE) = CG_SCALAR_SHAPE;
  return true;
}

static bool run_read(cg_call *call) {
  cg_reader *reader = cg_reader_of(call->inputs[0], call->error);
  cg_queue *names = reader ? cg_queue_of(call->inputs[1], call->error) : NULL;
  return names &&
         cg_reader_read(reader, names, call->runtime, slot(call, KEY, 0), slot(call, VALUE, 0), call->error);
}

static bool infer_read_up_to(cg_call *call) {
  int64_t most;
  *cg_out(call, KEY) = *cg_out(call, VALUE) = cg_vector_shape(CG_ANY);
  return cg_size_from_input(call, 2, &most);
}

// Gives both outputs room for `size` strings, and keeps those that they have.
static bool make_room(cg_call *call, int64_t size) {
  for (cg_tensor *output = call->outputs; output <= &call->outputs[VALUE]; output++) {
    cg_tensor grown;
    if (!cg_tensor_new(&grown, CG_STRING, cg_vector_shape(size), call->error)) return false;
    if (output->data) cg_tensor_overwrite(&grown, 0, output);
    cg_tensor_release(output);
    *output = grown;
  }
  return true;
}

// As in TensorFlow, the records come from one file. A damaged record ends them, and fails the next read.
static bool run_read_up_to(cg_call *call) {
  enum { FIRST_ROOM = 1024 };
  int64_t most = cg_tensor_get_int(call->inputs[2], 0), count = most > 0;
  if (!make_room(call, cg_min(most, FIRST_ROOM)) || (most > 0 && !run_read(call))) return false;
  cg_reader *reader = cg_reader_of(call->inputs[0], call->error);
  for (; count < most; count++) {
    if (count == cg_out(call, VALUE)->dims[0] && !make_room(call, cg_min(most, 2 * count))) return false;
    if (cg_reader_read_on(reader, slot(call, KEY, count), slot(call, VALUE, count), call->error) !=
        CG_READ_OK)
      break;
  }
  *cg_out(call, KEY) = *cg_out(call, VALUE) = cg_vector_shape(count);
  return true;
}

enum { RECORDS, FILES };

static bool run_count(cg_call *call) {
  const cg_reader *reader = cg_reader_of(call->inputs[0], call->error);
  if (!reader) return false;
  cg_tensor_set_int(&call->outputs[0], 0,
                    call->node->op->variant == RECORDS ? reader->records_produced : reader->files_completed);
  return true;
}

static bool run_reset(cg_call *call) {
  cg_reader *reader = cg_reader_of(call->inputs[0], call->error);
  if (reader) cg_reader_reset(reader);
  return reader != NULL;
}

#define READER(name, attrs, kind)                                                                          \
  {                                                                                                        \
    name, "", "reader_handle:resource", attrs, infer_reader, run_reader, CG_OP_STATEFUL | CG_OP_ALLOCATES, \
        kind                                                                                               \
  }

static cg_op ops[] = {
    READER("IdentityReaderV2", "", CG_IDENTITY_READER),
    READER("WholeFileReaderV2", "", CG_WHOLE_FILE_READER),
    READER("TextLineReaderV2", "skip_header_lines:int=0", CG_LINE_READER),
    READER("FixedLengthRecordReaderV2",
           "header_bytes:int=0 record_bytes:int footer_bytes:int=0 hop_bytes:int=0 encoding:string=",
           CG_FIXED_READER),
    READER("TFRecordReaderV2", "compression_type:string=", CG_RECORD_READER),
    {"ReaderReadV2", "reader_handle:resource queue_handle:resource", "key:string value:string", "",
     infer_read, run_read, CG_OP_STATEFUL},
    {"ReaderReadUpToV2", "reader_handle:resource queue_handle:resource num_records:int64",
     "keys:string values:string", "", infer_read_up_to, run_read_up_to, CG_OP_STATEFUL | CG_OP_ALLOCATES},
    {"ReaderNumRecordsProducedV2", "reader_handle:resource", "records_produced:int64", "", cg_infer_scalar,
     run_count, CG_OP_STATEFUL, RECORDS},
    {"ReaderNumWorkUnitsCompletedV2", "reader_handle:resource", "units_completed:int64", "", cg_infer_scalar,
     run_count, CG_OP_STATEFUL, FILES},
    {"ReaderResetV2", "reader_handle:resource", "", "", cg_infer_nothing, run_reset, CG_OP_STATEFUL},
};
CG_OP_FAMILY(reader, ops);
