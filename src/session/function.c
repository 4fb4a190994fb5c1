#include "session/function.h"

#include "graph/function.h"
#include "session/session.h"

static bool is_variable(cg_endpoint parameter) { return parameter.node->op->flags & CG_OP_VARIABLE; }

// A variable that the function changes moves into the body's session for the call, so that it is not shared
// and a write needs no copy. One that it only reads is shared.
static bool bind(const cg_function *function, cg_session *body, cg_tensor *const *arguments, cg_run *run) {
  cg_endpoint *feeds = CG_NEW(run->arena, cg_endpoint, function->parameter_count);
  cg_tensor **values = CG_NEW(run->arena, cg_tensor *, function->parameter_count);
  if (!feeds || !values) return cg_fail_memory(run->error);
  for (int k = 0; k < function->parameter_count; k++)
    if (is_variable(function->parameters[k]) && !cg_session_state(body, function->parameters[k].node))
      return cg_fail_memory(run->error);
  for (int k = 0; k < function->parameter_count; k++) {
    if (!is_variable(function->parameters[k])) {
      feeds[run->feed_count] = function->parameters[k];
      values[run->feed_count++] = arguments[k];
      continue;
    }
    cg_node_state *state = cg_session_state(body, function->parameters[k].node);
    state->shape_varies = true;
    state->value = cg_tensor_share(arguments[k]);
    if (function->changes[k]) cg_tensor_release(arguments[k]);
  }
  run->feeds = feeds;
  run->feed_values = values;
  return true;
}

static void unbind(const cg_function *function, cg_session *body, cg_tensor *const *arguments) {
  for (int k = 0; k < function->parameter_count; k++) {
    if (!is_variable(function->parameters[k])) continue;
    cg_node_state *state = cg_session_state(body, function->parameters[k].node);
    if (function->changes[k]) *arguments[k] = cg_tensor_share(&state->value);
    cg_tensor_release(&state->value);
  }
}

static bool is_wanted(const cg_call *call, const cg_function *function, int result) {
  return result < function->required_count || !call->used || call->used[result];
}

static bool choose_fetches(const cg_call *call, const cg_function *function, cg_run *run) {
  cg_endpoint *fetches = CG_NEW(run->arena, cg_endpoint, function->result_count);
  run->results = CG_NEW(run->arena, cg_tensor, function->result_count);
  if (!fetches || !run->results) return cg_fail_memory(run->error);
  for (int k = 0; k < function->result_count; k++)
    if (is_wanted(call, function, k)) fetches[run->fetch_count++] = function->results[k];
  run->fetches = fetches;
  return true;
}

bool cg_run_function(cg_call *call, const cg_function *function, cg_session **body,
                     cg_tensor *const *arguments, cg_tensor *results) {
  cg_run *outer = call->context;
  if (!*body) *body = cg_session_new(function->graph, outer->optimized);
  if (!*body) return cg_fail_memory(call->error);
  call->state->free_body = cg_session_free;
  cg_arena arena = {0};
  cg_run run = {.check_numerics = outer->check_numerics,
                .may_share_results = true,
                .deadline = outer->deadline,

                .arena = &arena,
                .error = call->error};
  bool succeeded = choose_fetches(call, function, &run) && bind(function, *body, arguments, &run);
  if (succeeded) {
    succeeded = cg_session_run(*body, &run);
    unbind(function, *body, arguments);
  }
  for (int k = 0, next = 0; succeeded && k < function->result_count; k++)
    if (is_wanted(call, function, k)) results[k] = run.results[next++];
  outer->fault = run.fault;
  for (int k = 0; k < run.culprit_count; k++) cg_run_blame(outer, run.culprits[k], run.culprit_count);
  cg_arena_free(&arena);
  return succeeded;
}
