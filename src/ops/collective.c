// Ops that all ranks of a job run together. They have Horovod's names.
#include "formats/crc32c.h"
#include "kernels/elementwise.h"
#include "ops/support/infer.h"
#include "ranks/world.h"

#include <stdio.h>
#include <string.h>

static void add_to_subject(cg_meeting *meeting, const char *first, const char *second, const char *third) {
  size_t used = strlen(meeting->subject);
  snprintf(meeting->subject + used, CG_SUBJECT_SIZE - used, "%s%s%s", first, second, third);
}

static cg_meeting meeting_at(const cg_call *call) {
  cg_meeting meeting = {.deadline = call->runtime->deadline};
  snprintf(meeting.subject, CG_SUBJECT_SIZE, "%s '%.200s'", call->node->op->name, call->node->name);
  return meeting;
}

static void add_tensor(cg_meeting *meeting, cg_dtype dtype, const cg_shape *shape) {
  add_to_subject(meeting, ", ", cg_dtype_name(dtype), CG_SHAPE_TEXT(shape));
  meeting->details = cg_hash_mix(meeting->details, (uint64_t)shape->rank);
  for (int axis = 0; axis < shape->rank; axis++)
    meeting->details = cg_hash_mix(meeting->details, (uint64_t)shape->dims[axis]);
}

static bool is_alone(void) { return cg_world_place()->size == 1; }

static const char *reduction_name(int64_t reduction) {
  static const char *const names[] = {[CG_AVERAGE] = "Average",
                                      [CG_SUM] = "Sum",
                                      [CG_MINIMUM] = "Min",
                                      [CG_MAXIMUM] = "Max",
                                      [CG_PRODUCT] = "Product"};
  return reduction >= 0 && reduction < CG_COUNT(names) ? names[reduction] : NULL;
}

static bool infer_allreduce(cg_call *call) {
  int64_t reduction = cg_int_attr(call, "reduce_op");
  if (!reduction_name(reduction)) return cg_invalid(call, "there is no reduce_op %" PRId64, reduction);
  if (reduction == CG_AVERAGE && !cg_is_floating(call->inputs[0]->dtype))
    return cg_invalid(call, "the average of integers is no integer: cast them to float32, or take their Sum");
  return cg_infer_like_inputs(call);
}

// Each part of the fused buffer starts at a multiple of 64 bytes.
static int64_t padded_count(const cg_tensor *tensor) { return cg_round_up(cg_tensor_count(tensor), 16); }

// Copies the inputs into one buffer, of which the outputs are views. For an average it divides on the way.
static bool fuse(cg_call *call, bool averages, cg_tensor *fused) {
  cg_dtype dtype = call->inputs[0]->dtype;
  int64_t total = 0;
  for (int k = 0; k < call->node->input_count; k++) total += padded_count(call->inputs[k]);
  if (!cg_tensor_new(fused, dtype, cg_vector_shape(total), call->error)) return false;
  cg_tensor ranks = {.dtype = dtype, .data = &(double){0}};
  cg_tensor_set_int(&ranks, 0, cg_world_place()->size);
  char *at = fused->data;
  for (int k = 0; k < call->node->input_count; k++) {
    const cg_tensor *input = call->inputs[k];
    cg_tensor *part = &call->outputs[k];
    size_t size = cg_tensor_bytes(input), room = (size_t)padded_count(input) * cg_dtype_size(dtype);
    *part = cg_tensor_share(fused);
    part->shape = input->shape;
    part->data = at;
    if (averages)
      cg_binary(CG_RealDiv, input, &ranks, part);
    else
      memcpy(at, input->data, size);
    memset(at + size, 0, room - size);
    at += room;
  }
  return true;
}

static bool run_allreduce(cg_call *call) {
  cg_rank_reduction reduction = (cg_rank_reduction)cg_int_attr(call, "reduce_op");
  cg_meeting meeting = meeting_at(call);
  add_to_subject(&meeting, ", ", reduction_name(reduction), "");
  for (int k = 0; k < call->node->input_count; k++)
    add_tensor(&meeting, call->inputs[k]->dtype, cg_in(call, k));
  if (is_alone()) return cg_world_meet(&meeting, call->error) && cg_run_pass_on(call);
  cg_tensor fused = {0};
  bool done = fuse(call, reduction == CG_AVERAGE, &fused) && cg_world_meet(&meeting, call->error) &&
              cg_world_reduce(fused.data, cg_tensor_count(&fused), fused.dtype,
                              reduction == CG_AVERAGE ? CG_SUM : reduction, call->error);
  cg_tensor_release(&fused);
  return done;
}

static bool infer_allgather(cg_call *call) {
  if (!cg_with_rank_at_least(call, 0, 1)) return false;
  *cg_out(call, 0) = *cg_in(call, 0);
  if (cg_in(call, 0)->rank != CG_ANY) cg_out(call, 0)->dims[0] = CG_ANY;
  return true;
}

