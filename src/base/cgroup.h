// The control groups of this process, through which containers and batch systems limit it.
#pragma once

#include "base/common.h"

// What the files in the folder of one group allow.
typedef int64_t cg_cgroup_allowance(const char *folder, const void *context);

// The least that the process's groups and their ancestors allow; INT64_MAX if it has none. They are those of
// version 2, and those of version 1 for `controller`. `root` goes before /proc and /sys: "" but in tests.
int64_t cg_cgroup_least(const char *root, const char *controller, cg_cgroup_allowance *allowance,
                        const void *context);
