// One call of an op's shape function or kernel. The graph, the planner, the executor and Arrays all make
// their calls through here.
#pragma once

#include "graph/node.h"
#include "graph/runtime.h"

// What a Session keeps for a stateful node from one run to the next. It starts zeroed.
typedef struct {
  cg_tensor value;   // a variable's, or the handle of the node's resource; without data until it is made
  bool shape_varies; // a variable that some Assign may give another shape
  bool started;
  uint64_t seeds[2], position; // a random op's stream
  cg_tensor functions[2];      // the instances of its functions; see cg_invocation
} cg_node_state;

struct cg_call {
  const cg_node *node;
  cg_tensor *const *inputs; // read only, but for those taken by reference
  cg_tensor *outputs;
  const bool *dying;    // for each input, whether nothing needs it after this call; or NULL
  const bool *used;     // for each output, whether anything needs it; NULL if all may be
  cg_node_state *state; // for the kernels of stateful ops
  bool lacked_value;    // the shape function asked for a value that is not known yet
  bool reuses;          // the kernel may write over dead inputs
  cg_runtime *runtime;  // for the kernels of stateful ops
  cg_error *error;
};

// Runs the shape function. The outputs must have their types, and no data.
bool cg_call_infer(cg_call *call);

// Gives the outputs memory and runs the kernel. After a failure the outputs have no data.
bool cg_call_run(cg_call *call);

// After cg_call_infer: computes the outputs now if the op is pure, its inputs are known, and no tensor has
// more than `most_elements`. A kernel that fails is left to fail in a run. Returns whether all outputs are
// known.
bool cg_call_fold(cg_call *call, int64_t most_elements);

// Whether the kernel may keep or overwrite the memory of this input. A list always changes in place when it
// can, since a loop would otherwise take quadratic time.
static inline bool cg_call_owns(const cg_call *call, int input) {
  const cg_tensor *value = call->inputs[input];
  return call->dying && call->dying[input] && (call->reuses || value->dtype == CG_VARIANT) &&
         cg_tensor_is_unique(value);
}
