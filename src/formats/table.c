#include "formats/table.h"

#include "formats/record.h"

enum {
  BLOCK_SIZE = 256 << 10, // a block ends with the row that takes it to this size
  RESTART_INTERVAL = 16,  // every so many rows, a key is written whole
  TRAILER_SIZE = 5,       // a byte for the compression, and a checksum
  FOOTER_SIZE = 48,
  MAGIC_SIZE = 8,
};

static const char MAGIC[] = "\x57\xfb\x80\x8b\x24\x75\x47\xdb"; // ends every table

char *cg_put_varint(char *out, uint64_t number) {
  for (; number >= 0x80; number >>= 7) *out++ = (char)(number | 0x80);
  *out = (char)number;
  return out + 1;
}

bool cg_take_varint(cg_span *bytes, uint64_t *number) {
  *number = 0;
  for (int shift = 0; shift < 64 && bytes->size > 0; shift += 7) {
    uint8_t byte = (uint8_t)*bytes->data++;
    bytes->size--;
    *number |= (uint64_t)(byte & 0x7F) << shift;
    if (byte < 0x80) return true;
  }
  return false;
}

static size_t shared_size(cg_span a, cg_span b) {
  size_t size = 0;
  while (size < a.size && size < b.size && a.data[size] == b.data[size]) size++;
  return size;
}

typedef struct {
  char *start, *end;
  uint32_t *restarts;
  char handle[2 * CG_LONGEST_VARINT]; // the offset and size of the last block
  size_t handle_size;
} formatter;

// Writes a block of as many rows as `limit` bytes allow, and returns their number.
static size_t put_block(formatter *f, const cg_table_row *rows, size_t count, size_t interval, size_t limit) {
  char *block = f->end;
  uint32_t restart_count = 1;
  size_t done = 0;
  for (; done < count && (size_t)(f->end - block) + 4 * (restart_count + 1) < limit; done++) {
    cg_table_row row = rows[done];
    if (done > 0 && done % interval == 0) f->restarts[restart_count++] = (uint32_t)(f->end - block);
    size_t shared = done % interval ? shared_size(rows[done - 1].key, row.key) : 0;
    f->end = cg_put_varint(cg_put_varint(f->end, shared), row.key.size - shared);
    f->end = cg_put_varint(f->end, row.value.size);
    f->end = mempcpy(f->end, row.key.data + shared, row.key.size - shared);
    f->end = mempcpy(f->end, row.value.data, row.value.size);
  }
  f->end = mempcpy(mempcpy(f->end, f->restarts, 4 * restart_count), &restart_count, 4);
  size_t size = (size_t)(f->end - block);
  *f->end++ = 0;
  uint32_t checksum = cg_record_checksum(block, size + 1);
  f->end = mempcpy(f->end, &checksum, 4);
  f->handle_size =
      (size_t)(cg_put_varint(cg_put_varint(f->handle, (uint64_t)(block - f->start)), size) - f->handle);
  return done;
}

// A short key from `last` up to, but not with, `next`; that is NULL after the last block.
static cg_span separator(cg_span last, const cg_span *next, cg_arena *arena) {
  uint8_t *key = cg_arena_copy(arena, last.data, last.size);
  size_t at = next ? shared_size(last, *next) : 0;
  while (key && !next && at < last.size && key[at] == 0xFF) at++;
  if (!key || at == last.size || (next && key[at] + 1 >= (uint8_t)next->data[at]))
    return (cg_span){(char *)key, last.size};
  key[at]++;
  return (cg_span){(char *)key, at + 1};
}

cg_span cg_table_format(const cg_table_row *rows, size_t count, cg_arena *arena) {
  enum { MOST_BESIDE_A_ROW = 128 }; // its lengths and restart, and those of a block of its own
  size_t room = MOST_BESIDE_A_ROW, block_count = 0;
  for (size_t k = 0; k < count; k++) room += 2 * rows[k].key.size + rows[k].value.size + MOST_BESIDE_A_ROW;
  formatter f = {.start = CG_NEW(arena, char, room), .restarts = CG_NEW(arena, uint32_t, count + 1)};
  cg_table_row *blocks = CG_NEW(arena, cg_table_row, count);
  if (!f.start || !f.restarts || !blocks) return (cg_span){0};
  f.end = f.start;
  for (size_t done = 0; done < count;) {
    done += put_block(&f, rows + done, count - done, RESTART_INTERVAL, BLOCK_SIZE);
    cg_table_row *block = &blocks[block_count++];
    block->key = separator(rows[done - 1].key, done < count ? &rows[done].key : NULL, arena);
    block->value = (cg_span){cg_arena_copy(arena, f.handle, f.handle_size), f.handle_size};
    if (!block->key.data || !block->value.data) return (cg_span){0};
  }
  char footer[FOOTER_SIZE] = {0};
  put_block(&f, NULL, 0, 1, SIZE_MAX); // the list of filters, of which there are none
  char *second_handle = mempcpy(footer, f.handle, f.handle_size);
  put_block(&f, blocks, block_count, 1, SIZE_MAX);
  memcpy(second_handle, f.handle, f.handle_size);
  f.end = mempcpy(mempcpy(f.end, footer, FOOTER_SIZE - MAGIC_SIZE), MAGIC, MAGIC_SIZE);
  return (cg_span){f.start, (size_t)(f.end - f.start)};
}