static bool run_allgather(cg_call *call) {
  const cg_tensor *own = call->inputs[0];
  cg_shape shape = own->shape;
  cg_meeting meeting = meeting_at(call);
  meeting.value = shape.dims[0];
  shape.dims[0] = CG_ANY;
  add_tensor(&meeting, own->dtype, &shape);
  const int64_t *rows = cg_world_meet(&meeting, call->error);
  if (!rows || is_alone()) return rows && cg_run_pass_on(call);
  shape.dims[0] = 0;
  for (int k = 0; k < cg_world_place()->size; k++) shape.dims[0] += rows[k];
  if (!cg_allocate_output(call, 0, shape)) return cg_world_break();
  int64_t row_size = cg_shape_span(&shape, 1, shape.rank) * (int64_t)cg_dtype_size(own->dtype);
  return cg_world_gather(own->data, rows, row_size, call->outputs[0].data, call->error);
}

static bool run_broadcast(cg_call *call) {
  const cg_place *place = cg_world_place();
  const cg_tensor *own = call->inputs[0];
  int64_t root = cg_int_attr(call, "root_rank");
  char number[24];
  snprintf(number, sizeof number, "%" PRId64, root);
  cg_meeting meeting = meeting_at(call);
  add_to_subject(&meeting, " from rank ", number, "");
  add_tensor(&meeting, own->dtype, &own->shape);
  if (!(place->rank == root ? cg_run_pass_on(call) : cg_allocate_output(call, 0, own->shape)) ||
      !cg_world_meet(&meeting, call->error))
    return false;
  if (root < 0 || root >= place->size)
    return cg_invalid(call, "root_rank is %s, but the ranks are 0 to %d", number, place->size - 1);
  return is_alone() ||
         cg_world_broadcast(call->outputs[0].data, cg_tensor_bytes(own), (int)root, call->error);
}

// The line of a text, counted from 0, as an argument for "%.*s".
static const char *line_of(const char *text, int64_t number, int *length) {
  for (; number > 0 && strchr(text, '\n'); number--) text = strchr(text, '\n') + 1;
  *length = number > 0 ? 0 : (int)cg_min((int64_t)strcspn(text, "\n"), CG_SUBJECT_SIZE);
  return text;
}

// If the models' checksums differ, the ranks meet about each line. That fails at the first that differs, and
// shows it as each rank has it.
static bool compare_models(const cg_call *call) {
  const char *model = cg_string_attr(call, "model");
  cg_meeting meeting = meeting_at(call);
  meeting.value = cg_crc32c(0, model, strlen(model));
  const int64_t *sums = cg_world_meet(&meeting, call->error);
  if (!sums) return false;
  bool differ = false;
  for (int k = 0; k < cg_world_place()->size; k++) differ |= sums[k] != meeting.value;
  while (differ) {
    int length = (int)strcspn(model, "\n");
    meeting.details = cg_crc32c(0, model, (size_t)length);
    snprintf(meeting.subject, CG_SUBJECT_SIZE, "a model with %.*s", length, model);
    if (!*model) strcpy(meeting.subject, "a model without that");
    if (!cg_world_meet(&meeting, call->error)) return false;
    differ = *model;
    model += length + (model[length] == '\n');
  }
  return true;
}

static bool compare_values(const cg_call *call, uint64_t step) {
  for (int k = 0; k < call->node->input_count; k++) {
    cg_meeting meeting = meeting_at(call);
    meeting.value = cg_crc32c(0, call->inputs[k]->data, cg_tensor_bytes(call->inputs[k]));
    const int64_t *sums = cg_world_meet(&meeting, call->error);
    if (!sums) return false;
    for (int rank = 1; rank < cg_world_place()->size; rank++) {
      if (sums[rank] == sums[0]) continue;
      int length;
      const char *line = line_of(cg_string_attr(call, "model"), k, &length);
      return cg_fail(
          call->error, CG_FAILED_PRECONDITION, "ranks 0 and %d hold different values in %.*s. %s", rank,
          length, line,
          step == 1 ? "After initializing or restoring, run cg.distribute.broadcast_global_variables(0)"
                    : "They were equal at first, so the ranks' graphs differ in how they change it, as by "
                      "another learning rate, or by gradients that neither compute_gradients nor allreduce "
                      "has averaged");
    }
  }
  return true;
}

// `model` has a line for each input, and then any others. The state's position counts the calls, and only the
// 1st, 2nd, 4th and so on compare.
static bool run_assert_ranks_agree(cg_call *call) {
  uint64_t step = ++call->state->position;
  if (step & (step - 1)) return true;
  return (step > 1 || compare_models(call)) && compare_values(call, step);
}

enum { FLAGS = CG_OP_STATEFUL | CG_OP_ALLOCATES };
static cg_op ops[] = {
    {"HorovodAllreduce", "tensor:T", "sum:T", "T:floating|index reduce_op:int=1", infer_allreduce,
     run_allreduce, FLAGS},
    {"HorovodGroupedAllreduce", "tensors:num_tensors*T", "sum:num_tensors*T",
     "T:floating|index num_tensors:int reduce_op:int=1", infer_allreduce, run_allreduce, FLAGS},
    {"HorovodAllgather", "tensor:T", "T", "T:plain", infer_allgather, run_allgather, FLAGS},
    {"HorovodBroadcast", "tensor:T", "T", "T:plain root_rank:int", cg_infer_like_input, run_broadcast, FLAGS},
    {"AssertRanksAgree", "values:T", "", "T:types/plain model:string", cg_infer_nothing,
     run_assert_ranks_agree, CG_OP_STATEFUL},
};
CG_OP_FAMILY(collective, ops);
