// How many CPUs this process may use.
#pragma once

// The number of CPUs that the affinity mask and the cgroup quota allow.
int cg_cpu_count(void);

// The CPUs that the quotas of the process's cgroups allow; INT_MAX without one. `root` is as in cgroup.h.
int cg_cgroup_cpu_limit(const char *root);
