// Building, packing and unpacking protobuf-c messages, with their memory in an arena.
#pragma once

#include "base/arena.h"
#include "tensor.pb-c.h"
#include "tensor/tensor.h"

// Every reader of protocol buffers refuses more than this.
#define CG_MAX_MESSAGE_BYTES ((size_t)INT32_MAX)

// We read no message with more than this many submessages, strings and lists. A node has about twenty.
enum { CG_MAX_MESSAGE_PARTS = 8000000 };

// Running out of memory is noted once, in `failed`, so that code which fills in a message need not check each
// step: after a failure it gets NULL, and should stop. A zeroed builder is an empty one.
typedef struct {
  cg_arena arena;
  bool failed;
} cg_builder;

void *cg_builder_alloc(cg_builder *builder, size_t count, size_t size);
#define CG_BUILD_LIST(builder, type, count) ((type *)cg_builder_alloc(builder, (size_t)(count), sizeof(type)))

// Text in the builder's memory; "" after a failure. Not for floats, whose form depends on the locale.
char *cg_builder_format(cg_builder *builder, const char *format, ...) __attribute__((format(printf, 2, 3)));

// A message with its fields at their defaults.
void *cg_builder_message(cg_builder *builder, const ProtobufCMessageDescriptor *descriptor);

Tf__TensorShapeProto *cg_build_shape(cg_builder *builder, const cg_shape *shape);

// The message borrows the tensor's elements.
Tf__TensorProto *cg_build_tensor(cg_builder *builder, const cg_tensor *tensor);

// Serializes `message`, unless the builder has failed, and empties the builder either way. The caller owns
// the result; NULL is a failure.
cg_string *cg_builder_finish(cg_builder *builder, const void *message, cg_error *error);

// The result lives in `arena`. NULL, with a DataLoss error, for bytes that are no such message.
void *cg_message_unpack(const ProtobufCMessageDescriptor *descriptor, const void *bytes, size_t size,
                        cg_arena *arena, cg_error *error);

static inline ProtobufCBinaryData cg_bytes_of(const cg_string *string) {
  return (ProtobufCBinaryData){cg_string_size(string), (uint8_t *)cg_string_data(string)};
}
