// A node as TensorFlow's NodeDef.
#pragma once

#include "formats/message.h"
#include "graph.pb-c.h"
#include "graph/graph.h"

// How an input is written, which differs between a graph and a function. A control input is a whole node.
typedef char *cg_input_namer(void *context, cg_endpoint input);

// With `add_shapes` it gets the attribute _output_shapes. The message borrows from the node.
Tf__NodeDef *cg_build_node(cg_builder *builder, const cg_node *node, bool add_shapes,
                           cg_input_namer *name_input, void *context);
