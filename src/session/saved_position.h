// An iterator's position as bytes. It is restored only by the next read, since until then the script may yet
// initialize the iterator, and so give it the dataset to which the position belongs.
#pragma once

#include "input/iterator.h"

// The caller owns the bytes. They are NULL for a pipeline with a generator, of which the script knows. Any
// other position that cannot be saved is CG_UNIMPLEMENTED. The iterator must have a cursor or a saved
// position.
bool cg_save_position(const cg_iterator *iterator, cg_saved_position *position, cg_error *error);

// Shares the bytes. If they do not fit at the next read, the iterator stays where it is, and the script's
// function "cg.position_lost" gets its name and the reason. If they take the place of a pass that an
// initializer has started since, "cg.restart_undone" gets its name. The iterators of one restore share its
// number.
void cg_restore_position(cg_iterator *iterator, cg_saved_position position, uint64_t restore_number);
