// The op record: all that the graph, the planner and the exporter know about one kind of node.
#pragma once

#include "graph/attr.h"

typedef struct cg_call cg_call;

typedef enum {
  // Has state or an effect: never folded, merged or dropped. Ops with a `&` input are so by themselves.
  CG_OP_STATEFUL = 1 << 0,
  // The kernel gives its outputs their memory: a view of an input, or a size that depends on the data. For a
  // handle it always does.
  CG_OP_ALLOCATES = 1 << 1,
  // Output 0 may be the very memory of input 0 or 1, when that is dead and has its type and size.
  CG_OP_IN_PLACE = 1 << 2,
  // Outputs hold only copies of input elements, or zeros. Strings and partly known shapes then pass through.
  CG_OP_MOVES = 1 << 3,
  // Output 0 is input 0, unchanged.
  CG_OP_FORWARDS = 1 << 4,
  CG_OP_VARIABLE = 1 << 5,
  CG_OP_PLACEHOLDER = 1 << 6,
  // Copes with a variable that has no value yet, and does not write into the memory of one that has.
  CG_OP_TAKES_UNINITIALIZED = 1 << 7,
  // Output 0 is input 0 whenever it has that input's type and shape, as for a sum over no axes.
  CG_OP_MAY_FORWARD = 1 << 8,
  // Its functions are called later, as a dataset's are, so its inputs are not their parameters.
  CG_OP_DEFERS_FUNCTIONS = 1 << 9,
  // Output 0 is the sum of the inputs, from the first to the last.
  CG_OP_SUMS = 1 << 10,
  // Output 0 is the product of two matrices, each transposed if the attribute at its position says so.
  CG_OP_MULTIPLIES = 1 << 11,
  // The outputs are one input, cut along one axis.
  CG_OP_SPLITS = 1 << 12,
  // It stands for an imported node that cannot run. Attribute 0 is a NodeDef with that node's op and
  // attributes.
  CG_OP_FOREIGN = 1 << 13,
} cg_op_flag;

// `inputs`, `outputs` and `attrs` are lists of words, under TensorFlow's names:
//
// An input is name:T, name:float32, name:N*T (N tensors), name:L (a tensor for each type in the list L) or
// name:&T (a variable). An output is the same, but may leave out the name "output".
//
// An attribute is name:KIND or name:KIND=default, with a kind from attr.h; a list's default is like 1,1,1,1.
// In place of `type`, a class limits the types: all, any (no handle), plain (nor string), numeric, floating,
// integer, index, logical, or several such as floating|uint8. A list of types is limited as in types/all.
//
// Type and count attributes are worked out from the inputs.
typedef struct cg_op {
  const char *name, *inputs, *outputs, *attrs;

  // Checks the inputs and sets the outputs' shapes, from whatever is known: it serves both building and
  // running. If it can, it may give an output's value; an op that always can, given real inputs, needs no
  // kernel.
  bool (*infer)(cg_call *call);

  // The kernel. It runs only after `infer` has passed for these very shapes.
  bool (*run)(cg_call *call);

  unsigned flags;
  int variant;                          // tells apart the ops that share their functions
  const struct cg_row_form *by_rows;    // see rows.h; NULL for an op that is never fused
  const struct cg_signature *signature; // set by cg_op_prepare
} cg_op;

enum { CG_MAX_ARGUMENTS = 12, CG_MAX_ATTRS = 12, CG_NO_ATTR = -1, CG_NAME_SIZE = 32 };

typedef struct {
  char name[CG_NAME_SIZE];
  cg_dtype dtype;            // if fixed
  int type_attr, count_attr; // positions in the signature's attrs, or CG_NO_ATTR
  bool is_ref;
} cg_argument;

typedef struct {
  char name[CG_NAME_SIZE];
  cg_attr_kind kind;
  unsigned allowed_dtypes; // a bit for each
  cg_attr default_value;
  cg_tensor default_values;
} cg_attr_spec;

typedef struct cg_signature {
  int input_count, output_count, attr_count;
  cg_argument inputs[CG_MAX_ARGUMENTS], outputs[CG_MAX_ARGUMENTS];
  cg_attr_spec attrs[CG_MAX_ATTRS];
} cg_signature;

// Parses the record's signature, once. The result lives as long as the process.
bool cg_op_prepare(cg_op *op, cg_error *error);

// The attribute's position, or CG_NO_ATTR.
int cg_find_attr(const cg_signature *signature, const char *name);
