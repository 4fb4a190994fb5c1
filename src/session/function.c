#include "session/function.h"

#include "graph/function.h"
#include "tensor/handle.h"

// The lists have room for all parameters and results, so that a call allocates nothing.
typedef struct {
  cg_session *session;
  bool running;
  cg_arena arena;
  cg_node_state **variables; // by parameter; NULL for one that is fed
  cg_endpoint *feeds, *fetches;
  cg_tensor **feed_values, *results;
  bool *feeds_given;
  int *fetched; // for each fetch, the result that it is
  int feed_count, fetch_count, variable_count;
} instance;

static void destroy_instance(void *object) {
  instance *self = object;
  cg_session_free(self->session);
  cg_arena_free(&self->arena);
}

static const cg_object_class instance_class = {"a function", destroy_instance};

static bool prepare(instance *self, const cg_function *function, bool optimize) {
  self->session = cg_session_new(function->graph, optimize);
  self->variables = CG_NEW(&self->arena, cg_node_state *, function->parameter_count);
  self->feeds = CG_NEW(&self->arena, cg_endpoint, function->parameter_count);
  self->feed_values = CG_NEW(&self->arena, cg_tensor *, function->parameter_count);
  self->feeds_given = CG_NEW(&self->arena, bool, function->parameter_count);
  self->fetches = CG_NEW(&self->arena, cg_endpoint, function->result_count);
  self->results = CG_NEW(&self->arena, cg_tensor, function->result_count);
  self->fetched = CG_NEW(&self->arena, int, function->result_count);
  if (!self->session || !self->fetched || !self->variables || !self->feeds || !self->feed_values ||
      !self->feeds_given || !self->fetches || !self->results)
    return false;
  for (int k = 0; k < function->parameter_count; k++) {
    if (!function->changes[k]) continue;
    self->variables[k] = cg_session_state(self->session, function->parameters[k].node);
    if (!self->variables[k]) return false;
    self->variables[k]->shape_varies = true;
    self->variable_count++;
  }
  return true;
}

static instance *instance_of(cg_tensor *handle, const cg_function *function, bool optimize, cg_error *error) {
  if (handle->data) return cg_handle_object(handle, &instance_class, error);
  instance *self = cg_handle_new(handle, CG_RESOURCE, &instance_class, sizeof *self, error);
  if (!self || prepare(self, function, optimize)) return self;
  cg_tensor_release(handle);
  return (void)cg_fail_memory(error), NULL;
}

cg_session *cg_instance_session(cg_tensor *handle, const cg_function *function, bool optimize,
                                cg_error *error) {
  const instance *self = instance_of(handle, function, optimize, error);
  return self ? self->session : NULL;
}

static void list_feeds_and_fetches(instance *self, const cg_invocation *invocation) {
  const cg_function *function = invocation->function;
  self->feed_count = self->fetch_count = 0;
  for (int k = 0; k < function->parameter_count; k++) {
    if (self->variables[k] || !invocation->arguments[k]->data) continue;
    self->feeds[self->feed_count] = function->parameters[k];
    self->feeds_given[self->feed_count] = invocation->given && invocation->given[k];
    self->feed_values[self->feed_count++] = invocation->arguments[k];
  }
  for (int k = 0; k < function->result_count; k++) {
    if (invocation->wanted && !invocation->wanted[k]) continue;
    self->fetched[self->fetch_count] = k;
    self->fetches[self->fetch_count++] = function->results[k];
  }
}

// A variable that the function changes moves into its session for the call, and back, so that it is not
// shared and a write needs no copy. One that it only reads is fed, so that the plan knows its shape.
static void move_variables(const instance *self, const cg_invocation *invocation, bool inwards) {
  for (int k = 0; self->variable_count > 0 && k < invocation->function->parameter_count; k++) {
    if (!self->variables[k]) continue;
    cg_tensor *inside = &self->variables[k]->value, *outside = invocation->arguments[k];
    *(inwards ? inside : outside) = cg_tensor_share(inwards ? outside : inside);
    cg_tensor_release(inwards ? outside : inside);
  }
}

bool cg_invoke(cg_runtime *runtime, const cg_invocation *invocation) {
  cg_run *outer = cg_run_of(runtime);
  instance *self =
      instance_of(invocation->instance, invocation->function, outer->session_optimizes, outer->error);
  if (!self) return false;
  if (self->running)
    return cg_fail(outer->error, CG_FAILED_PRECONDITION, "it was run again from inside its own function");
  if (!invocation->repeats) list_feeds_and_fetches(self, invocation);
  cg_run run = {.runtime = *runtime,
                .fetch_count = self->fetch_count,
                .feed_count = self->feed_count,
                .fetches = self->fetches,
                .feeds = self->feeds,
                .feed_values = self->feed_values,
                .feeds_given = self->feeds_given,
                .check_numerics = outer->check_numerics,
                .may_share_results = true,
                .results = self->results,
                .arena = outer->arena,
                .error = outer->error};
  cg_tensor held = cg_tensor_share(invocation->instance); // a script that it calls may drop the other owners
  move_variables(self, invocation, true);
  self->running = true;
  bool succeeded = cg_session_run(self->session, &run);
  self->running = false;
  move_variables(self, invocation, false);
  for (int k = 0; succeeded && k < self->fetch_count; k++)
    invocation->results[self->fetched[k]] = self->results[k];
  outer->fault = run.fault;
  outer->culprits = run.culprits;
  outer->culprit_count = run.culprit_count;
  cg_tensor_release(&held);
  return succeeded;
}
