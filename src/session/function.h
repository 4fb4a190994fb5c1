// Runs the function of a control flow or input op, in a session of its own.
#pragma once

#include "graph/runtime.h"

// The `invoke` of every run.
bool cg_invoke(cg_runtime *runtime, const cg_invocation *invocation);
