// Saves and restores what a session keeps for its nodes besides variables, with that of the functions that
// they hold: random streams and iterators.
#pragma once

#include "base/growing.h"
#include "formats/message.h"
#include "session/session.h"
#include "session_state.pb-c.h"

// An iterator that was passed over, and why. The texts live as long as the saver.
typedef struct {
  const char *name, *reason;
} cg_left_out;

// Set the first three fields, and leave the rest zeroed.
typedef struct {
  bool by_id;           // paths hold ids in place of names
  bool skips_iterators; // so that they start again
  cg_error *error;
  cg_builder builder;
  cg_growing positions; // of cg_string *, which the messages borrow
  size_t position_bytes;
  cg_growing left_out; // of cg_left_out
} cg_node_saver;

// The message lives as long as the saver; NULL is a failure. A NULL session has no state.
Cglua__Nodes *cg_save_nodes(cg_node_saver *saver, const cg_session *session);
void cg_node_saver_free(cg_node_saver *saver);

// Restores all that the graph has nodes for, or after a failure nothing. It reorders the message's lists, and
// leaves in `iterators` only those that the graph lacks.
bool cg_restore_nodes(cg_session *session, Cglua__Nodes *saved, bool by_id, cg_error *error);
