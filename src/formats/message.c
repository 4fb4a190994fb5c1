#include "formats/message.h"

#include <stdarg.h>
#include <stdio.h>

void *cg_builder_alloc(cg_builder *builder, size_t count, size_t size) {
  void *memory = builder->failed ? NULL : cg_arena_alloc(&builder->arena, count, size);
  builder->failed = !memory;
  return memory;
}

char *cg_builder_format(cg_builder *builder, const char *format, ...) {
  va_list arguments;
  va_start(arguments, format);
  size_t size = (size_t)vsnprintf(NULL, 0, format, arguments) + 1;
  va_end(arguments);
  char *text = CG_BUILD_LIST(builder, char, size);
  if (!text) return "";
  va_start(arguments, format);
  vsnprintf(text, size, format, arguments);
  va_end(arguments);
  return text;
}

void *cg_builder_message(cg_builder *builder, const ProtobufCMessageDescriptor *descriptor) {
  void *message = cg_builder_alloc(builder, 1, descriptor->sizeof_message);
  if (message) protobuf_c_message_init(descriptor, message);
  return message;
}

Tf__TensorShapeProto *cg_build_shape(cg_builder *builder, const cg_shape *shape) {
  Tf__TensorShapeProto *proto = cg_builder_message(builder, &tf__tensor_shape_proto__descriptor);
  if (!proto) return NULL;
  proto->unknown_rank = shape->rank == CG_ANY;
  proto->n_dim = (size_t)cg_max(shape->rank, 0);
  proto->dim = CG_BUILD_LIST(builder, Tf__TensorShapeProto__Dim *, proto->n_dim);
  for (int axis = 0; proto->dim && axis < shape->rank; axis++) {
    proto->dim[axis] = cg_builder_message(builder, &tf__tensor_shape_proto__dim__descriptor);
    if (proto->dim[axis]) proto->dim[axis]->size = shape->dims[axis];
  }
  return proto;
}

Tf__TensorProto *cg_build_tensor(cg_builder *builder, const cg_tensor *tensor) {
  Tf__TensorProto *proto = cg_builder_message(builder, &tf__tensor_proto__descriptor);
  if (!proto) return NULL;
  proto->dtype = (Tf__DataType)tensor->dtype;
  proto->tensor_shape = cg_build_shape(builder, &tensor->shape);
  if (tensor->dtype != CG_STRING) {
    proto->tensor_content = (ProtobufCBinaryData){cg_tensor_bytes(tensor), tensor->data};
    return proto;
  }
  proto->n_string_val = (size_t)cg_tensor_count(tensor);
  proto->string_val = CG_BUILD_LIST(builder, ProtobufCBinaryData, proto->n_string_val);
  for (size_t k = 0; proto->string_val && k < proto->n_string_val; k++)
    proto->string_val[k] = cg_bytes_of(cg_tensor_strings(tensor)[k]);
  return proto;
}

static cg_string *pack(const ProtobufCMessage *message, cg_error *error) {
  size_t size = protobuf_c_message_get_packed_size(message);
  if (size > CG_MAX_MESSAGE_BYTES) {
    cg_error_set(error, CG_VALUE_ERROR, "a %s cannot be larger than 2 GB", message->descriptor->short_name);
    return NULL;
  }
  cg_string *bytes = cg_string_new(NULL, size);
  if (!bytes) return (void)cg_fail_memory(error), NULL;
  protobuf_c_message_pack(message, (uint8_t *)bytes->data);
  return bytes;
}

cg_string *cg_builder_finish(cg_builder *builder, const void *message, cg_error *error) {
  cg_string *bytes = builder->failed ? ((void)cg_fail_memory(error), NULL) : pack(message, error);
  cg_arena_free(&builder->arena);
  builder->failed = false;
  return bytes;
}

// Two bytes of a file can stand for a message of two hundred, so unpacking has a budget.
typedef struct {
  cg_arena *arena;
  int64_t parts_left, bytes_left;
  bool lacks_memory;
} budget;

static void *allocate_in_arena(void *context, size_t size) {
  budget *b = context;
  b->bytes_left -= (int64_t)size;
  if (--b->parts_left < 0 || b->bytes_left < 0) return NULL;
  void *memory = cg_arena_alloc(b->arena, 1, size);
  b->lacks_memory |= !memory;
  return memory;
}

static void leave_to_arena(void *context, void *memory) {
  (void)context;
  (void)memory;
}

void *cg_message_unpack(const ProtobufCMessageDescriptor *descriptor, const void *bytes, size_t size,
                        cg_arena *arena, cg_error *error) {
  enum { SPARE_BYTES = 1 << 29, MOST_GROWTH = 8 }; // a byte of a packed list may become an int64
  budget b = {arena, CG_MAX_MESSAGE_PARTS, MOST_GROWTH * (int64_t)size + SPARE_BYTES};
  ProtobufCAllocator allocator = {allocate_in_arena, leave_to_arena, &b};
  void *message =
      size > CG_MAX_MESSAGE_BYTES ? NULL : protobuf_c_message_unpack(descriptor, &allocator, size, bytes);
  if (message) return message;
  if (b.lacks_memory) return (void)cg_fail_memory(error), NULL;
  if (b.parts_left < 0 || b.bytes_left < 0)
    cg_error_set(error, CG_RESOURCE_EXHAUSTED, "this %s is too large: it has more than %d million parts",
                 descriptor->short_name, CG_MAX_MESSAGE_PARTS / 1000000);
  else
    cg_error_set(error, CG_DATA_LOSS, "these %zu bytes are not a serialized %s", size,
                 descriptor->short_name);
  return NULL;
}
