// Runs the function of a control flow op, in a session of its own.
#pragma once

#include "graph/call.h"

// A cg_function_runner; the call's `context` is the caller's cg_run.
bool cg_run_function(cg_call *call, const struct cg_function *function, struct cg_session **body,
                     cg_tensor *const *arguments, cg_tensor *results);
