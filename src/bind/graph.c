#include "bind/graph.h"

#include "bind/array.h"
#include "bind/module.h"
#include "bind/op.h"
#include "formats/graph_def.h"

static const char graph_type[] = "cg.Graph";

cg_graph *cg_lua_check_graph(lua_State *L, int index) {
  cg_graph **graph = luaL_checkudata(L, index, graph_type);
  if (!*graph) cg_lua_raisef(L, CG_FAILED_PRECONDITION, "the graph has been collected");
  return *graph;
}

cg_endpoint cg_lua_check_endpoint(lua_State *L, int index, const cg_graph *graph, bool is_tensor) {
  int64_t key =
      cg_lua_check_int(L, index, 0, (int64_t)graph->node_count * CG_KEY_STEP - 1, "an endpoint's key");
  cg_endpoint endpoint = {graph->nodes[key / CG_KEY_STEP], (int)(key % CG_KEY_STEP) - 1};
  if (endpoint.index >= endpoint.node->output_count || (is_tensor && endpoint.index == CG_WHOLE_NODE))
    cg_lua_raisef(L, CG_VALUE_ERROR, "'%s' has no output %d", endpoint.node->name, endpoint.index);
  return endpoint;
}

cg_endpoint *cg_lua_check_endpoints(lua_State *L, int index, const cg_graph *graph, bool are_tensors,
                                    cg_scratch *scratch, int *count) {
  luaL_checktype(L, index, LUA_TTABLE);
  *count = (int)lua_objlen(L, index);
  cg_endpoint *endpoints = CG_SCRATCH_LIST(L, scratch, cg_endpoint, *count);
  for (int k = 0; k < *count; k++) {
    lua_rawgeti(L, index, k + 1);
    endpoints[k] = cg_lua_check_endpoint(L, -1, graph, are_tensors);
    lua_pop(L, 1);
  }
  return endpoints;
}

static int finalize_graph(lua_State *L) {
  cg_graph **graph = luaL_checkudata(L, 1, graph_type);
  cg_graph_release(*graph);
  *graph = NULL;
  return 0;
}

// new_graph() -> a graph
static int new_graph(lua_State *L) {
  cg_graph **graph = cg_lua_new_object(L, sizeof(cg_graph *), graph_type, finalize_graph);
  *graph = cg_graph_new();
  if (!*graph) cg_lua_raise_memory(L);
  return 1;
}

// add_node(graph, op name, node name, device, input keys, control keys, attrs)
//   -> the node's key and the numbers of its outputs' types, or nil, code, message
static int add_node(lua_State *L) {
  cg_lua_collect_if_due(L);
  cg_graph *graph = cg_lua_check_graph(L, 1);
  cg_attr attrs[CG_MAX_ATTRS] = {0};
  cg_node draft = {.op = cg_lua_check_op(L, 2),
                   .name = cg_lua_check_text(L, 3, "a name"),
                   .device = cg_lua_check_text(L, 4, "a device"),
                   .attrs = attrs};
  lua_settop(L, 7);
  cg_scratch *scratch = cg_lua_push_scratch(L);
  draft.inputs = cg_lua_check_endpoints(L, 5, graph, true, scratch, &draft.input_count);
  const cg_endpoint *controls = cg_lua_check_endpoints(L, 6, graph, false, scratch, &draft.control_count);
  draft.controls = CG_SCRATCH_LIST(L, scratch, const cg_node *, draft.control_count);
  for (int k = 0; k < draft.control_count; k++) draft.controls[k] = controls[k].node;
  cg_lua_read_attrs(L, 7, draft.op, attrs);
  cg_error error;
  const cg_node *node = cg_graph_add(graph, &draft, &error);
  cg_scratch_clear(scratch);
  if (!node) return cg_lua_push_failure(L, &error);
  lua_pushnumber(L, (double)node->id * CG_KEY_STEP);
  lua_createtable(L, node->output_count, 0);
  for (int k = 0; k < node->output_count; k++) {
    lua_pushinteger(L, node->outputs[k].dtype);
    lua_rawseti(L, -2, k + 1);
  }
  return 2;
}

