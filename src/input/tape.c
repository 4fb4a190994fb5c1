#include "input/tape.h"

typedef struct {
  cg_dtype dtype;
  int64_t count, offset;
} pooled_tensor;

bool cg_tape_refuse(const cg_tape *tape) {
  return cg_fail(tape->error, CG_DATA_LOSS, "the saved position is damaged");
}

static bool read_strings(cg_tape *tape, const Cglua__Pool *pool, cg_tensor *vector) {
  if (!cg_tensor_new(vector, CG_STRING, cg_vector_shape((int64_t)pool->n_strings), tape->error)) return false;
  for (size_t k = 0; k < pool->n_strings; k++) {
    cg_tensor_strings(vector)[k] = cg_string_new(pool->strings[k].data, pool->strings[k].len);
    if (!cg_tensor_strings(vector)[k]) return cg_fail_memory(tape->error);
  }
  return true;
}

static bool read_pool(cg_tape *tape, const Cglua__Pool *pool) {
  cg_dtype dtype = pool->dtype < CG_DTYPE_COUNT ? pool->dtype : CG_NO_DTYPE;
  cg_tensor *vector = &tape->read_pools[dtype];
  if (dtype == CG_NO_DTYPE || !cg_dtype_name(dtype) || cg_is_handle(dtype) || vector->data)
    return cg_tape_refuse(tape);
  if (dtype == CG_STRING) return read_strings(tape, pool, vector);
  for (size_t k = 0; dtype == CG_BOOL && k < pool->content.len; k++)
    if (pool->content.data[k] > 1) return cg_tape_refuse(tape);
  int64_t count = (int64_t)(pool->content.len / cg_dtype_size(dtype));
  if (!cg_tensor_new(vector, dtype, cg_vector_shape(count), tape->error)) return false;
  if (count > 0) memcpy(vector->data, pool->content.data, cg_tensor_bytes(vector));
  return true;
}

bool cg_tape_open(cg_tape *tape, const Cglua__Position *saved, cg_error *error) {
  *tape = (cg_tape){.error = error, .saved = saved};
  for (size_t k = 0; k < saved->n_pools; k++)
    if (!read_pool(tape, saved->pools[k])) return false;
  return true;
}

void cg_tape_describe(const cg_tape *tape, cg_builder *builder, Cglua__Position *message) {
  message->n_tape = tape->numbers.count;
  message->tape = tape->numbers.items;
  message->pools = CG_BUILD_LIST(builder, Cglua__Pool *, CG_DTYPE_COUNT);
  for (cg_dtype dtype = 0; dtype < CG_DTYPE_COUNT; dtype++) {
    const cg_growing *elements = &tape->pools[dtype];
    Cglua__Pool *pool = elements->count > 0 ? cg_builder_message(builder, &cglua__pool__descriptor) : NULL;
    if (!pool) continue;
    pool->dtype = dtype;
    if (dtype == CG_STRING) {
      pool->n_strings = elements->count;
      pool->strings = elements->items;
    } else {
      pool->content = (ProtobufCBinaryData){elements->count * cg_dtype_size(dtype), elements->items};
    }
    message->pools[message->n_pools++] = pool;
  }
}

void cg_tape_free(cg_tape *tape) {
  for (int dtype = 0; dtype < CG_DTYPE_COUNT; dtype++) {
    free(tape->pools[dtype].items);
    cg_tensor_release(&tape->read_pools[dtype]);
  }
  free(tape->numbers.items);
  free(tape->sources.items);
  free(tape->pooled.items);
  cg_pointer_map_free(&tape->source_by_buffer);
  cg_pointer_map_free(&tape->pooled_by_data);
}

bool cg_tape_int(cg_tape *tape, int64_t *value, int64_t least, int64_t most) {
  if (!cg_tape_reads(tape)) return CG_APPEND(&tape->numbers, int64_t, *value) || cg_fail_memory(tape->error);
  if (tape->next == tape->saved->n_tape) return cg_tape_refuse(tape);
  int64_t found = tape->saved->tape[tape->next++];
  if (found < least || found > most) return cg_tape_refuse(tape);
  *value = found;
  return true;
}

bool cg_tape_word(cg_tape *tape, uint64_t *value) {
  return cg_tape_int(tape, (int64_t *)value, INT64_MIN, INT64_MAX);
}

bool cg_tape_flag(cg_tape *tape, bool *value) {
  int64_t number = *value;
  if (!cg_tape_int(tape, &number, 0, 1)) return false;
  *value = number;
  return true;
}

bool cg_tape_compare(cg_tape *tape, uint64_t value, bool *is_same) {
  uint64_t found = value;
  bool succeeded = cg_tape_word(tape, &found);
  *is_same = found == value;
  return succeeded;
}

bool cg_tape_add_source(cg_tape *tape, const cg_tensor *source) {
  int64_t *number = cg_pointer_map_at(&tape->source_by_buffer, source->buffer);
  if (!number || !CG_APPEND(&tape->sources, cg_tensor, *source)) return cg_fail_memory(tape->error);
  const cg_tensor *sources = tape->sources.items;
  if (*number == 0 || cg_tensor_count(source) > cg_tensor_count(&sources[*number - 1]))
    *number = (int64_t)tape->sources.count;
  return true;
}

