#include "base/cgroup.h"

#include <limits.h>
#include <stdio.h>
#include <string.h>

static bool is_listed(const char *name, char *list) {
  for (const char *item; (item = strsep(&list, ","));)
    if (strcmp(item, name) == 0) return true;
  return false;
}

// Each line of /proc/self/cgroup is "id:controllers:path"; version 2 names no controller. A container may see
// its own group at the top, where its path leads nowhere, and the walk upwards finds that too.
int64_t cg_cgroup_least(const char *root, const char *controller, cg_cgroup_allowance *allowance,
                        const void *context) {
  char line[PATH_MAX], folder[PATH_MAX];
  snprintf(folder, sizeof folder, "%s/proc/self/cgroup", root);
  FILE *file = fopen(folder, "re");
  if (!file) return INT64_MAX;
  int64_t least = INT64_MAX;
  while (fgets(line, sizeof line, file)) {
    char *rest = line;
    strsep(&rest, ":");
    char *controllers = strsep(&rest, ":");
    const char *group = strsep(&rest, "\n");
    if (!group) continue;
    bool is_version_2 = !controllers[0];
    if (!is_version_2 && !is_listed(controller, controllers)) continue;
    snprintf(folder, sizeof folder, "%s/sys/fs/cgroup/%s", root, is_version_2 ? "." : controller);
    size_t top = strlen(folder);
    snprintf(folder + top, sizeof folder - top, "%s/", strcmp(group, "/") == 0 ? "" : group);
    for (char *slash; (slash = strrchr(folder + top, '/'));) {
      *slash = '\0';
      least = cg_min(least, allowance(folder, context));
    }
  }
  fclose(file);
  return least;
}
