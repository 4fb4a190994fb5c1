// Iterators: the resources that hold a position in a dataset from one run to the next.
#pragma once

#include "input/dataset.h"

typedef struct {
  cg_string *bytes;
  bool has_ended;
} cg_saved_position;

typedef struct cg_iterator {
  const cg_node *node; // that made it; the iterator keeps its graph alive
  cg_cursor *cursor;   // NULL until it is initialized
  bool is_busy;        // one of its functions is running, and may have called the script

  // A restored position, while it waits for the next read, which `resume` makes; see
  // session/saved_position.h.
  cg_saved_position saved;
  uint64_t restore_number;
  bool was_restarted; // an initializer has run since the restore
  cg_pull_status (*resume)(struct cg_iterator *iterator, cg_tensor *element, cg_runtime *runtime,
                           cg_error *error);

  // Set once it has been given a name.
  cg_string *name;
  cg_buffer *buffer; // that holds it; not owned
  struct cg_iterator *next_named;
} cg_iterator;

cg_iterator *cg_iterator_new(cg_tensor *handle, const cg_node *node, cg_error *error);

// NULL with an error for the handle of something else.
cg_iterator *cg_iterator_of(const cg_tensor *handle, cg_error *error);

// A string that stands for the iterator as long as that lives, and is owned by it. NULL on failure.
cg_string *cg_iterator_name(const cg_tensor *handle, cg_error *error);

// Makes another handle to the iterator of that name.
bool cg_iterator_named(const cg_string *name, cg_tensor *handle, cg_error *error);

// Starts at the beginning of a dataset. The random streams of its functions go on from any earlier pass.
bool cg_iterator_start(cg_iterator *iterator, const cg_tensor *dataset, cg_runtime *runtime, cg_error *error);

// The same, for an initializer. A restored position goes on waiting, unless the script's function
// "cg.training_has_resumed" says so: an unbroken run would then have started this pass too.
bool cg_iterator_restart(cg_iterator *iterator, const cg_tensor *dataset, cg_runtime *runtime,
                         cg_error *error);

// Fills in the next element of `width` components. The end is CG_OUT_OF_RANGE, on every call from then on.
bool cg_iterator_next(cg_iterator *iterator, cg_tensor *element, int width, cg_runtime *runtime,
                      cg_error *error);
