// Ops that show or check values in the middle of a run.
#include "formats/tensor_text.h"
#include "ops/support/indices.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

// One write, after what the script has printed, so that lines keep their order where both streams meet.
static bool print_line(const cg_call *call) {
  char *line = NULL;
  size_t size = 0;
  FILE *out = open_memstream(&line, &size);
  if (!out) return cg_fail_memory(call->error);
  fputs(cg_string_attr(call, "message"), out);
  for (int k = 1; k < call->node->input_count; k++)
    cg_summarize_tensor(out, call->inputs[k], cg_int_attr(call, "summarize"));
  bool is_whole = fputc('\n', out) != EOF && !ferror(out);
  is_whole &= fclose(out) == 0;
  fflush(stdout);
  if (is_whole) fwrite(line, 1, size, stderr);
  free(line);
  return is_whole || cg_fail_memory(call->error);
}

static bool infer_print(cg_call *call) {
  if (cg_int_attr(call, "_every_n") < 1) return cg_invalid(call, "every_n must be at least 1");
  return cg_infer_like_input(call);
}

// The state's position counts the calls. No checkpoint holds it, since the state never counts as started.
static bool run_print(cg_call *call) {
  uint64_t earlier = call->state->position++, period = (uint64_t)cg_int_attr(call, "_every_n");
  int64_t first_n = cg_int_attr(call, "first_n");
  bool is_due = earlier % period == 0 && (first_n < 0 || earlier / period < (uint64_t)first_n);
  return (!is_due || print_line(call)) && cg_run_view(call);
}

static bool infer_assert(cg_call *call) { return cg_with_rank(call, 0, 0, NULL); }

static bool run_assert(cg_call *call) {
  if (cg_tensor_get_int(call->inputs[0], 0)) return true;
  enum { ROOM = sizeof call->error->message - 32 }; // no element takes less than a byte of it
  int64_t most = cg_int_attr(call, "summarize");
  char data[ROOM + 1] = "";
  FILE *out = fmemopen(data, ROOM, "w");
  for (int k = 1; out && k < call->node->input_count; k++) {
    fputc(' ', out);
    cg_summarize_tensor(out, call->inputs[k], most < 0 ? ROOM : cg_min(most, ROOM));
  }
  if (out) fclose(out);
  return cg_invalid(call, "assertion failed:%s%s", data, strlen(data) >= ROOM - 1 ? "..." : "");
}

// Without an early exit, so that it is vectorized.
#define ALL_FINITE(dtype_value, type, tensor) \
  if ((tensor)->dtype == (dtype_value))       \
    for (int64_t k = 0; k < count; k++) found |= !isfinite(((const type *)(tensor)->data)[k]);

static bool is_all_finite(const cg_tensor *tensor) {
  int64_t count = cg_tensor_count(tensor);
  int found = 0;
  CG_EACH_floating(ALL_FINITE, tensor);
  return !found;
}

static bool run_check_numerics(cg_call *call) {
  const cg_tensor *tensor = call->inputs[0];
  if (is_all_finite(tensor)) return cg_run_view(call);
  int64_t count = cg_tensor_count(tensor), nans = 0, infinities = 0, first = 0;
  for (int64_t at = count - 1; at >= 0; at--) {
    double value = cg_tensor_get_double(tensor, at);
    nans += isnan(value) != 0;
    infinities += isinf(value) != 0;
    if (!isfinite(value)) first = at;
  }
  const char *message = cg_string_attr(call, "message");
  const char *kinds = nans == 0 ? "Inf" : infinities == 0 ? "NaN" : "Inf and NaN";
  if (tensor->shape.rank == 0) return cg_invalid(call, "%s : Tensor had %s values", message, kinds);
  return cg_invalid(call,
                    "%s : Tensor had %s values (%" PRId64 " NaN and %" PRId64 " Inf among %" PRId64
                    " elements, the first at %s)",
                    message, kinds, nans, infinities, count, CG_POSITION_TEXT(&tensor->shape, first));
}

static bool infer_ensure_shape(cg_call *call) {
  cg_shape expected = cg_shape_attr(call, "shape");
  *cg_out(call, 0) = expected;
  return cg_shape_merge(cg_out(call, 0), cg_in(call, 0)) ||
         cg_invalid(call, "Shape of tensor %s is not compatible with expected shape %s",
                    CG_SHAPE_TEXT(cg_in(call, 0)), CG_SHAPE_TEXT(&expected));
}

// TensorFlow has no `_every_n`, and passes over an attribute whose name starts with an underscore.
static cg_op ops[] = {
    {"Print", "input:T data:U", "T",
     "T:any U:types message:string= first_n:int=-1 summarize:int=3 _every_n:int=1", infer_print, run_print,
     CG_OP_STATEFUL | CG_OP_ALLOCATES},
    {"Assert", "condition:bool data:T", "", "T:types summarize:int=3", infer_assert, run_assert,
     CG_OP_STATEFUL},
    {"CheckNumerics", "tensor:T", "T", "T:floating message:string", cg_infer_like_input, run_check_numerics,
     CG_OP_STATEFUL | CG_OP_ALLOCATES},
    {"EnsureShape", "input:T", "T", "T:any shape:shape", infer_ensure_shape, cg_run_view,
     CG_OP_ALLOCATES | CG_OP_MAY_FORWARD},
};
CG_OP_FAMILY(checks, ops);
