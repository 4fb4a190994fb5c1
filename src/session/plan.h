// A plan: the steps that compute some fetches from some feeds of given shapes, in a fixed serial order.
//
// Values live in numbered slots. The feeds come first; every other slot is written by one step, or is a
// constant that the plan holds. The passes below make a plan, in the order given.
#pragma once

#include "graph/graph.h"
#include "session/run.h"
#include "session/state.h"

enum { CG_NO_SLOT = -1 };

typedef struct {
  const cg_node *node;
  bool reads_variable; // instead of running `node`, a variable, it puts its present value in a slot
  bool required;       // runs even if nothing uses its outputs
  bool is_awaited;     // as an op: whichever step computes its result is required
  bool dynamic;        // its shapes are not settled until the run, which must infer them again
  bool is_partial;     // it does part of a node's work, and another step stands for the node
  bool is_absorbed;    // an earlier step makes its result
  int spare_slot;      // of a rewritten product
  int leads;           // how many steps, from this one on, make a group; or 0
  struct cg_group *group;
  int *input_slots; // CG_NO_SLOT for a variable that the node takes by reference
  int first_output;
  cg_tensor **inputs; // the slots' values, or the variables'
  bool *dying;        // for each input, whether this is the last use of its slot
  bool *used;         // for each output, whether a later step or a fetch takes it
  cg_node_state *state;
} cg_step;

typedef struct {
  cg_shape shape; // as far as it is known when planning
  bool constant, used;
  bool is_awaited; // a branch or loop computes it even if no step takes it
} cg_slot;

typedef struct cg_plan {
  cg_arena arena;
  int fetch_count, feed_count;
  cg_endpoint *fetches, *feeds;
  cg_shape *item_shapes; // for each feed, its cg_list_usual_shape
  int *fetch_slots;      // CG_NO_SLOT for a fetched node

  int step_count, slot_count;
  cg_step *steps;
  cg_slot *slots;
  cg_tensor *values; // by slot; between runs only constants have data

  // The variables that must be initialized before the run.
  int needed_variable_count;
  const cg_node **needed_variables;

  bool optimized, running;
  struct cg_plan *next;
} cg_plan;

// What the passes share while a plan is made.
typedef struct {
  cg_plan *plan;
  cg_run *run;
  const cg_graph *graph;
  cg_states *states;
  bool optimize;
  bool outdates_other_plans; // a variable's shape, which they rely on, may now change
  cg_arena scratch;

  int node_count;
  const cg_node **nodes; // the needed ones, in order of creation
  int *position;         // by node id: 1 + its place in `nodes`, or 0
  int *first_feed;       // by node id: 1 + the first feed of one of its outputs, or 0
} cg_planner;

// A variable's own `read` node stands for the variable: it is its users that read.
static inline bool cg_is_alias(const cg_node *node) {
  return node->op->flags & CG_OP_FORWARDS && node->control_count == 0 &&
         node->inputs[0].node->op->flags & CG_OP_VARIABLE;
}

// The tensor that a node takes. A body has a `read` of its own for each variable, so where the graph's is
// fed, the node that holds the body takes that in place of the variable.
cg_endpoint cg_input_of(const cg_planner *planner, const cg_node *node, int input);

// The slot of a fed tensor, or CG_NO_SLOT.
int cg_fed_slot(const cg_planner *planner, cg_endpoint tensor);

bool cg_prune(cg_planner *planner);          // finds the needed nodes
bool cg_schedule(cg_planner *planner);       // makes the steps, and orders the reads and writes of variables
bool cg_simplify(cg_planner *planner);       // infers shapes, folds constants and merges duplicates
bool cg_find_lifetimes(cg_planner *planner); // drops unused steps and marks each slot's last use

// These run only when optimizing. Each finds the lifetimes anew if it changes anything.
bool cg_split_sums(cg_planner *planner);
bool cg_rewrite_products(cg_planner *planner);
bool cg_fuse(cg_planner *planner);

// Runs the passes. The caller owns the plan; NULL is a failure, described in the planner's run.
cg_plan *cg_plan_make(cg_planner *planner);
void cg_plan_free(cg_plan *plan);

// Whether the plan was made for these fetches, feeds and shapes.
bool cg_plan_serves(const cg_plan *plan, const cg_run *run);

bool cg_plan_execute(cg_plan *plan, cg_run *run, cg_states *states);

static inline int cg_step_input_count(const cg_step *step) {
  return step->reads_variable ? 0 : step->node->input_count;
}
