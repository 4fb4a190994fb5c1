#include "board/run.h"

#include "base/clock.h"
#include "base/interrupt.h"
#include "board/event.h"
#include "formats/record.h"

#include <sys/stat.h>
#include <time.h>

// An event, and where it was found.
typedef struct {
  cg_event event;
  int file;
  const uint8_t *bytes;
  int64_t offset; // of `bytes`
} found_event;

static cg_wire_span span_of(const char *text) { return (cg_wire_span){(const uint8_t *)text, strlen(text)}; }

static bool is_wanted(const cg_board_run *run, cg_wire_span name) {
  return !run->only_tag ||
         cg_span_equals(name, (cg_wire_span){(const uint8_t *)run->only_tag->data, run->only_tag->size});
}

// False when out of memory.
static bool add_value(cg_board_run *run, const found_event *found, cg_event_value *value) {
  if (!is_wanted(run, value->tag) || (value->plugin.size == 0 && !value->is_tensor)) return true;
  cg_tag *tag = cg_tags_find(&run->tags, value->tag, value->plugin);
  if (!tag) {
    tag = cg_tags_add(&run->tags, value->tag, value->plugin, value->description);
    if (!tag) return false;
    if (cg_span_equals(tag->plugin, span_of("scalars")))
      tag->series.keeping = run->keeps_all ? CG_KEEP_ALL : CG_KEEP_EXTREMES;
  }
  cg_point point = {.step = found->event.step, .wall_time = found->event.wall_time};
  if (tag->series.keeping == CG_KEEP_SAMPLES) {
    point.offset = found->offset + (value->whole.data - found->bytes);
    point.size = (int64_t)value->whole.size;
    point.file = found->file;
  } else {
    if (!value->is_number && !cg_event_tensor_number(value->tensor, &value->number)) return true;
    point.value = point.mean = value->number;
    point.weight = 1;
  }
  tag->version = ++run->changes;
  tag->last_file = found->file;
  return cg_series_add(&tag->series, point);
}

static bool add_part(cg_board_run *run, const found_event *found, const char *plugin, cg_wire_span tag,
                     cg_wire_span bytes) {
  return !bytes.data ||
         add_value(run, found, &(cg_event_value){.whole = bytes, .tag = tag, .plugin = span_of(plugin)});
}

// What the file itself wrote before its first START belongs to the new start, and so does a graph.
static void start_again(cg_board_run *run, const found_event *found) {
  cg_event_file *file = cg_board_run_file(run, (size_t)found->file);
  for (size_t k = 0; k < run->tags.list.count; k++) {
    cg_tag *tag = cg_tag_at(&run->tags, k);
    bool is_graph = tag->name.size == 0, is_new = tag->last_file == found->file && !file->has_started;
    if (!is_graph && !is_new && cg_series_cut(&tag->series, found->event.step)) tag->version = ++run->changes;
  }
  file->has_started = true;
}

// False when out of memory.
static bool add_event(cg_board_run *run, int file_number, cg_wire_span record, int64_t offset) {
  found_event found = {.file = file_number, .bytes = record.data, .offset = offset};
  cg_event *event = &found.event;
  bool is_event = cg_event_read(record, event);
  for (cg_event_value value; is_event && cg_event_next_value(&event->summary, &value);)
    if (!add_value(run, &found, &value)) return false;
  if (!is_event || event->summary.size > 0) {
    cg_event_file *file = cg_board_run_file(run, (size_t)file_number);
    if (file->bad_events++ == 0) file->first_bad_offset = file->offset;
    run->changes++;
    return true;
  }
  if (event->wall_time > 0 && (run->start_time == 0 || event->wall_time < run->start_time))
    run->start_time = event->wall_time;
  if (event->is_start) start_again(run, &found);
  return add_part(run, &found, "@graph_def", (cg_wire_span){0}, event->graph_def) &&
         add_part(run, &found, "@meta_graph_def", (cg_wire_span){0}, event->meta_graph_def) &&
         add_part(run, &found, "@run_metadata", event->run_metadata_tag, event->run_metadata);
}

static void set_problem(cg_board_run *run, cg_event_file *file, const char *problem) {
  if (!problem && !file->problem) return;
  free(file->problem);
  file->problem = problem ? strdup(problem) : NULL;
  run->changes++;
}

typedef enum { ENDED, CUT, FAILED, PAUSED, REPLACED } outcome;

