// The While op. Its inputs, its outputs, and the parameters and results of its body all stand for the loop's
// variables; one whose result is its own parameter is a constant of the loop.
#include "graph/function.h"
#include "ops/support/infer.h"

static const cg_function *function_named(const cg_call *call, const char *name) {
  return cg_node_attr(call->node, name)->function;
}

static bool is_constant(const cg_function *body, int variable) {
  return body->results[variable].node == body->parameters[variable].node;
}

static bool infer_while(cg_call *call) {
  const cg_function *cond = function_named(call, "cond"), *body = function_named(call, "body");
  int count = call->node->input_count;
  if (cond->parameter_count != count || cond->result_count != 1 ||
      cg_function_result(cond, 0)->dtype != CG_BOOL || body->parameter_count != count ||
      body->result_count != count)
    return cg_invalid(call,
                      "both functions must take %d tensors; cond must give one bool, and body %d tensors",
                      count, count);
  const cg_attr *shapes = cg_node_attr(call->node, "output_shapes");
  int64_t position = 0;
  for (int k = 0; k < count; k++) {
    if (cg_function_result(body, k)->dtype != call->outputs[k].dtype)
      return cg_fail(call->error, CG_TYPE_ERROR, "the body changes the type of loop variable %d", k);
    if (body->parameters[k].node->variable && !is_constant(body, k))
      return cg_invalid(call, "the body must pass on the variable '%s'", body->parameters[k].node->name);
    cg_attr_next_shape(shapes, &position, cg_out(call, k));
    if (is_constant(body, k) && !cg_node_writes(call->node, k)) *cg_out(call, k) = *cg_in(call, k);
    if (cg_node_writes(call->node, k)) *cg_out(call, k) = CG_ANY_SHAPE;
  }
  call->lacked_value = true; // these shapes are claims, so each run checks them
  return true;
}

// Each list has an entry for each variable of the loop.
typedef struct {
  cg_arena arena;
  const cg_function *cond, *body;
  bool *tested;  // the condition needs it
  bool *needed;  // it has a value in this run
  bool *carried; // it is needed, and no constant
  int *carried_positions, carried_count;
  cg_tensor nothing;
  cg_tensor *values, *next, **cond_arguments, **body_arguments;
} loop;

static bool make_lists(loop *l, int count) {
  l->tested = CG_NEW(&l->arena, bool, count);
  l->needed = CG_NEW(&l->arena, bool, count);
  l->carried = CG_NEW(&l->arena, bool, count);
  l->values = CG_NEW(&l->arena, cg_tensor, count);
  l->next = CG_NEW(&l->arena, cg_tensor, count);
  l->cond_arguments = CG_NEW(&l->arena, cg_tensor *, count);
  l->body_arguments = CG_NEW(&l->arena, cg_tensor *, count);
  l->carried_positions = CG_NEW(&l->arena, int, count);
  return l->carried_positions && l->tested && l->needed && l->carried && l->values && l->next &&
         l->cond_arguments && l->body_arguments;
}

// A variable is needed if the run or the condition uses it, if computing it has an effect, or if a needed one
// is computed from it. So the lists that wait for a gradient stay empty in a run without one.
static bool find_needed(loop *l, const cg_call *call) {
  int count = call->node->input_count;
  if (!cg_function_inputs_of(l->cond, (bool[]){true}, l->tested, false, &l->arena)) return false;
  for (int k = 0; k < count; k++)
    l->needed[k] = call->used[k] || l->tested[k] || (k < l->body->required_count && l->body->has_effect[k]);
  return cg_function_inputs_of(l->body, l->needed, l->needed, true, &l->arena);
}

static void take_inputs(loop *l, const cg_call *call) {
  int count = call->node->input_count;
  for (int k = 0; k < count; k++) {
    bool is_written = cg_node_writes(call->node, k);
    l->carried[k] = l->needed[k] && !is_constant(l->body, k);
    if (l->carried[k]) l->carried_positions[l->carried_count++] = k;
    if (l->needed[k] && !is_written) l->values[k] = cg_tensor_share(call->inputs[k]);
    l->body_arguments[k] = is_written ? call->inputs[k] : &l->values[k];
    l->cond_arguments[k] = l->tested[k] || is_written ? l->body_arguments[k] : &l->nothing;
  }
  for (int k = 0; k < count; k++)
    if (call->dying[k]) cg_tensor_release(call->inputs[k]);
}

static bool iterate(loop *l, const cg_call *call) {
  cg_runtime *runtime = call->runtime;
  cg_tensor verdict = {0};
  cg_invocation test = {l->cond, &call->state->functions[0], l->cond_arguments, .results = &verdict};
  cg_invocation step = {l->body, &call->state->functions[1], l->body_arguments, l->carried, l->carried,
                        l->next};
  while (cg_may_go_on(runtime, call->error) && runtime->invoke(runtime, &test)) {
    bool is_single = cg_tensor_count(&verdict) == 1, goes_on = is_single && cg_tensor_get_int(&verdict, 0);
    cg_tensor_release(&verdict);
    if (!goes_on)
      return is_single || cg_invalid(call, "the condition must be one bool, but has shape %s",
                                     CG_SHAPE_TEXT(&verdict.shape));
    if (!runtime->invoke(runtime, &step)) return false;
    for (const int *k = l->carried_positions; k < l->carried_positions + l->carried_count; k++)
      l->values[*k] = l->next[*k];
    test.repeats = step.repeats = true;
  }
  return false;
}

static bool run_while(cg_call *call) {
  int count = call->node->input_count;
  loop l = {.cond = function_named(call, "cond"), .body = function_named(call, "body")};
  bool prepared = (make_lists(&l, count) && find_needed(&l, call)) || cg_fail_memory(call->error);
  if (prepared) take_inputs(&l, call);
  bool succeeded = prepared && iterate(&l, call);
  for (int k = 0; prepared && k < count; k++) {
    if (succeeded && call->used[k]) call->outputs[k] = cg_tensor_share(l.body_arguments[k]);
    cg_tensor_release(&l.values[k]);
  }
  cg_arena_free(&l.arena);
  return succeeded;
}

static cg_op ops[] = {
    {"While", "input:T", "T",
     "T:types/all cond:function body:function output_shapes:shapes= parallel_iterations:int=10", infer_while,
     run_while, CG_OP_STATEFUL | CG_OP_ALLOCATES | CG_OP_TAKES_UNINITIALIZED},
};
CG_OP_FAMILY(loop, ops);
