// What the board needs to know of an Event, read in place: its scalars, and where everything else lies.
#pragma once

#include "formats/wire.h"

typedef struct {
  double wall_time;
  int64_t step;
  bool is_start; // a SessionLog that says that training starts, or starts again, at this step
  cg_wire_span summary;
  cg_wire_span graph_def, meta_graph_def, run_metadata; // `data` is NULL for those that it lacks
  cg_wire_span run_metadata_tag;
} cg_event;

// False for bytes that are no Event.
bool cg_event_read(cg_wire_span record, cg_event *event);

// A value of a summary.
typedef struct {
  cg_wire_span whole; // a serialized Summary with only this value
  cg_wire_span tag, description;
  cg_wire_span
      plugin; // TensorBoard's name for its kind. A writer states it only for the first tensor of a tag.
  bool is_tensor, is_number;
  cg_wire_span tensor;
  double number;
} cg_event_value;

// Takes the next value off a summary. False at its end, and at bytes that are no value, which then remain.
bool cg_event_next_value(cg_wire_span *summary, cg_event_value *value);

// The first element of a serialized TensorProto. False unless its type is a real number's.
bool cg_event_tensor_number(cg_wire_span tensor, double *number);
