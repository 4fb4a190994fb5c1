// A sequence of numbers and tensors that is being written or read. One function describes a piece of state
// for both directions: each call below writes the value that it is pointed to, or reads and checks it.
//
// A tensor is written as a place in a source. The sources are a pool for each type, which is stored, and
// tensors that the reader will have too, which are not. So a row of a data set costs a few bytes.
#pragma once

#include "base/growing.h"
#include "formats/message.h"
#include "input/pointer_map.h"
#include "session_state.pb-c.h"

// For writing, set `error` and leave the rest zeroed.
typedef struct {
  cg_error *error;
  const Cglua__Position *saved; // what is being read
  size_t next;                  // the position in its numbers

  cg_growing numbers;                              // of int64_t, as written so far
  cg_growing pools[CG_DTYPE_COUNT];                // of elements or ProtobufCBinaryData, as written so far
  cg_tensor read_pools[CG_DTYPE_COUNT];            // vectors
  cg_growing sources;                              // of cg_tensor, borrowed
  cg_growing pooled;                               // the tensors in the pools, with their places
  cg_pointer_map source_by_buffer, pooled_by_data; // to 1 + a position in those two
} cg_tape;

static inline bool cg_tape_reads(const cg_tape *tape) { return tape->saved != NULL; }

// Starts to read. Call cg_tape_free even after a failure.
bool cg_tape_open(cg_tape *tape, const Cglua__Position *saved, cg_error *error);

// Fills in the numbers and pools of a message, which borrows them from the tape.
void cg_tape_describe(const cg_tape *tape, cg_builder *builder, Cglua__Position *message);

void cg_tape_free(cg_tape *tape);

// Fails with CG_DATA_LOSS, for what no writer would have written.
bool cg_tape_refuse(const cg_tape *tape);

bool cg_tape_int(cg_tape *tape, int64_t *value, int64_t least, int64_t most);
bool cg_tape_word(cg_tape *tape, uint64_t *value);
bool cg_tape_flag(cg_tape *tape, bool *value);

// Writes a number, or tells whether it is the one that was written.
bool cg_tape_compare(cg_tape *tape, uint64_t value, bool *is_same);

// Lets later tensors be written as parts of this one, which must outlive the tape.
bool cg_tape_add_source(cg_tape *tape, const cg_tensor *source);

// A tensor with the type of `declared` and a compatible shape; one that is read belongs to the caller.
// `previous` is an earlier one that is likely to have the same shape, or NULL. A handle cannot be written,
// which is CG_UNIMPLEMENTED.
bool cg_tape_tensor(cg_tape *tape, cg_tensor *tensor, const cg_tensor *declared, const cg_tensor *previous);
