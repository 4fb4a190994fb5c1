// Queues. A Session has one for each node that makes one.
#include "input/queue_demand.h"
#include "ops/support/stream.h"

static bool infer_queue(cg_call *call) {
  int64_t width = cg_tensor_count(cg_list_attr(call, "component_types")), shape_count = 0;
  bool pads = call->node->op->variant == CG_PADDING_QUEUE;
  cg_shape shape;
  for (int64_t at = 0; cg_attr_next_shape(cg_node_attr(call->node, "shapes"), &at, &shape); shape_count++)
    if (pads ? shape.rank == CG_ANY : !cg_shape_is_known(&shape))
      return cg_invalid(
          call,
          pads ? "each shape needs a known rank, but one is %s"
               : "each shape must be fully known, but one is %s; a PaddingFIFOQueue takes unknown sizes",
          CG_SHAPE_TEXT(&shape));
  if (width == 0) return cg_invalid(call, "a queue needs at least one type");
  if (shape_count != width && (shape_count > 0 || pads))
    return cg_invalid(call, "it has %" PRId64 " types, but %" PRId64 " shapes", width, shape_count);
  int64_t capacity = cg_int_attr(call, "capacity");
  int64_t kept = cg_has_attr(call, "min_after_dequeue") ? cg_int_attr(call, "min_after_dequeue") : 0;
  if (capacity == 0) return cg_invalid(call, "the capacity must be positive, or -1 for no limit");
  if (kept < 0 || kept >= (capacity < 0 ? INT32_MAX : capacity))
    return cg_invalid(call,
                      "min_after_dequeue must be from 0 to below the capacity, %" PRId64 ", but is %" PRId64,
                      capacity, kept);
  return cg_infer_scalar(call);
}

static bool run_queue(cg_call *call) {
  cg_tensor *handle = &call->state->value;
  if (!handle->data) {
    const cg_node *node = call->node;
    cg_queue_spec spec = {(cg_queue_kind)node->op->variant, node->name, cg_node_attr(node, "component_types"),
                          cg_node_attr(node, "shapes"), cg_int_attr(call, "capacity")};
    if (spec.kind == CG_SHUFFLE_QUEUE) {
      spec.min_after_dequeue = cg_int_attr(call, "min_after_dequeue");
      spec.stream = cg_reserve_stream(call, 0);
    }
    if (!cg_queue_new(handle, &spec, call->error)) return false;
  }
  call->outputs[0] = cg_tensor_share(handle);
  return true;
}

typedef enum { ONE, MANY, UP_TO } amount;

// A value that others hold must be copied: it may be a fed Array, which its owner can still write to.
static bool owns_component(const void *call, int component) { return cg_call_owns(call, 1 + component); }

static bool run_enqueue(cg_call *call) {
  cg_queue *queue = cg_queue_of(call->inputs[0], call->error);
  bool many = call->node->op->variant == MANY;
  int64_t count;
  return queue &&
         cg_queue_check(queue, call->inputs + 1, call->node->input_count - 1, many, &count, call->error) &&
         cg_queue_await_room(queue, count, call->runtime, call->error) &&
         cg_queue_put(queue, call->inputs + 1, many, owns_component, call, call->error) &&
         cg_queue_admit(queue, 0, call->error);
}

// The shapes are known if the handle comes straight from a queue's node. Later steps are then planned once.
static bool infer_dequeue(cg_call *call) {
  amount taken = (amount)call->node->op->variant;
  int64_t count = CG_ANY, position = 0;
  if (taken != ONE && !cg_size_from_input(call, 1, &count)) return false;
  const cg_node *source = call->node->inputs ? call->node->inputs[0].node : NULL;
  if (!source || source->op->run != run_queue) return true;
  cg_shape shape;
  for (int k = 0;
       k < call->node->output_count && cg_attr_next_shape(cg_node_attr(source, "shapes"), &position, &shape);
       k++) {
    if (taken != ONE && !cg_check_rank(call, shape.rank + 1)) return false;
    if (taken != ONE) cg_shape_insert(&shape, 0, taken == MANY ? count : CG_ANY);
    *cg_out(call, k) = shape;
  }
  return true;
}

