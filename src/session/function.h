// Runs a function, in a session of its own that the invocation's instance holds.
#pragma once

#include "session/session.h"

bool cg_invoke(cg_runtime *runtime, const cg_invocation *invocation);

// The session of a function's instance, which is made if the handle has no data. NULL on failure.
cg_session *cg_instance_session(cg_tensor *handle, const struct cg_function *function, bool optimize,
                                cg_error *error);
