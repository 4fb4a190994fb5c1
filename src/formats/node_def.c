#include "formats/node_def.h"

#include "graph/function.h"

static Tf__AttrValue__ListValue *new_list(cg_builder *builder, Tf__AttrValue *value) {
  value->value_case = TF__ATTR_VALUE__VALUE_LIST;
  value->list = cg_builder_message(builder, &tf__attr_value__list_value__descriptor);
  return value->list;
}

static void fill_list(cg_builder *builder, Tf__AttrValue__ListValue *list, cg_attr_kind kind,
                      const cg_attr *attr) {
  const cg_tensor *values = attr->values;
  size_t count = (size_t)cg_tensor_count(values);
  if (kind == CG_ATTR_INTS) {
    list->n_i = count;
    list->i = values->data;
  } else if (kind == CG_ATTR_FLOATS) {
    list->n_f = count;
    list->f = values->data;
  } else if (kind == CG_ATTR_SHAPES) {
    list->shape = CG_BUILD_LIST(builder, Tf__TensorShapeProto *, count);
    cg_shape shape;
    for (int64_t at = 0; list->shape && cg_attr_next_shape(attr, &at, &shape);)
      list->shape[list->n_shape++] = cg_build_shape(builder, &shape);
  } else if (kind == CG_ATTR_TYPES) {
    list->n_type = count;
    list->type = CG_BUILD_LIST(builder, Tf__DataType, count);
    for (size_t k = 0; list->type && k < count; k++)
      list->type[k] = (Tf__DataType)cg_tensor_get_int(values, (int64_t)k);
  } else {
    list->n_s = count;
    list->s = CG_BUILD_LIST(builder, ProtobufCBinaryData, count);
    for (size_t k = 0; list->s && k < count; k++) list->s[k] = cg_bytes_of(cg_tensor_strings(values)[k]);
  }
}

static void fill_attr(cg_builder *builder, Tf__AttrValue *value, cg_attr_kind kind, const cg_attr *attr) {
  switch (kind) {
  case CG_ATTR_INT:
    value->value_case = TF__ATTR_VALUE__VALUE_I;
    value->i = attr->integer;
    break;
  case CG_ATTR_BOOL:
    value->value_case = TF__ATTR_VALUE__VALUE_B;
    value->b = attr->integer != 0;
    break;
  case CG_ATTR_TYPE:
    value->value_case = TF__ATTR_VALUE__VALUE_TYPE;
    value->type = (Tf__DataType)attr->integer;
    break;
  case CG_ATTR_FLOAT:
    value->value_case = TF__ATTR_VALUE__VALUE_F;
    value->f = attr->real;
    break;
  case CG_ATTR_STRING:
    value->value_case = TF__ATTR_VALUE__VALUE_S;
    value->s = cg_bytes_of(cg_tensor_strings(attr->values)[0]);
    break;
  case CG_ATTR_TENSOR:
    value->value_case = TF__ATTR_VALUE__VALUE_TENSOR;
    value->tensor = cg_build_tensor(builder, attr->values);
    break;
  case CG_ATTR_FUNCTION:
    value->value_case = TF__ATTR_VALUE__VALUE_FUNC;
    value->func = cg_builder_message(builder, &tf__name_attr_list__descriptor);
    if (value->func) value->func->name = (char *)attr->function->name;
    break;
  case CG_ATTR_SHAPE: {
    cg_shape shape = cg_attr_as_shape(attr);
    value->value_case = TF__ATTR_VALUE__VALUE_SHAPE;
    value->shape = cg_build_shape(builder, &shape);
    break;
  }
  default:
    if (new_list(builder, value)) fill_list(builder, value->list, kind, attr);
  }
}

// Appends an entry, for which `def` has room, and returns its value.
static Tf__AttrValue *add_attr(cg_builder *builder, Tf__NodeDef *def, const char *name) {
  Tf__NodeDef__AttrEntry *entry = cg_builder_message(builder, &tf__node_def__attr_entry__descriptor);
  if (!entry) return NULL;
  def->attr[def->n_attr++] = entry;
  entry->key = (char *)name;
  entry->value = cg_builder_message(builder, &tf__attr_value__descriptor);
  return entry->value;
}

// Some of TensorFlow's resources are vectors.
static void add_output_shapes(cg_builder *builder, Tf__NodeDef *def, const cg_node *node) {
  Tf__AttrValue *value = add_attr(builder, def, "_output_shapes");
  Tf__AttrValue__ListValue *list = value ? new_list(builder, value) : NULL;
  if (!list) return;
  list->n_shape = (size_t)node->output_count;
  list->shape = CG_BUILD_LIST(builder, Tf__TensorShapeProto *, list->n_shape);
  for (int k = 0; list->shape && k < node->output_count; k++)
    list->shape[k] = cg_build_shape(builder, node->outputs[k].dtype == CG_RESOURCE ? &CG_ANY_SHAPE
                                                                                   : &node->outputs[k].shape);
}

static Tf__NodeDef *op_and_attrs(cg_builder *builder, const cg_node *node, bool add_shapes) {
  const cg_signature *signature = node->op->signature;
  Tf__NodeDef *def = cg_builder_message(builder, &tf__node_def__descriptor);
  if (!def) return NULL;
  def->op = (char *)node->op->name;
  def->attr = CG_BUILD_LIST(builder, Tf__NodeDef__AttrEntry *, signature->attr_count + 1);
  if (!def->attr) return NULL;
  for (int k = 0; k < signature->attr_count; k++) {
    Tf__AttrValue *value = add_attr(builder, def, signature->attrs[k].name);
    if (value) fill_attr(builder, value, signature->attrs[k].kind, &node->attrs[k]);
  }
  if (add_shapes && node->output_count > 0) add_output_shapes(builder, def, node);
  return def;
}

static Tf__NodeDef *as_imported(cg_builder *builder, const cg_node *node) {
  const cg_string *bytes = cg_tensor_strings(node->attrs[0].values)[0];
  cg_error error;
  Tf__NodeDef *def = cg_message_unpack(&tf__node_def__descriptor, cg_string_data(bytes),
                                       cg_string_size(bytes), &builder->arena, &error);
  builder->failed |= !def;
  return def;
}

Tf__NodeDef *cg_build_node(cg_builder *builder, const cg_node *node, bool add_shapes,
                           cg_input_namer *name_input, void *context) {
  Tf__NodeDef *def =
      node->op->flags & CG_OP_FOREIGN ? as_imported(builder, node) : op_and_attrs(builder, node, add_shapes);
  if (!def) return NULL;
  def->name = (char *)node->name;
  def->device = (char *)node->device;
  def->n_input = 0;
  def->input = CG_BUILD_LIST(builder, char *, node->input_count + node->control_count);
  if (!def->input) return NULL;
  for (int k = 0; k < node->input_count; k++)
    def->input[def->n_input++] = name_input(context, node->inputs[k]);
  for (int k = 0; k < node->control_count; k++)
    def->input[def->n_input++] = name_input(context, (cg_endpoint){node->controls[k], CG_WHOLE_NODE});
  return def;
}
