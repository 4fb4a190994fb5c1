#include "formats/tensor_proto.h"

#include <string.h>

static bool read_shape(const Tf__TensorShapeProto *proto, cg_shape *shape, cg_error *error) {
  *shape = CG_SCALAR_SHAPE;
  if (!proto) return true;
  if (proto->n_dim > CG_MAX_RANK)
    return cg_fail(error, CG_UNIMPLEMENTED, "a tensor has at most %d axes, not %zu", CG_MAX_RANK,
                   proto->n_dim);
  bool is_known = !proto->unknown_rank;
  for (shape->rank = 0; shape->rank < (int)proto->n_dim; shape->rank++) {
    shape->dims[shape->rank] = proto->dim[shape->rank]->size;
    is_known &= shape->dims[shape->rank] >= 0;
  }
  return (is_known && cg_shape_is_within_limit(shape)) ||
         cg_fail(error, CG_VALUE_ERROR, "the shape of the tensor is unknown or impossible");
}

static size_t listed_count(const Tf__TensorProto *proto, cg_dtype dtype) {
  switch (dtype) {
  case CG_FLOAT32: return proto->n_float_val;
  case CG_FLOAT64: return proto->n_double_val;
  case CG_INT64: return proto->n_int64_val;
  case CG_BOOL: return proto->n_bool_val;
  case CG_STRING: return proto->n_string_val;
  default: return proto->n_int_val;
  }
}

static bool read_strings(const Tf__TensorProto *proto, cg_tensor *tensor, cg_error *error) {
  cg_string **strings = cg_tensor_strings(tensor);
  size_t listed = proto->n_string_val;
  for (size_t k = 0; listed > 0 && k < (size_t)cg_tensor_count(tensor); k++) {
    const ProtobufCBinaryData *bytes = k < listed ? &proto->string_val[k] : NULL;
    strings[k] = bytes ? cg_string_new(bytes->data, bytes->len) : cg_string_retain(strings[k - 1]);
    if (!strings[k]) return cg_fail_memory(error);
  }
  return true;
}

static void read_numbers(const Tf__TensorProto *proto, size_t listed, cg_tensor *tensor) {
  char *data = tensor->data;
  size_t size = cg_dtype_size(tensor->dtype), bytes = cg_tensor_bytes(tensor);
  if (listed == 0) {
    memset(data, 0, bytes);
    return;
  }
  if (tensor->dtype == CG_FLOAT32)
    memcpy(data, proto->float_val, listed * size);
  else if (tensor->dtype == CG_FLOAT64)
    memcpy(data, proto->double_val, listed * size);
  else if (tensor->dtype == CG_INT64)
    memcpy(data, proto->int64_val, listed * size);
  else
    for (size_t k = 0; k < listed; k++)
      cg_tensor_set_int(tensor, (int64_t)k,
                        tensor->dtype == CG_BOOL ? proto->bool_val[k] != 0 : proto->int_val[k]);
  for (size_t at = listed * size; at < bytes; at += size) memcpy(data + at, data + at - size, size);
}

static void read_content(const ProtobufCBinaryData *content, cg_tensor *tensor) {
  uint8_t *data = memcpy(tensor->data, content->data, content->len);
  for (size_t k = 0; tensor->dtype == CG_BOOL && k < content->len; k++) data[k] = data[k] != 0;
}

bool cg_tensor_from_proto(const Tf__TensorProto *proto, cg_tensor *tensor, cg_error *error) {
  int64_t number = proto->dtype;
  if (number <= 0 || number >= CG_DTYPE_COUNT || !cg_dtype_name((int)number) ||
      cg_is_handle((cg_dtype)number))
    return cg_fail(error, CG_UNIMPLEMENTED, "tensors of the type number %d are not supported", (int)number);
  cg_tensor form = {.dtype = (cg_dtype)number};
  if (!read_shape(proto->tensor_shape, &form.shape, error)) return false;
  size_t content = proto->tensor_content.len, listed = listed_count(proto, form.dtype);
  bool fits = content > 0 ? form.dtype != CG_STRING && content == cg_tensor_bytes(&form)
                          : listed <= (size_t)cg_tensor_count(&form);
  if (!fits && (content > 0 || cg_tensor_count(&form) > 0))
    return cg_fail(error, CG_VALUE_ERROR, "the values do not fit a %s tensor of shape %s",
                   cg_dtype_name(form.dtype), CG_SHAPE_TEXT(&form.shape));
  if (!cg_tensor_new(tensor, form.dtype, form.shape, error)) return false;
  if (cg_tensor_count(tensor) == 0) return true;
  if (content > 0) {
    read_content(&proto->tensor_content, tensor);
  } else if (form.dtype != CG_STRING) {
    read_numbers(proto, listed, tensor);
  } else if (!read_strings(proto, tensor, error)) {
    cg_tensor_release(tensor);
    return false;
  }
  return true;
}
