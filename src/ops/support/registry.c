#include "ops/support/registry.h"

#include "op_families.h"

#include <string.h>

#define DECLARE(family) extern const cg_op_family cg_##family##_ops;
#define ADDRESS(family) &cg_##family##_ops,
CG_OP_FAMILIES(DECLARE)
static const cg_op_family *const families[] = {CG_OP_FAMILIES(ADDRESS)};

const cg_op *cg_find_op(const char *name, cg_error *error) {
  for (int family = 0; family < CG_COUNT(families); family++)
    for (cg_op *op = families[family]->ops; op < families[family]->ops + families[family]->count; op++)
      if (strcmp(op->name, name) == 0) return cg_op_prepare(op, error) ? op : NULL;
  cg_error_set(error, CG_NOT_FOUND, "there is no op named '%s'", name);
  return NULL;
}

const char *cg_op_name_at(int position) {
  for (int family = 0; family < CG_COUNT(families); position -= families[family++]->count)
    if (position < families[family]->count) return families[family]->ops[position].name;
  return NULL;
}