typedef struct {
  cg_span file; // without its footer
  const char *path;
  cg_arena *arena;
  cg_error *error;
  size_t key_allowance; // bytes, so that keys which share a long start cannot use up the memory
  size_t block_end;     // of the last block; the next one must come after it
  cg_table_row *rows;
  size_t count, capacity;
} parser;

static bool damaged(const parser *p, const char *sign) {
  return cg_fail(p->error, CG_DATA_LOSS, "'%s' is damaged: %s", p->path, sign);
}

// The rows of the block that `handle` points to, without its list of restarts.
static bool find_block(parser *p, cg_span handle, cg_span *block) {
  uint64_t offset, size;
  if (!cg_take_varint(&handle, &offset) || !cg_take_varint(&handle, &size) || offset < p->block_end ||
      offset > p->file.size || size > p->file.size - offset || p->file.size - offset - size < TRAILER_SIZE)
    return damaged(p, "a block is out of place");
  const char *start = p->file.data + offset;
  uint32_t checksum, restart_count = 0;
  memcpy(&checksum, start + size + 1, 4);
  if (checksum != cg_record_checksum(start, size + 1))
    return damaged(p, "a block does not match its checksum");
  if (start[size] != 0)
    return cg_fail(
        p->error, CG_UNIMPLEMENTED,
        "'%s' is compressed with Snappy, which is not supported; save it again with TensorFlow 1.1 "
        "or later",
        p->path);
  if (size >= 4) memcpy(&restart_count, start + size - 4, 4);
  if (restart_count >= size / 4) return damaged(p, "a block is too short");
  *block = (cg_span){start, size - 4 * ((size_t)restart_count + 1)};
  p->block_end = offset + size;
  return true;
}

static bool add_row(parser *p, cg_table_row row) {
  if (p->count > 0 && cg_span_compare(p->rows[p->count - 1].key, row.key) >= 0)
    return damaged(p, "its keys are out of order");
  if (p->count == p->capacity) {
    p->capacity = 2 * p->capacity + 64;
    cg_table_row *grown = CG_NEW(p->arena, cg_table_row, p->capacity);
    if (!grown) return cg_fail_memory(p->error);
    if (p->count > 0) memcpy(grown, p->rows, p->count * sizeof *grown);
    p->rows = grown;
  }
  p->rows[p->count++] = row;
  return true;
}

static bool parse_block(parser *p, cg_span handle) {
  cg_span block, previous = {"", 0};
  if (!find_block(p, handle, &block)) return false;
  while (block.size > 0) {
    uint64_t shared, own, value_size;
    if (!cg_take_varint(&block, &shared) || !cg_take_varint(&block, &own) ||
        !cg_take_varint(&block, &value_size) || shared > previous.size || own > block.size ||
        value_size > block.size - own || shared + own > p->key_allowance)
      return damaged(p, "a row has impossible lengths");
    p->key_allowance -= shared + own;
    char *key = CG_NEW(p->arena, char, shared + own + 1);
    if (!key) return cg_fail_memory(p->error);
    memcpy(mempcpy(key, previous.data, shared), block.data, own);
    previous = (cg_span){key, shared + own};
    if (!add_row(p, (cg_table_row){previous, {block.data + own, value_size}})) return false;
    block = (cg_span){block.data + own + value_size, block.size - own - value_size};
  }
  return true;
}

bool cg_table_parse(cg_span file, const char *path, cg_arena *arena, cg_table_row **rows, size_t *count,
                    cg_error *error) {
  if (file.size < FOOTER_SIZE || memcmp(file.data + file.size - MAGIC_SIZE, MAGIC, MAGIC_SIZE) != 0)
    return cg_fail(error, CG_DATA_LOSS,
                   "'%s' is cut short, or is no checkpoint's index: its %zu bytes do not end as one does",
                   path, file.size);
  parser blocks = {
      {file.data, file.size - FOOTER_SIZE}, path, arena, error, 2 * RESTART_INTERVAL * file.size};
  parser contents = blocks;
  cg_span footer = {file.data + blocks.file.size, FOOTER_SIZE - MAGIC_SIZE};
  uint64_t of_filters[2];
  if (!cg_take_varint(&footer, &of_filters[0]) || !cg_take_varint(&footer, &of_filters[1]))
    return damaged(&blocks, "its footer cannot be read");
  if (!parse_block(&blocks, footer)) return false;
  for (size_t k = 0; k < blocks.count; k++)
    if (!parse_block(&contents, blocks.rows[k].value)) return false;
  *rows = contents.rows;
  *count = contents.count;
  return true;
}
