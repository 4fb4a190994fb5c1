// The functions of control flow ops, as the library of a GraphDef.
#pragma once

#include "formats/node_def.h"

// The functions that the graph's nodes hold, and those that theirs hold in turn; NULL if there are none.
Tf__FunctionDefLibrary *cg_build_library(cg_builder *builder, const cg_graph *graph, bool add_shapes);
