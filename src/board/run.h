// A run: the event files of one folder, read as far as they go, and read on when they have grown. No file
// stays open. Different runs may be read on different threads.
#pragma once

#include "base/error.h"
#include "board/tags.h"
#include "tensor/string.h"

typedef struct {
  cg_string *path;
  int64_t offset;               // after its last good record
  uint32_t last_crc;            // that record's last bytes, which show whether this is still the same file
  int64_t size, modified_nanos; // when it was last read to its end
  bool has_started;             // it had a SessionLog START
  char *problem;                // why the reading ended before the file did
  bool is_cut;                  // and that is, inside a record
  bool was_mended;              // a record that was cut became whole
  bool is_being_written;        // it was mended, and has changed lately
  int64_t bad_events;           // records with a good CRC and no Event in them, which are skipped
  int64_t first_bad_offset;
} cg_event_file;

// A zeroed run is an empty one. What is no summary gets the plugin "@graph_def", "@meta_graph_def" or
// "@run_metadata".
typedef struct {
  cg_growing files; // of cg_event_file
  cg_tags tags;
  bool keeps_all;      // no scalar is thinned away,
  cg_string *only_tag; // and if this is set, no other tag is read
  double start_time;   // the earliest wall time; 0 without one
  int64_t changes;     // only ever grows
} cg_board_run;

static inline cg_event_file *cg_board_run_file(const cg_board_run *run, size_t k) {
  return (cg_event_file *)run->files.items + k;
}

// What the user should hear of a file, or NULL. TensorFlow writes whenever its buffer is full, so while it
// trains, its file nearly always ends inside a record.
static inline const char *cg_event_file_problem(const cg_event_file *file) {
  return file->is_cut && file->is_being_written ? NULL : file->problem;
}

// Files are read in the order in which they were added. False when out of memory.
bool cg_board_run_add_file(cg_board_run *run, const char *path);

// Reads what is new, until `deadline` on the monotonic clock or Ctrl-C. Returns whether it got to the end. If
// a file is no longer the one that was read, it starts over.
bool cg_board_run_read(cg_board_run *run, int64_t deadline);

void cg_board_run_free(cg_board_run *run);
