// A graph as TensorFlow's GraphDef.
#pragma once

#include "graph/graph.h"

// With `add_shapes`, each node gets the attribute _output_shapes, which TensorBoard writes on its edges.
// The caller owns the result; NULL is a failure.
cg_string *cg_graph_def_serialize(const cg_graph *graph, bool add_shapes, cg_error *error);
