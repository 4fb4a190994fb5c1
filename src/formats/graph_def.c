#include "formats/graph_def.h"

#include "formats/function_def.h"

// Below 22, TensorFlow reads a scalar placeholder's shape as unknown.
enum { PRODUCER_VERSION = 27 };

static char *name_in_graph(void *builder, cg_endpoint input) {
  if (input.index == CG_WHOLE_NODE) return cg_builder_format(builder, "^%s", input.node->name);
  return input.index == 0 ? (char *)input.node->name
                          : cg_builder_format(builder, "%s:%d", input.node->name, input.index);
}

// protobuf-c miscounts a message beyond 4 GB, so the constants are added up first.
static bool check_constants_fit(const cg_graph *graph, cg_error *error) {
  size_t total = 0, largest_bytes = 0;
  const char *largest = "";
  for (int id = 0; id < graph->node_count; id++) {
    const cg_node *node = graph->nodes[id];
    for (int k = 0; k < node->op->signature->attr_count; k++) {
      size_t bytes = node->attrs[k].values ? cg_tensor_bytes(node->attrs[k].values) : 0;
      total += bytes;
      if (bytes > largest_bytes) largest = node->name;
      if (bytes > largest_bytes) largest_bytes = bytes;
    }
  }
  return total <= CG_MAX_MESSAGE_BYTES || cg_fail(error, CG_VALUE_ERROR,
                                                  "a GraphDef cannot be larger than 2 GB, but this graph "
                                                  "holds %zu MB of constants. The largest is "
                                                  "'%s' (%zu MB); feed such data through a placeholder",
                                                  total >> 20, largest, largest_bytes >> 20);
}

cg_string *cg_graph_def_serialize(const cg_graph *graph, bool add_shapes, cg_error *error) {
  if (!check_constants_fit(graph, error)) return NULL;
  cg_builder builder = {0};
  Tf__VersionDef versions = TF__VERSION_DEF__INIT;
  Tf__GraphDef def = TF__GRAPH_DEF__INIT;
  versions.producer = PRODUCER_VERSION;
  def.versions = &versions;
  def.n_node = (size_t)graph->node_count;
  def.node = CG_BUILD_LIST(&builder, Tf__NodeDef *, def.n_node);
  for (int id = 0; def.node && id < graph->node_count; id++)
    def.node[id] = cg_build_node(&builder, graph->nodes[id], add_shapes, name_in_graph, &builder);
  def.library = cg_build_library(&builder, graph, add_shapes);
  return cg_builder_finish(&builder, &def, error);
}
