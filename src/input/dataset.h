// Datasets and their cursors.
//
// A dataset is a node together with the values that its inputs had when it ran; some of those are datasets
// again. A cursor is one pass over a dataset. It makes each element when asked, by pulling from cursors over
// the inputs, so a position in a pipeline is a tree of cursors.
#pragma once

#include "graph/function.h"
#include "graph/runtime.h"
#include "input/element_list.h"

typedef struct cg_cursor cg_cursor;
typedef struct cg_transfer cg_transfer; // see position.h

// Pulling, closing and releasing all recurse along a chain, so this bounds their use of the C stack.
enum { CG_LONGEST_CHAIN = 2000 };

typedef enum { CG_PULL_OK, CG_PULL_END, CG_PULL_FAILED } cg_pull_status;

// The state of a function's nodes, such as their random streams. All cursors of a pipeline share it.
typedef struct cg_function_state {
  struct cg_function_state *next;
  const cg_function *function;
  cg_tensor instance;
} cg_function_state;

// The `instance` of a function in the list, which is added if need be. NULL when out of memory.
cg_tensor *cg_function_instance(cg_function_state **functions, const cg_function *function);
void cg_function_states_free(cg_function_state **functions);

// The run that asks for an element.
typedef struct {
  cg_runtime *runtime;
  cg_function_state **functions;
  cg_error *error;
} cg_pull;

typedef struct {
  // Fills in the element, which the caller then owns. It is not called again after the end, but may be after
  // a failure.
  cg_pull_status (*next)(cg_cursor *cursor, cg_tensor *element, const cg_pull *pull);

  // Writes or reads `position`, `held` and `state`. What it reads must be safe for `next`, and after a
  // failure for `close`. NULL for a generator.
  bool (*transfer)(cg_cursor *cursor, cg_transfer *transfer);

  size_t state_size;                                     // of the cursor's `state`, which starts zeroed
  void (*close)(cg_cursor *cursor, const cg_pull *pull); // optional: frees what `state` owns
} cg_dataset_kind;

// How many passes have begun at one place where a dataset is used.
typedef struct cg_pass_count {
  struct cg_pass_count *next;
  uint64_t place;
  int64_t passes;
} cg_pass_count;

// What one pass leaves for the next.
typedef struct {
  uint64_t seeds[2];     // those that a shuffle without any was dealt; zeros until then
  cg_pass_count *counts; // a shuffle's
  cg_element_list cache; // valid once `is_cached`
  bool is_cached;
  uint64_t restore_number; // of the restore that set all this, or 0
} cg_dataset_memory;

void cg_dataset_memory_free(cg_dataset_memory *memory);

typedef struct {
  const cg_dataset_kind *kind;
  const cg_node *node; // the dataset keeps its graph alive
  int width;           // the number of components
  int depth;           // the longest chain of datasets that ends in this one

  cg_dataset_memory memory;
  cg_function_state *functions;   // of the pipeline that ends here
  uint64_t functions_restored_in; // as `restore_number`

  int input_count;
  cg_tensor inputs[];
} cg_dataset;

struct cg_cursor {
  cg_tensor handle; // owns the dataset
  cg_dataset *dataset;
  uint64_t place; // a hash of the path from the pipeline's end, to tell a dataset's uses apart; saved
  bool ended;
  int64_t position;     // its meaning is the kind's
  cg_element_list held; // pulled from an input and not yet passed on, so that a failure loses nothing
  cg_cursor **inputs;   // for each input of the dataset; NULL until it is first pulled from
  void *state;
};

bool cg_dataset_new(cg_tensor *handle, const cg_dataset_kind *kind, const cg_node *node,
                    cg_tensor *const *inputs, cg_error *error);

bool cg_is_dataset(const cg_tensor *value);

// NULL with an error for the handle of something else.
cg_dataset *cg_dataset_of(const cg_tensor *handle, cg_error *error);

// A scalar input, of an integer type or bool.
static inline int64_t cg_dataset_int(const cg_dataset *dataset, int input) {
  return cg_tensor_get_int(&dataset->inputs[input], 0);
}

// `parent` is the cursor that will pull from it as its input number `input`, or NULL.
cg_cursor *cg_cursor_open(const cg_tensor *handle, const cg_cursor *parent, int input, cg_error *error);

// Frees a cursor, if there is one, and sets it to NULL. Outside a run `pull` is NULL, and no function is
// called.
void cg_cursor_close(cg_cursor **cursor, const cg_pull *pull);

// The next element. It polls for Ctrl-C and the timeout, so a kind may pull in a loop without end.
cg_pull_status cg_cursor_next(cg_cursor *cursor, cg_tensor *element, const cg_pull *pull);

// The next element of a cursor that has no parent, with the functions' state that its dataset keeps.
cg_pull_status cg_pipeline_next(cg_cursor *cursor, cg_tensor *element, cg_runtime *runtime, cg_error *error);

// The next element of one of the dataset's inputs.
cg_pull_status cg_cursor_pull(cg_cursor *cursor, int input, cg_tensor *element, const cg_pull *pull);

// Pulls from input 0 until `held` has `count` elements.
cg_pull_status cg_cursor_fill(cg_cursor *cursor, int64_t count, const cg_pull *pull);

static inline cg_pull_status cg_pull_status_of(bool succeeded) {
  return succeeded ? CG_PULL_OK : CG_PULL_FAILED;
}

// After a failure: whether Ctrl-C or the timeout was the cause, and not an element.
static inline bool cg_pull_was_interrupted(const cg_pull *pull) {
  return pull->error->code == CG_CANCELLED || pull->error->code == CG_DEADLINE_EXCEEDED;
}
