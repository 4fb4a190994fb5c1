// Walks the fields of a serialized protocol buffer in place. It serves readers that want a few fields of
// millions of messages, where protobuf-c would copy all the rest.
#pragma once

#include "base/common.h"

#include <string.h>

typedef struct {
  const uint8_t *data;
  size_t size;
} cg_wire_span;

typedef enum { CG_WIRE_VARINT = 0, CG_WIRE_FIXED64 = 1, CG_WIRE_BYTES = 2, CG_WIRE_FIXED32 = 5 } cg_wire_type;

// A field's number and type, as one value to switch on.
#define CG_WIRE_KEY(number, type) ((number) << 3 | CG_WIRE_##type)

typedef struct {
  uint64_t key;
  uint64_t bits;      // of a number
  cg_wire_span bytes; // of a string, a message or a packed list
} cg_wire_field;

static inline cg_wire_span cg_span_take(cg_wire_span *rest, size_t size) {
  cg_wire_span front = {rest->data, size};
  *rest = (cg_wire_span){rest->data + size, rest->size - size};
  return front;
}

static inline bool cg_wire_varint(cg_wire_span *rest, uint64_t *value) {
  *value = 0;
  for (int shift = 0; shift < 64 && rest->size > 0; shift += 7) {
    uint8_t byte = *cg_span_take(rest, 1).data;
    *value |= (uint64_t)(byte & 0x7F) << shift;
    if (byte < 0x80) return true;
  }
  return false;
}

static inline bool cg_wire_fixed(cg_wire_span *rest, size_t size, uint64_t *bits) {
  *bits = 0;
  if (rest->size < size) return false;
  memcpy(bits, cg_span_take(rest, size).data, size);
  return true;
}

// Takes the next field off `message`. False at its end, and at bytes that are no field, which then remain.
static inline bool cg_wire_next(cg_wire_span *message, cg_wire_field *field) {
  cg_wire_span rest = *message;
  *field = (cg_wire_field){0};
  if (!cg_wire_varint(&rest, &field->key)) return false;
  bool is_whole = false;
  switch (field->key & 7) {
  case CG_WIRE_VARINT: is_whole = cg_wire_varint(&rest, &field->bits); break;
  case CG_WIRE_FIXED64: is_whole = cg_wire_fixed(&rest, 8, &field->bits); break;
  case CG_WIRE_FIXED32: is_whole = cg_wire_fixed(&rest, 4, &field->bits); break;
  case CG_WIRE_BYTES:
    is_whole = cg_wire_varint(&rest, &field->bits) && field->bits <= rest.size;
    if (is_whole) field->bytes = cg_span_take(&rest, field->bits);
    break;
  default: break;
  }
  if (is_whole) *message = rest;
  return is_whole;
}

// The last string or message with that number; an empty one if there is none.
static inline cg_wire_span cg_wire_bytes(cg_wire_span message, uint64_t number) {
  cg_wire_span found = {message.data, 0};
  for (cg_wire_field field; cg_wire_next(&message, &field);)
    if (field.key == CG_WIRE_KEY(number, BYTES)) found = field.bytes;
  return found;
}

static inline double cg_wire_double(uint64_t bits) {
  double value;
  memcpy(&value, &bits, sizeof value);
  return value;
}

static inline float cg_wire_float(uint64_t bits) {
  float value;
  memcpy(&value, &(uint32_t){(uint32_t)bits}, sizeof value);
  return value;
}
