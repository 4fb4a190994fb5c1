#include "ranks/launch.h"

#include "base/cpu_count.h"

#include <dlfcn.h>
#include <limits.h>
#include <sched.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

int cg_launched_ranks(void) {
  // Those of Open MPI, of MPICH and its kin, and of srun. A batch script has only SLURM_NTASKS.
  static const char *const names[] = {"OMPI_COMM_WORLD_SIZE", "PMI_SIZE", "SLURM_STEP_NUM_TASKS"};
  for (int k = 0; k < CG_COUNT(names); k++) {
    const char *value = getenv(names[k]);
    long count = value ? strtol(value, NULL, 10) : 0;
    if (count > 0) return (int)cg_min(count, INT_MAX);
  }
  return getenv("PMIX_RANK") || getenv("PMI_RANK") ? 0 : 1;
}

const cg_transport *cg_load_transport(cg_error *error) {
  static const char *const paths[] = {"$ORIGIN/" CG_TRANSPORT_FILE,
                                      "$ORIGIN/../lib/cglua/" CG_TRANSPORT_FILE};
  cg_error_set(error, CG_UNAVAILABLE,
               "this process is one of several ranks, but cglua's MPI module, " CG_TRANSPORT_FILE
               ", is not beside the program. Install the package cglua-mpi; or, in a build of your own, "
               "install MPI (Debian's libopenmpi-dev), and run cmake and the build again");
  for (int k = 0; k < CG_COUNT(paths); k++) {
    void *module = dlopen(paths[k], RTLD_NOW | RTLD_GLOBAL); // Open MPI's own plugins need its symbols
    const cg_transport *transport = module ? dlsym(module, CG_TRANSPORT_SYMBOL) : NULL;
    if (transport) return transport;
    const char *reason = dlerror();
    if (reason && !strstr(reason, CG_TRANSPORT_FILE ": cannot open"))
      cg_error_set(error, CG_UNAVAILABLE, "cglua's MPI module cannot be loaded: %s", reason);
  }
  return NULL;
}

static bool starts_with(const char *text, const char *start) {
  return strncmp(text, start, strlen(start)) == 0;
}

// Unasked, Open MPI binds each of one or two ranks to a single core, which would leave the other cores idle.
static bool is_bound_unasked(const cg_place *place) {
  for (char **variable = environ; *variable; variable++)
    if (starts_with(*variable, "OMPI_MCA_hwloc_base_") || starts_with(*variable, "OMPI_MCA_orte_rankfile") ||
        (starts_with(*variable, "OMPI_MCA_rmaps_") && !strstr(*variable, "oversubscribe")))
      return false;
  return place->size <= 2 && getenv("OMPI_MCA_orte_bound_at_launch");
}

int cg_share_of_cores(const cg_transport *transport, const cg_place *place, int *share) {
  cpu_set_t own;
  if (is_bound_unasked(place) && sched_getaffinity(getppid(), sizeof own, &own) == 0)
    sched_setaffinity(0, sizeof own, &own);
  *share = cg_cpu_count();
  if (place->size == 1) return 0;
  if (sched_getaffinity(0, sizeof own, &own) != 0) memset(&own, 0xFF, sizeof own);
  cpu_set_t *all = calloc((size_t)place->local_size, sizeof own);
  if (!all) transport->abort(EXIT_FAILURE);
  int code = transport->gather_on_host(&own, sizeof own, all), sharers = 0;
  for (int k = 0; all && k < place->local_size; k++) {
    CPU_AND(&all[k], &all[k], &own);
    sharers += CPU_COUNT(&all[k]) > 0;
  }
  free(all);
  *share = (int)cg_max(1, *share / cg_max(sharers, 1));
  return code;
}
