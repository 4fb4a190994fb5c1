// Where TensorFlow waits for other threads to fill or drain a queue, we ask the script: see
// lua/cg/queues/demand.lua. Any of these may therefore run the Session again.
#pragma once

#include "graph/runtime.h"
#include "input/queue.h"

// Has the queue's runners produce until `wanted` elements can be taken. A closed queue with fewer is
// CG_OUT_OF_RANGE, unless it has `least`.
bool cg_queue_await(cg_queue *queue, int64_t wanted, int64_t least, cg_runtime *runtime, cg_error *error);

// Lets the runners fill the queue as far as they can, as threads would have done by now.
bool cg_queue_top_up(cg_queue *queue, cg_runtime *runtime, cg_error *error);

// Checks that `count` more elements fit, or that something will take those that do not.
bool cg_queue_await_room(cg_queue *queue, int64_t count, cg_runtime *runtime, cg_error *error);
