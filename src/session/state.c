#include "session/state.h"

#include <stdlib.h>

static bool make_room(cg_states *states, int id) {
  if (id < states->capacity) return true;
  int capacity = 2 * id + 16;
  cg_node_state **grown = realloc(states->by_node_id, (size_t)capacity * sizeof(cg_node_state *));
  if (!grown) return false;
  states->by_node_id = grown;
  while (states->capacity < capacity) grown[states->capacity++] = NULL;
  return true;
}

cg_node_state *cg_state_of(cg_states *states, const cg_node *node) {
  if (!make_room(states, node->id)) return NULL;
  cg_node_state **state = &states->by_node_id[node->id];
  if (*state) return *state;
  *state = calloc(1, sizeof **state);
  if (*state && node->op->flags & CG_OP_VARIABLE)
    (*state)->value = (cg_tensor){.dtype = node->outputs[0].dtype, .shape = node->outputs[0].shape};
  return *state;
}

void cg_states_free(cg_states *states) {
  for (int id = 0; id < states->capacity; id++) {
    cg_node_state *state = states->by_node_id[id];
    if (!state) continue;
    cg_tensor_release(&state->value);
    for (int k = 0; k < CG_COUNT(state->functions); k++) cg_tensor_release(&state->functions[k]);
    free(state);
  }
  free(states->by_node_id);
  *states = (cg_states){0};
}
