// A node: one use of an op, with its inputs and attributes.
#pragma once

#include "base/arena.h"
#include "graph/op.h"

typedef struct cg_node cg_node;

enum { CG_WHOLE_NODE = -1, CG_MAX_OUTPUTS = 1 << 16 };

// One output of a node, or with CG_WHOLE_NODE the node itself, as something to run.
typedef struct {
  const cg_node *node;
  int index;
} cg_endpoint;

struct cg_node {
  const cg_op *op;
  const struct cg_graph *graph; // NULL for a node that is evaluated on its own
  int id;                       // its position in the graph, so inputs have smaller ones
  const char *name, *device;
  int input_count, control_count, output_count;
  cg_endpoint *inputs;
  const cg_node **controls;
  cg_attr *attrs;          // in the order of the op's signature
  cg_tensor *outputs;      // what is known of them without running
  bool *by_ref;            // for each input, whether the node gets the variable itself; NULL if it gets none
  const cg_node *variable; // the variable that output 0 refers to, if it is a reference
};

// Completes a node that has its op, input_count and given attrs: works out the other attributes from the
// inputs' types, checks those against the signature, and makes `outputs` (with unknown shapes) and `by_ref`.
// The attrs then point to tensors that the node owns, even after a failure: see cg_node_release.
bool cg_node_resolve(cg_node *node, cg_tensor *const *inputs, cg_arena *arena, cg_error *error);

// Drops the tensors of a resolved node's attributes and outputs.
void cg_node_release(cg_node *node);

// The name that the signature gives an input.
const char *cg_node_input_name(const cg_node *node, int input);

// The same for an output. `*output` becomes its position among the outputs of that name.
const char *cg_node_output_name(const cg_node *node, int *output);

// The attribute must be one of the op's.
static inline const cg_attr *cg_node_attr(const cg_node *node, const char *name) {
  return &node->attrs[cg_find_attr(node->op->signature, name)];
}

// Whether an attribute is a function, such as a loop's body.
bool cg_node_has_function(const cg_node *node);

// Whether it draws from a random stream of its own.
static inline bool cg_node_is_random(const cg_node *node) {
  return cg_find_attr(node->op->signature, "seed2") != CG_NO_ATTR;
}

static inline bool cg_node_writes(const cg_node *node, int input) {
  return node->by_ref && node->by_ref[input];
}
