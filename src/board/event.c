// The field numbers are those of the messages in formats/proto.
#include "board/event.h"

#include "tensor.pb-c.h"

#include <math.h>

static bool is_start(cg_wire_span session_log) {
  enum { START = 1 };
  for (cg_wire_field field; cg_wire_next(&session_log, &field);)
    if (field.key == CG_WIRE_KEY(1, VARINT)) return field.bits == START;
  return false;
}

bool cg_event_read(cg_wire_span record, cg_event *event) {
  *event = (cg_event){0};
  for (cg_wire_field field; cg_wire_next(&record, &field);) {
    switch (field.key) {
    case CG_WIRE_KEY(1, FIXED64): event->wall_time = cg_wire_double(field.bits); break;
    case CG_WIRE_KEY(2, VARINT): event->step = (int64_t)field.bits; break;
    case CG_WIRE_KEY(4, BYTES): event->graph_def = field.bytes; break;
    case CG_WIRE_KEY(5, BYTES): event->summary = field.bytes; break;
    case CG_WIRE_KEY(7, BYTES): event->is_start = is_start(field.bytes); break;
    case CG_WIRE_KEY(8, BYTES):
      event->run_metadata_tag = cg_wire_bytes(field.bytes, 1);
      event->run_metadata = cg_wire_bytes(field.bytes, 2);
      break;
    case CG_WIRE_KEY(9, BYTES): event->meta_graph_def = field.bytes; break;
    default: break;
    }
  }
  if (!isfinite(event->wall_time)) event->wall_time = 0;
  return record.size == 0;
}

#define SPAN_OF(text) ((cg_wire_span){(const uint8_t *)(text), sizeof(text) - 1})

static bool read_value(cg_wire_span bytes, cg_event_value *value) {
  cg_wire_span node_name = {0}, metadata = {0};
  for (cg_wire_field field; cg_wire_next(&bytes, &field);) {
    switch (field.key) {
    case CG_WIRE_KEY(1, BYTES): value->tag = field.bytes; break;
    case CG_WIRE_KEY(2, FIXED32):
      value->plugin = SPAN_OF("scalars");
      value->number = cg_wire_float(field.bits);
      value->is_number = true;
      break;
    case CG_WIRE_KEY(4, BYTES): value->plugin = SPAN_OF("images"); break;
    case CG_WIRE_KEY(5, BYTES): value->plugin = SPAN_OF("histograms"); break;
    case CG_WIRE_KEY(6, BYTES): value->plugin = SPAN_OF("audio"); break;
    case CG_WIRE_KEY(7, BYTES): node_name = field.bytes; break;
    case CG_WIRE_KEY(8, BYTES):
      value->tensor = field.bytes;
      value->is_tensor = true;
      break;
    case CG_WIRE_KEY(9, BYTES): metadata = field.bytes; break;
    default: break;
    }
  }
  if (value->tag.size == 0) value->tag = node_name;
  if (value->plugin.size == 0) value->plugin = cg_wire_bytes(cg_wire_bytes(metadata, 1), 1);
  value->description = cg_wire_bytes(metadata, 3);
  return bytes.size == 0;
}

bool cg_event_next_value(cg_wire_span *summary, cg_event_value *value) {
  cg_wire_span rest = *summary;
  for (cg_wire_field field; cg_wire_next(&rest, &field); *summary = rest) {
    if (field.key != CG_WIRE_KEY(1, BYTES)) continue;
    *value = (cg_event_value){.whole = {summary->data, summary->size - rest.size}};
    if (!read_value(field.bytes, value)) return false;
    *summary = rest;
    return true;
  }
  return false;
}

static double half_value(uint64_t bits) {
  int exponent = (int)(bits >> 10 & 31);
  double fraction = (double)(bits & 1023);
  double magnitude = exponent == 31  ? (fraction > 0 ? NAN : INFINITY)
                     : exponent == 0 ? ldexp(fraction, -24)
                                     : ldexp(1024 + fraction, exponent - 25);
  return bits & 0x8000 ? -magnitude : magnitude;
}

static bool number_from_bits(uint64_t dtype, uint64_t bits, double *number) {
  switch (dtype) {
  case TF__DATA_TYPE__DT_FLOAT: *number = cg_wire_float(bits); break;
  case TF__DATA_TYPE__DT_DOUBLE: *number = cg_wire_double(bits); break;
  case TF__DATA_TYPE__DT_HALF: *number = half_value(bits); break;
  case TF__DATA_TYPE__DT_BFLOAT16: *number = cg_wire_float(bits << 16); break;
  case TF__DATA_TYPE__DT_INT8: *number = (int8_t)bits; break;
  case TF__DATA_TYPE__DT_INT16: *number = (int16_t)bits; break;
  case TF__DATA_TYPE__DT_INT32: *number = (int32_t)bits; break;
  case TF__DATA_TYPE__DT_INT64: *number = (double)(int64_t)bits; break;
  case TF__DATA_TYPE__DT_BOOL:
  case TF__DATA_TYPE__DT_UINT8: *number = (uint8_t)bits; break;
  case TF__DATA_TYPE__DT_UINT16: *number = (uint16_t)bits; break;
  case TF__DATA_TYPE__DT_UINT32: *number = (uint32_t)bits; break;
  case TF__DATA_TYPE__DT_UINT64: *number = (double)bits; break;
  default: return false;
  }
  return true;
}

bool cg_event_tensor_number(cg_wire_span tensor, double *number) {
  enum { DTYPE = 1, SHAPE, VERSION, CONTENT, FLOATS, DOUBLES };
  uint64_t dtype = 0, bits = 0; // a tensor that lists no value holds zeros
  for (cg_wire_field field; cg_wire_next(&tensor, &field);) {
    uint64_t id = field.key >> 3;
    if (id == DTYPE) dtype = field.bits;
    if (id < CONTENT) continue;
    if ((field.key & 7) != CG_WIRE_BYTES)
      bits = field.bits;
    else if (id <= DOUBLES)
      cg_wire_fixed(&field.bytes, (size_t)cg_min((int64_t)field.bytes.size, sizeof bits), &bits);
    else
      cg_wire_varint(&field.bytes, &bits);
  }
  return number_from_bits(dtype, bits, number);
}
