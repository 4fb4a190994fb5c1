#include "input/fingerprint.h"

#include "formats/crc32c.h"

static uint32_t add_number(uint32_t crc, int64_t number) { return cg_crc32c(crc, &number, sizeof number); }

static uint32_t add_bytes(uint32_t crc, const void *bytes, size_t size) {
  return cg_crc32c(add_number(crc, (int64_t)size), bytes, size);
}

uint32_t cg_tensor_fingerprint(const cg_tensor *tensor) {
  uint32_t crc = add_number(0, tensor->dtype);
  if (cg_is_handle(tensor->dtype)) return crc;
  crc = add_bytes(crc, tensor->shape.dims, (size_t)tensor->shape.rank * sizeof(int64_t));
  if (tensor->dtype != CG_STRING) return add_bytes(crc, tensor->data, cg_tensor_bytes(tensor));
  for (int64_t k = 0, count = cg_tensor_count(tensor); k < count; k++) {
    const cg_string *string = cg_tensor_strings(tensor)[k];
    crc = add_bytes(crc, cg_string_data(string), cg_string_size(string));
  }
  return crc;
}

void cg_met_functions_free(cg_met_functions *met) {
  free(met->list.items);
  cg_pointer_map_free(&met->fingerprints);
}

static uint32_t add_endpoints(uint32_t crc, const cg_endpoint *endpoints, int count) {
  for (int k = 0; k < count; k++)
    crc = add_number(add_number(crc, endpoints[k].node->id), endpoints[k].index);
  return add_number(crc, count);
}

static bool function_fingerprint(const cg_function *function, cg_met_functions *met, uint32_t *fingerprint) {
  int64_t known = cg_pointer_map_get(&met->fingerprints, function);
  if (known) return *fingerprint = (uint32_t)(known - 1), true;
  uint32_t crc = add_endpoints(0, function->parameters, function->parameter_count);
  for (int id = 0; id < function->node_count; id++) {
    const cg_node *node = function->graph->nodes[id];
    uint32_t own;
    if (!cg_node_fingerprint(node, met, &own)) return false;
    crc = add_endpoints(add_number(crc, own), node->inputs, node->input_count);
  }
  *fingerprint = add_endpoints(crc, function->results, function->result_count);
  int64_t *entry = cg_pointer_map_at(&met->fingerprints, function);
  if (entry) *entry = (int64_t)*fingerprint + 1;
  return entry && CG_APPEND(&met->list, const cg_function *, function);
}

// An attribute that gains a default must be named here, or stored checksums would no longer fit.
static bool always_counts(const cg_attr_spec *spec) {
  return strcmp(spec->name, "reshuffle_each_iteration") == 0;
}

// The attributes are summed, so that their order in the op's record does not matter.
bool cg_node_fingerprint(const cg_node *node, cg_met_functions *met, uint32_t *fingerprint) {
  const cg_signature *signature = node->op->signature;
  met->has_generator |= strcmp(node->op->name, "GeneratorDataset") == 0;
  uint32_t sum = 0;
  for (int k = 0; k < signature->attr_count; k++) {
    const cg_attr *attr = &node->attrs[k];
    const cg_attr_spec *spec = &signature->attrs[k];
    if (spec->default_value.is_set && cg_attr_equal(attr, &spec->default_value) && !always_counts(spec))
      continue;
    uint32_t content = attr->values ? cg_tensor_fingerprint(attr->values) : 0;
    if (attr->function && !function_fingerprint(attr->function, met, &content)) return false;
    uint32_t crc = add_number(add_bytes(0, spec->name, strlen(spec->name)), attr->integer);
    sum += add_number(add_bytes(crc, &attr->real, sizeof attr->real), content);
  }
  *fingerprint = add_number(add_bytes(0, node->op->name, strlen(node->op->name)), sum);
  return true;
}
