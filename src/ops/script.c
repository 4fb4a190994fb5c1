// A call of the script that started the run.
#include "ops/support/infer.h"

static bool run_py_func(cg_call *call) {
  cg_host *host = call->runtime->host;
  if (!host) return cg_fail(call->error, CG_FAILED_PRECONDITION, "there is no script to call");
  return host->call(host, cg_string_attr(call, "token"), call->inputs, call->node->input_count, call->outputs,
                    call->node->output_count, call->error);
}

static cg_op ops[] = {
    {"PyFunc", "input:Tin", "Tout", "token:string Tin:types Tout:types", cg_infer_nothing, run_py_func,
     CG_OP_STATEFUL | CG_OP_ALLOCATES},
};
CG_OP_FAMILY(script, ops);
