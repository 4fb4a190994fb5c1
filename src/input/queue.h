// Queues of tuples of tensors, as containers. Nothing here waits: input/queue_demand.h stands in for that.
#pragma once

#include "graph/attr.h"
#include "kernels/draws.h"

typedef enum { CG_FIFO_QUEUE, CG_PADDING_QUEUE, CG_SHUFFLE_QUEUE } cg_queue_kind;

// What makes a queue. Its name and attributes are those of a node, which outlives it.
typedef struct {
  cg_queue_kind kind;
  const char *name;
  const cg_attr *types, *shapes; // no shapes, or one for each type
  int64_t capacity;              // negative for no limit
  int64_t min_after_dequeue;
  cg_stream stream;
} cg_queue_spec;

// Elements that do not fit wait in a backlog, in order, as they would in a blocked enqueue of TensorFlow's.
typedef struct {
  cg_queue_spec spec;
  int width;             // tensors in an element
  cg_tensor *components; // the type of each, and what is known of its shape
  cg_tensor *ring;       // `room` elements, of which `count` from `first` on are in use
  int64_t room, first, count;
  struct cg_queue_block *backlog, *backlog_end;
  int64_t backlog_count;
  cg_draws draws;
  bool closed;
  int producers_running;
} cg_queue;

bool cg_queue_new(cg_tensor *handle, const cg_queue_spec *spec, cg_error *error);
cg_queue *cg_queue_of(const cg_tensor *handle, cg_error *error);
const char *cg_queue_kind_name(const cg_queue *queue);

static inline int64_t cg_queue_held(const cg_queue *queue) { return queue->count + queue->backlog_count; }

// Checks that these are the parts of one element, or with `many` of several along axis 0, and counts the
// elements.
bool cg_queue_check(const cg_queue *queue, cg_tensor *const *values, int width, bool many, int64_t *count,
                    cg_error *error);

// Adds checked values, whatever the capacity. It copies each one, unless `may_keep(context, k)`.
bool cg_queue_put(cg_queue *queue, cg_tensor *const *values, bool many, bool (*may_keep)(const void *, int),
                  const void *context, cg_error *error);

// Moves elements out of the backlog until the queue is full, and has `wanted` or more if it can.
bool cg_queue_admit(cg_queue *queue, int64_t wanted, cg_error *error);

// Each removes admitted elements into `width` tensors that the caller owns. A failure removes none.
void cg_queue_take(cg_queue *queue, cg_tensor *values);
bool cg_queue_take_many(cg_queue *queue, int64_t count, cg_tensor *values, cg_error *error);

void cg_queue_drop_backlog(cg_queue *queue);