static bool run_dequeue(cg_call *call) {
  cg_queue *queue = cg_queue_of(call->inputs[0], call->error);
  if (!queue) return false;
  bool types_match = call->node->output_count == queue->width;
  for (int k = 0; types_match && k < queue->width; k++)
    types_match = call->outputs[k].dtype == queue->components[k].dtype;
  if (!types_match) return cg_invalid(call, "'%s' holds other types than it asks for", queue->spec.name);

  amount taken = (amount)call->node->op->variant;
  int64_t count = taken == ONE ? 1 : cg_tensor_get_int(call->inputs[1], 0);
  if (taken != ONE && queue->components[0].shape.rank == CG_ANY)
    return cg_invalid(call,
                      "to give several elements at once, '%s' needs `shapes`, such as { {} } for scalars",
                      queue->spec.name);
  if (!cg_queue_await(queue, count, taken == UP_TO ? 1 : count, call->runtime, call->error)) return false;
  if (taken != ONE) return cg_queue_take_many(queue, cg_min(count, queue->count), call->outputs, call->error);
  cg_queue_take(queue, call->outputs);
  return true;
}

static bool run_close(cg_call *call) {
  cg_queue *queue = cg_queue_of(call->inputs[0], call->error);
  if (!queue) return false;
  if (cg_int_attr(call, "cancel_pending_enqueues")) {
    if (!cg_queue_admit(queue, 0, call->error)) return false;
    cg_queue_drop_backlog(queue);
  } else if (queue->closed) {
    return cg_fail(call->error, CG_CANCELLED, "Queue '%s' is already closed.", queue->spec.name);
  }
  queue->closed = true;
  return true;
}

enum { SIZE, IS_CLOSED };

static bool run_inquiry(cg_call *call) {
  cg_queue *queue = cg_queue_of(call->inputs[0], call->error);
  if (!queue || !cg_queue_top_up(queue, call->runtime, call->error)) return false;
  cg_tensor_set_int(&call->outputs[0], 0, call->node->op->variant == SIZE ? queue->count : queue->closed);
  return true;
}

#define QUEUE_ATTRS "component_types:types shapes:shapes= capacity:int=-1 shared_name:string= "
enum { GIVES_ITS_OWN = CG_OP_STATEFUL | CG_OP_ALLOCATES };

static cg_op ops[] = {
    {"FIFOQueueV2", "", "handle:resource", QUEUE_ATTRS, infer_queue, run_queue, GIVES_ITS_OWN, CG_FIFO_QUEUE},
    {"PaddingFIFOQueueV2", "", "handle:resource", QUEUE_ATTRS, infer_queue, run_queue, GIVES_ITS_OWN,
     CG_PADDING_QUEUE},
    {"RandomShuffleQueueV2", "", "handle:resource", QUEUE_ATTRS CG_SEED_ATTRS "min_after_dequeue:int=0",
     infer_queue, run_queue, GIVES_ITS_OWN, CG_SHUFFLE_QUEUE},
    {"QueueEnqueueV2", "handle:resource components:Tcomponents", "", "Tcomponents:types", cg_infer_nothing,
     run_enqueue, CG_OP_STATEFUL, ONE},
    {"QueueEnqueueManyV2", "handle:resource components:Tcomponents", "", "Tcomponents:types",
     cg_infer_nothing, run_enqueue, CG_OP_STATEFUL, MANY},
    {"QueueDequeueV2", "handle:resource", "components:component_types", "component_types:types",
     infer_dequeue, run_dequeue, GIVES_ITS_OWN, ONE},
    {"QueueDequeueManyV2", "handle:resource n:int32", "components:component_types", "component_types:types",
     infer_dequeue, run_dequeue, GIVES_ITS_OWN, MANY},
    {"QueueDequeueUpToV2", "handle:resource n:int32", "components:component_types", "component_types:types",
     infer_dequeue, run_dequeue, GIVES_ITS_OWN, UP_TO},
    {"QueueCloseV2", "handle:resource", "", "cancel_pending_enqueues:bool=false", cg_infer_nothing, run_close,
     CG_OP_STATEFUL},
    {"QueueSizeV2", "handle:resource", "size:int32", "", cg_infer_scalar, run_inquiry, CG_OP_STATEFUL, SIZE},
    {"QueueIsClosedV2", "handle:resource", "is_closed:bool", "", cg_infer_scalar, run_inquiry, CG_OP_STATEFUL,
     IS_CLOSED},
};
CG_OP_FAMILY(queue, ops);
