// Softmax and the cross-entropy losses, which also give their gradient as a second output.
#include "kernels/softmax.h"
#include "kernels/copy.h"
#include "ops/support/infer.h"

static bool infer_softmax(cg_call *call) {
  return cg_with_rank_at_least(call, 0, 1) && cg_infer_like_input(call);
}

static bool run_softmax(cg_call *call) {
  cg_softmax((cg_softmax_job){(cg_softmax_form)call->node->op->variant, call->inputs[0], NULL,
                              &call->outputs[0], NULL});
  return true;
}

static bool infer_entropy(cg_call *call) {
  cg_shape *logits = cg_out(call, 1), labels;
  bool sparse = call->node->op->variant == CG_SPARSE_ENTROPY;
  if (!cg_with_rank(call, 0, 2, logits) || !cg_with_rank(call, 1, sparse ? 1 : 2, &labels)) return false;
  if (!(sparse ? cg_dim_merge(&logits->dims[0], labels.dims[0]) : cg_shape_merge(logits, &labels)))
    return cg_invalid(call, "logits and labels must have the same %s, but have shapes %s and %s",
                      sparse ? "first dimension" : "shape", CG_SHAPE_TEXT(logits), CG_SHAPE_TEXT(&labels));
  *cg_out(call, 0) = cg_vector_shape(logits->dims[0]);
  return true;
}

static bool check_labels(const cg_call *call) {
  int64_t classes = cg_in(call, 0)->dims[1];
  for (int64_t row = 0; row < cg_in(call, 1)->dims[0]; row++) {
    int64_t label = cg_tensor_get_int(call->inputs[1], row);
    if (label < 0 || label >= classes)
      return cg_invalid(
          call,
          "Received a label value of %" PRId64 " which is outside the valid range of [0, %" PRId64
          "). It is at position %" PRId64 " of the labels, counting from 0.%s",
          label, classes, row,
          label == classes ? " Class labels count from 0 too, although Lua's lists count from 1." : "");
  }
  return true;
}

static bool run_entropy(cg_call *call) {
  cg_softmax_form form = (cg_softmax_form)call->node->op->variant;
  if (form == CG_SPARSE_ENTROPY && !check_labels(call)) return false;
  if (cg_in(call, 0)->dims[1] == 0) cg_fill_zeros(&call->outputs[0]);
  cg_softmax((cg_softmax_job){form, call->inputs[0], call->inputs[1], &call->outputs[1], &call->outputs[0]});
  return true;
}

static cg_op ops[] = {
    {"Softmax", "logits:T", "softmax:T", "T:floating", infer_softmax, run_softmax, 0, CG_SOFTMAX},
    {"LogSoftmax", "logits:T", "logsoftmax:T", "T:floating", infer_softmax, run_softmax, 0, CG_LOG_SOFTMAX},
    {"SoftmaxCrossEntropyWithLogits", "logits:T labels:T", "loss:T backprop:T", "T:floating", infer_entropy,
     run_entropy, 0, CG_DENSE_ENTROPY},
    {"SparseSoftmaxCrossEntropyWithLogits", "logits:T labels:Tlabels", "loss:T backprop:T",
     "T:floating Tlabels:index=int64", infer_entropy, run_entropy, 0, CG_SPARSE_ENTROPY},
};
CG_OP_FAMILY(softmax, ops);
