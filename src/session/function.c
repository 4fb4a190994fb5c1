#include "session/function.h"

#include "graph/function.h"
#include "session/session.h"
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
  if (!self->session || !self->variables || !self->feeds || !self->feed_values || !self->feeds_given ||
      !self->fetches || !self->results)
    return false;
  for (int k = 0; k < function->parameter_count; k++) {
    if (!function->changes[k]) continue;
    self->variables[k] = cg_session_state(self->session, function->parameters[k].node);
    if (!self->variables[k]) return false;
    self->variables[k]->shape_varies = true;
  }
  return true;
}

static instance *instance_of(const cg_invocation *invocation, const cg_run *outer) {
  if (invocation->instance->data)
    return cg_handle_object(invocation->instance, &instance_class, outer->error);
  instance *self =
      cg_handle_new(invocation->instance, CG_RESOURCE, &instance_class, sizeof *self, outer->error);
  if (!self || prepare(self, invocation->function, outer->optimized)) return self;
  cg_tensor_release(invocation->instance);
  return (void)cg_fail_memory(outer->error), NULL;
}

// A variable that the function changes moves into its session for the call, so that it is not shared and a
// write needs no copy. One that it only reads is fed, so that the plan knows its shape.
static void bind(instance *self, const cg_invocation *invocation, cg_run *run) {
  const cg_function *function = invocation->function;
  for (int k = 0; k < function->parameter_count; k++) {
    cg_tensor *argument = invocation->arguments[k];
    if (self->variables[k]) {
      self->variables[k]->value = cg_tensor_share(argument);
      cg_tensor_release(argument);
    } else if (argument->data) {
      self->feeds[run->feed_count] = function->parameters[k];
      self->feeds_given[run->feed_count] = invocation->given && invocation->given[k];
      self->feed_values[run->feed_count++] = argument;
    }
  }
  for (int k = 0; k < function->result_count; k++)
    if (!invocation->wanted || invocation->wanted[k])
      self->fetches[run->fetch_count++] = function->results[k];
}

static void unbind(const instance *self, const cg_invocation *invocation) {
  for (int k = 0; k < invocation->function->parameter_count; k++) {
    if (!self->variables[k]) continue;
    *invocation->arguments[k] = cg_tensor_share(&self->variables[k]->value);
    cg_tensor_release(&self->variables[k]->value);
  }
}

bool cg_invoke(cg_runtime *runtime, const cg_invocation *invocation) {
  cg_run *outer = cg_run_of(runtime);
  instance *self = instance_of(invocation, outer);
  if (!self) return false;
  if (self->running)
    return cg_fail(outer->error, CG_FAILED_PRECONDITION, "it was run again from inside its own function");
  cg_run run = {.runtime = *runtime,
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
  bind(self, invocation, &run);
  self->running = true;
  bool succeeded = cg_session_run(self->session, &run);
  self->running = false;
  unbind(self, invocation);
  for (int k = 0, next = 0; succeeded && k < invocation->function->result_count; k++)
    if (!invocation->wanted || invocation->wanted[k]) invocation->results[k] = self->results[next++];
  outer->fault = run.fault;
  outer->culprits = run.culprits;
  outer->culprit_count = run.culprit_count;
  cg_tensor_release(&held);
  return succeeded;
}