// Where a tensor's elements are: source 0 is the pool of its type.
typedef struct {
  int64_t source, offset;
} place;

static bool find_in_source(const cg_tape *tape, const cg_tensor *tensor, place *found) {
  int64_t number = cg_pointer_map_get(&tape->source_by_buffer, tensor->buffer);
  if (number == 0) return false;
  const cg_tensor *source = (const cg_tensor *)tape->sources.items + number - 1;
  int64_t start = (char *)tensor->data - (char *)source->data, size = (int64_t)cg_dtype_size(tensor->dtype);
  if (source->dtype != tensor->dtype || start < 0 ||
      start / size + cg_tensor_count(tensor) > cg_tensor_count(source))
    return false;
  *found = (place){number, start / size};
  return true;
}

// An element that is held twice, as by a cache and a shuffle after it, is stored once.
static bool put_in_pool(cg_tape *tape, const cg_tensor *tensor, place *found) {
  int64_t count = cg_tensor_count(tensor), *number = cg_pointer_map_at(&tape->pooled_by_data, tensor->data);
  if (!number) return false;
  const pooled_tensor *earlier = *number ? (const pooled_tensor *)tape->pooled.items + *number - 1 : NULL;
  if (earlier && earlier->dtype == tensor->dtype && earlier->count >= count) {
    found->offset = earlier->offset;
    return true;
  }
  cg_growing *pool = &tape->pools[tensor->dtype];
  found->offset = (int64_t)pool->count;
  if (!CG_APPEND(&tape->pooled, pooled_tensor, {tensor->dtype, count, found->offset})) return false;
  *number = (int64_t)tape->pooled.count;
  if (tensor->dtype != CG_STRING)
    return cg_growing_add(pool, tensor->data, (size_t)count, cg_dtype_size(tensor->dtype));
  for (int64_t k = 0; k < count; k++)
    if (!CG_APPEND(pool, ProtobufCBinaryData, cg_bytes_of(cg_tensor_strings(tensor)[k]))) return false;
  return true;
}

static bool find_place(cg_tape *tape, const cg_tensor *tensor, place *found) {
  if (cg_is_handle(tensor->dtype))
    return cg_fail(tape->error, CG_UNIMPLEMENTED, "it holds elements that are handles, such as lists");
  if (cg_tensor_count(tensor) == 0 || find_in_source(tape, tensor, found)) return true;
  if (tape->pools[tensor->dtype].count * cg_dtype_size(tensor->dtype) + cg_tensor_bytes(tensor) >
      CG_MAX_MESSAGE_BYTES)
    return cg_fail(tape->error, CG_UNIMPLEMENTED, "it holds more than 2 GB of elements");
  return put_in_pool(tape, tensor, found) || cg_fail_memory(tape->error);
}

// The rank and the sizes, or -1 for those of `previous`.
static bool transfer_shape(cg_tape *tape, cg_shape *shape, const cg_tensor *previous) {
  int64_t rank = previous && cg_shape_equal(shape, &previous->shape) ? -1 : shape->rank;
  if (!cg_tape_int(tape, &rank, -1, CG_MAX_RANK)) return false;
  if (rank < 0 && !previous) return cg_tape_refuse(tape);
  if (rank < 0) return *shape = previous->shape, true;
  shape->rank = (int)rank;
  for (int axis = 0; axis < rank; axis++)
    if (!cg_tape_int(tape, &shape->dims[axis], 0, CG_MAX_ELEMENTS)) return false;
  return true;
}

static bool view_place(cg_tape *tape, place at, cg_tensor *tensor, cg_dtype dtype, cg_shape shape) {
  if (cg_is_handle(dtype) || !cg_shape_is_within_limit(&shape)) return cg_tape_refuse(tape);
  if (cg_shape_count(&shape) == 0) return cg_tensor_new(tensor, dtype, shape, tape->error);
  const cg_tensor *source =
      at.source ? (const cg_tensor *)tape->sources.items + at.source - 1 : &tape->read_pools[dtype];
  if (!source->data || source->dtype != dtype || at.offset + cg_shape_count(&shape) > cg_tensor_count(source))
    return cg_tape_refuse(tape);
  *tensor = cg_tensor_share(source);
  tensor->shape = shape;
  tensor->data = (char *)source->data + (size_t)at.offset * cg_dtype_size(dtype);
  return true;
}

bool cg_tape_tensor(cg_tape *tape, cg_tensor *tensor, const cg_tensor *declared, const cg_tensor *previous) {
  bool reads = cg_tape_reads(tape);
  cg_shape shape = reads ? CG_SCALAR_SHAPE : tensor->shape;
  place at = {0};
  if (!(reads || find_place(tape, tensor, &at)) || !transfer_shape(tape, &shape, previous) ||
      !cg_tape_int(tape, &at.source, 0, (int64_t)tape->sources.count) ||
      !cg_tape_int(tape, &at.offset, 0, CG_MAX_ELEMENTS))
    return false;
  if (!reads) return true;
  if (!cg_shape_compatible(&shape, &declared->shape)) return cg_tape_refuse(tape);
  return view_place(tape, at, tensor, declared->dtype, shape);
}
