// Checksums by which a saved position recognizes its pipeline. They leave out names, which change when a
// script gains a node, and attributes at their defaults, which a later release may add. Checkpoints hold
// them.
#pragma once

#include "base/growing.h"
#include "graph/function.h"
#include "input/pointer_map.h"

// Of the type, the shape and the elements; for a handle, of the type alone.
uint32_t cg_tensor_fingerprint(const cg_tensor *tensor);

// The functions that have been met, each once, inner ones first. A zeroed list is an empty one.
typedef struct {
  cg_growing list; // of const cg_function *
  cg_pointer_map fingerprints;
  bool has_generator; // a GeneratorDataset has been met
} cg_met_functions;

void cg_met_functions_free(cg_met_functions *met);

// Of the op and the attributes, with all that is in their functions. False when out of memory.
bool cg_node_fingerprint(const cg_node *node, cg_met_functions *met, uint32_t *fingerprint);