static cg_tensor *check_output(lua_State *L) {
  cg_endpoint tensor = cg_lua_check_endpoint(L, 2, cg_lua_check_graph(L, 1), true);
  return &tensor.node->outputs[tensor.index];
}

// tensor_shape(graph, key) -> a shape
static int tensor_shape(lua_State *L) {
  cg_lua_push_shape(L, &check_output(L)->shape);
  return 1;
}

// merge_tensor_shape(graph, key, shape) -> whether the shape fits what was known
static int merge_tensor_shape(lua_State *L) {
  cg_tensor *output = check_output(L);
  cg_shape shape = cg_lua_check_shape(L, 3);
  bool fits = cg_shape_merge(&shape, &output->shape) && cg_shape_is_within_limit(&shape);
  if (fits) output->shape = shape;
  lua_pushboolean(L, fits);
  return 1;
}

// describe_like(graph, key, other graph, other key): the tensor takes on what is known of the other's shape
// and value
static int describe_like(lua_State *L) {
  cg_tensor *output = check_output(L);
  cg_endpoint other = cg_lua_check_endpoint(L, 4, cg_lua_check_graph(L, 3), true);
  cg_tensor known = cg_tensor_share(&other.node->outputs[other.index]);
  if (known.dtype != output->dtype) {
    cg_tensor_release(&known);
    cg_lua_raisef(L, CG_TYPE_ERROR, "the types differ");
  }
  cg_tensor_release(output);
  *output = known;
  return 0;
}

// tensor_value(graph, key) -> a copy of its value if that is known without a run
static int tensor_value(lua_State *L) {
  const cg_tensor *output = check_output(L);
  cg_error error;
  if (!output->data || output->partial) return 0;
  if (!cg_tensor_clone(cg_lua_new_array(L), output, &error)) cg_lua_raise(L, &error);
  return 1;
}

// node_attr(graph, key, name) -> its value, as add_node takes it; nothing for an unknown name
static int node_attr(lua_State *L) {
  const cg_node *node = cg_lua_check_endpoint(L, 2, cg_lua_check_graph(L, 1), false).node;
  int position = cg_find_attr(node->op->signature, cg_lua_check_text(L, 3, "an attribute's name"));
  if (position == CG_NO_ATTR) return 0;
  cg_lua_push_attr(L, node->op->signature->attrs[position].kind, &node->attrs[position]);
  return 1;
}

// new_function(graph, name, parameter keys, result keys, required count) -> a function
static int new_function(lua_State *L) {
  cg_function draft = {.graph = cg_lua_check_graph(L, 1), .name = cg_lua_check_text(L, 2, "a name")};
  lua_settop(L, 5);
  cg_scratch *scratch = cg_lua_push_scratch(L);
  draft.parameters = cg_lua_check_endpoints(L, 3, draft.graph, true, scratch, &draft.parameter_count);
  draft.results = cg_lua_check_endpoints(L, 4, draft.graph, true, scratch, &draft.result_count);
  draft.required_count = (int)cg_lua_check_int(L, 5, 0, draft.result_count, "the number of required results");
  cg_error error;
  cg_function **function = cg_lua_new_function(L);
  *function = cg_function_new(&draft, &error);
  cg_scratch_clear(scratch);
  if (!*function) cg_lua_raise(L, &error);
  return 1;
}

// serialize_graph(graph, add_shapes) -> the bytes of a GraphDef
static int serialize_graph(lua_State *L) {
  const cg_graph *graph = cg_lua_check_graph(L, 1);
  bool add_shapes = lua_toboolean(L, 2);
  cg_scratch *scratch = cg_lua_push_scratch(L);
  cg_error error;
  scratch->string = cg_graph_def_serialize(graph, add_shapes, &error);
  return cg_lua_return_string(L, scratch, &error);
}

const luaL_Reg cg_graph_functions[] = {
    {"new_graph", new_graph},
    {"add_node", add_node},
    {"tensor_shape", tensor_shape},
    {"merge_tensor_shape", merge_tensor_shape},
    {"describe_like", describe_like},
    {"tensor_value", tensor_value},
    {"node_attr", node_attr},
    {"new_function", new_function},
    {"serialize_graph", serialize_graph},
    {NULL, NULL},
};