static outcome read_records(cg_board_run *run, int file_number, cg_input_stream *stream, int64_t deadline,
                            cg_error *error) {
  enum { BYTES_BETWEEN_CLOCKS = 1 << 18 };
  cg_event_file *file = cg_board_run_file(run, (size_t)file_number);
  for (int64_t next_clock = file->offset + BYTES_BETWEEN_CLOCKS;;) {
    const char *payload;
    size_t size;
    cg_read_status status = cg_record_peek(stream, &payload, &size, error);
    if (status != CG_READ_OK) return status == CG_READ_END ? ENDED : status == CG_READ_CUT ? CUT : FAILED;
    cg_wire_span record = {(const uint8_t *)payload, size};
    if (!add_event(run, file_number, record, file->offset + (payload - stream->next)))
      return (void)cg_fail(error, CG_RESOURCE_EXHAUSTED, "out of memory in '%s'", file->path->data), FAILED;
    memcpy(&file->last_crc, payload + size, sizeof file->last_crc);
    cg_input_stream_consume(stream, size + CG_RECORD_FRAME_BYTES);
    file->offset = stream->offset;
    if (file->offset < next_clock) continue;
    if (cg_monotonic_nanos() > deadline) return PAUSED;
    next_clock = file->offset + BYTES_BETWEEN_CLOCKS;
  }
}

static outcome read_on(cg_board_run *run, int file_number, cg_input_stream *stream, int64_t deadline,
                       cg_error *error) {
  const cg_event_file *file = cg_board_run_file(run, (size_t)file_number);
  size_t size = sizeof file->last_crc;
  if (file->offset > 0) {
    if (!cg_input_stream_seek(stream, file->offset - (int64_t)size, error) ||
        !cg_input_stream_peek(stream, size, error))
      return FAILED;
    if (stream->available < size || memcmp(stream->next, &file->last_crc, size) != 0) return REPLACED;
    cg_input_stream_consume(stream, size);
  }
  return read_records(run, file_number, stream, deadline, error);
}

static void note_writing(cg_board_run *run, cg_event_file *file, const struct stat *status) {
  enum { QUIET_SECONDS = 150 }; // TensorFlow flushes every two minutes
  bool is_being_written = file->was_mended && llabs(time(NULL) - status->st_mtim.tv_sec) < QUIET_SECONDS;
  if (is_being_written != file->is_being_written) run->changes++;
  file->is_being_written = is_being_written;
}

static outcome read_file(cg_board_run *run, int file_number, int64_t deadline) {
  cg_event_file *file = cg_board_run_file(run, (size_t)file_number);
  struct stat status;
  // Opening a pipe would wait for a writer.
  if (stat(file->path->data, &status) != 0 || !S_ISREG(status.st_mode)) return ENDED;
  note_writing(run, file, &status);
  int64_t modified = (int64_t)status.st_ctim.tv_sec * 1000000000 + status.st_ctim.tv_nsec;
  if (status.st_size == file->size && modified == file->modified_nanos) return ENDED;
  if (cg_monotonic_nanos() > deadline) return PAUSED;

  int64_t start = file->offset;
  cg_error error;
  cg_input_stream stream;
  outcome result = cg_input_stream_open(&stream, file->path, CG_UNCOMPRESSED, &error)
                       ? read_on(run, file_number, &stream, deadline, &error)
                       : FAILED;
  cg_input_stream_close(&stream);
  if (cg_interrupted) return PAUSED;
  set_problem(run, file, result == CUT || result == FAILED ? error.message : NULL);
  file->was_mended |= file->is_cut && file->offset > start;
  file->is_cut = result == CUT;
  note_writing(run, file, &status);
  if (result == PAUSED || result == REPLACED) return result;
  file->size = status.st_size;
  file->modified_nanos = modified;
  return result;
}

static void forget(cg_board_run *run) {
  for (size_t k = 0; k < run->files.count; k++) {
    cg_event_file *file = cg_board_run_file(run, k);
    free(file->problem);
    *file = (cg_event_file){.path = file->path};
  }
  cg_tags_clear(&run->tags);
  run->start_time = 0;
  run->changes++;
}

bool cg_board_run_read(cg_board_run *run, int64_t deadline) {
  for (int k = 0; k < (int)run->files.count; k++) {
    outcome result = read_file(run, k, deadline);
    if (result == PAUSED) return false;
    if (result != REPLACED) continue;
    forget(run);
    k = -1;
  }
  return true;
}

bool cg_board_run_add_file(cg_board_run *run, const char *path) {
  cg_string *copy = cg_string_new(path, strlen(path));
  if (copy && CG_APPEND(&run->files, cg_event_file, {.path = copy})) return true;
  cg_string_release(copy);
  return false;
}

void cg_board_run_free(cg_board_run *run) {
  forget(run);
  for (size_t k = 0; k < run->files.count; k++) cg_string_release(cg_board_run_file(run, k)->path);
  free(run->files.items);
  cg_string_release(run->only_tag);
  *run = (cg_board_run){0};
}
