// Writes a position in a pipeline to a tape, or reads one back over a pipeline that was made anew.
//
// The tape has first the datasets, from the pipeline's end: for each a fingerprint of its node and of its
// inputs, or the value of an input that a new run would not give again. Then comes what each keeps between
// passes, and then the tree of cursors. Checkpoints hold this order, and that of each kind's `transfer`.
//
// Writing fails with CG_UNIMPLEMENTED for what cannot be saved. Reading fails with CG_FAILED_PRECONDITION for
// another pipeline, and with CG_DATA_LOSS for damage.
#pragma once

#include "input/dataset.h"
#include "input/fingerprint.h"
#include "input/tape.h"

// Set up `tape`, and for reading the next two fields. Leave the rest zeroed.
struct cg_transfer {
  cg_tape tape;
  cg_runtime *runtime;
  uint64_t restore_number; // a dataset that iterators share takes its state from the first of one restore

  cg_met_functions functions;
  cg_growing datasets; // those met so far; when reading, with the state that they had before
  cg_pointer_map met, varying_by_graph;
  cg_arena arena;
  int depth;
};

// The datasets that end in `handle`, and a cursor over that, with the arguments of cg_cursor_open. Reading
// changes the datasets and makes the cursor, which the caller must close even after a failure.
bool cg_transfer_pipeline(cg_transfer *transfer, cg_cursor **cursor, const cg_tensor *handle,
                          const cg_cursor *parent, int input);

// Frees the transfer and its tape. Unless `keeps_changes`, the datasets get back the state that they had.
void cg_transfer_end(cg_transfer *transfer, bool keeps_changes);

// For the kinds of dataset

// `count` components of an element of `dataset`, from the first on. After a failure none has been read.
bool cg_transfer_components(cg_transfer *transfer, cg_tensor *element, int count, const cg_dataset *dataset);

// At most `most` elements of the cursor's input 0.
bool cg_transfer_pulled(cg_transfer *transfer, cg_element_list *list, const cg_cursor *cursor, int64_t most);

// The `transfer` of a kind whose state is a `position` that may be any count.
bool cg_transfer_count(cg_cursor *cursor, cg_transfer *transfer);

// The same, and `held`.
bool cg_transfer_held(cg_cursor *cursor, cg_transfer *transfer);
