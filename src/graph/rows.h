// How an op runs on a block of rows, which are the slices along the first axis. The planner fuses such ops:
// a block passes through all of them while it is in the cache.
#pragma once

#include "graph/call.h"

enum { CG_MOST_ROW_OPERANDS = 12 }; // inputs, and outputs

typedef struct {
  int64_t first_row;
  int worker;
  void *shared; // the data of the buffer from `begin`
} cg_row_block;

// A block's results must have the bits that the kernel gives for the whole.
typedef struct cg_row_form {
  // Whether a call whose shapes are known can go by rows without failing. It sets `by_rows` for the inputs
  // that are cut as the outputs are; each block gets the others whole.
  bool (*cuts)(cg_call *call, bool *by_rows);

  // The rest may be NULL. This runs before the blocks, and returns memory for them to share, or NULL for none
  // left.
  cg_buffer *(*begin)(cg_call *call);

  // Runs in a task, on a call whose tensors have only the block's rows. Without it, the op's kernel does,
  // and then must not allocate.
  void (*run_block)(cg_call *call, const cg_row_block *block);

  // For an op that sums up its rows: fills the outputs, which are whole, after the last block.
  bool (*finish)(cg_call *call, void *shared);
} cg_row_form;
