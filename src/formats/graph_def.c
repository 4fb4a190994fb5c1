#include "formats/graph_def.h"

#include "formats/function_def.h"
#include "graph/function.h"

#include <stdio.h>
#include <string.h>

// Below 22, TensorFlow reads a scalar placeholder's shape as unknown.
enum { PRODUCER_VERSION = 27 };

static char *name_in_graph(void *builder, cg_endpoint input) {
  if (input.index == CG_WHOLE_NODE) return cg_builder_format(builder, "^%s", input.node->name);
  return input.index == 0 ? (char *)input.node->name
                          : cg_builder_format(builder, "%s:%d", input.node->name, input.index);
}

enum { NAMED_CONSTANTS = 3 };

typedef struct {
  size_t total;
  struct {
    const char *name;
    size_t bytes;
  } largest[NAMED_CONSTANTS + 1]; // in descending order
} constant_sizes;

static size_t stored_bytes(const cg_tensor *values) {
  if (values->dtype != CG_STRING) return cg_tensor_bytes(values);
  size_t bytes = 0;
  for (int64_t k = 0; k < cg_tensor_count(values); k++)
    bytes += cg_string_size(cg_tensor_strings(values)[k]) + 2;
  return bytes;
}

static void measure_constants(const cg_graph *graph, constant_sizes *sizes) {
  for (int id = 0; id < graph->node_count; id++) {
    const cg_node *node = graph->nodes[id];
    size_t bytes = 0;
    for (int k = 0; k < node->op->signature->attr_count; k++) {
      if (node->attrs[k].values) bytes += stored_bytes(node->attrs[k].values);
      if (node->attrs[k].function) measure_constants(node->attrs[k].function->graph, sizes);
    }
    sizes->total += bytes;
    int at = NAMED_CONSTANTS;
    for (; at > 0 && sizes->largest[at - 1].bytes < bytes; at--) sizes->largest[at] = sizes->largest[at - 1];
    sizes->largest[at].name = node->name;
    sizes->largest[at].bytes = bytes;
  }
}

// protobuf-c miscounts a message beyond 4 GB, so the constants are added up first.
static bool check_constants_fit(const cg_graph *graph, cg_error *error) {
  constant_sizes sizes = {0};
  measure_constants(graph, &sizes);
  if (sizes.total <= CG_MAX_MESSAGE_BYTES) return true;
  char names[NAMED_CONSTANTS * 256] = "";
  for (int k = 0; k < NAMED_CONSTANTS && sizes.largest[k].bytes >> 20; k++)
    snprintf(names + strlen(names), sizeof names - strlen(names), "%s'%.200s' (%zu MB)", k ? ", " : "",
             sizes.largest[k].name, sizes.largest[k].bytes >> 20);
  return cg_fail(
      error, CG_VALUE_ERROR,
      "a GraphDef cannot be larger than 2 GB, but this graph holds %zu MB of constants. The largest: "
      "%s. Feed such data through a placeholder, or give it to a variable with variable:load(value)",
      sizes.total >> 20, names[0] ? names : "none has 1 MB");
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
