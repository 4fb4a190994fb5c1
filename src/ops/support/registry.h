// Every op, by name. Each file src/ops/NAME.c defines its records with CG_OP_FAMILY(NAME, ...), and the
// build lists the files.
#pragma once

#include "graph/op.h"

typedef struct {
  cg_op *ops;
  int count;
} cg_op_family;

#define CG_OP_FAMILY(family, records) const cg_op_family cg_##family##_ops = {records, CG_COUNT(records)}

// A prepared op, or NULL with CG_NOT_FOUND.
const cg_op *cg_find_op(const char *name, cg_error *error);

// The name of the op at `position` in the registry; NULL past the end.
const char *cg_op_name_at(int position);
