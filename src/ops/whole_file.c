// Reading, writing and finding whole files. All are stateful here, so that no result outlives its run.
#include "formats/files.h"
#include "formats/input_stream.h"
#include "formats/replace.h"
#include "ops/support/paths.h"

#include <dirent.h>
#include <errno.h>
#include <fnmatch.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

static bool run_read_file(cg_call *call) {
  cg_string *path = cg_tensor_strings(call->inputs[0])[0], **contents = cg_tensor_strings(&call->outputs[0]);
  cg_input_stream stream = {0};
  if (!cg_check_path(call, path) || !cg_input_stream_open(&stream, path, CG_UNCOMPRESSED, call->error))
    return false;
  *contents = cg_input_stream_read(&stream, SIZE_MAX, call->error);
  cg_input_stream_close(&stream);
  return *contents != NULL;
}

static bool run_write_file(cg_call *call) {
  const cg_string *name = cg_tensor_strings(call->inputs[0])[0];
  const cg_string *contents = cg_tensor_strings(call->inputs[1])[0];
  if (!cg_check_path(call, name)) return false;
  const char *path = cg_string_data(name);
  int failure = cg_make_folders_for(path);
  if (failure) return cg_fail_errno(call->error, failure, "create the folder of", path);
  return cg_replace_file_with_bytes(path, cg_string_data(contents), cg_string_size(contents), call->error);
}

typedef struct {
  cg_call *call;
  char path[PATH_MAX]; // the part that has matched so far
  cg_string **found;
  int64_t count, capacity;
} search;

static bool add_match(search *s, size_t length) {
  if (s->count == s->capacity) {
    s->capacity = 2 * s->capacity + 64;
    cg_string **grown = realloc(s->found, (size_t)s->capacity * sizeof *grown);
    if (!grown) return cg_fail_memory(s->call->error);
    s->found = grown;
  }
  s->found[s->count] = cg_string_new(s->path, length);
  return s->found[s->count++] || cg_fail_memory(s->call->error);
}

// Puts `size` bytes after the first `length` of the path, and says whether there is such a file.
static bool extend_path(search *s, size_t length, const char *bytes, size_t size) {
  if (length + size >= sizeof s->path) return false;
  memcpy(s->path + length, bytes, size);
  s->path[length + size] = '\0';
  struct stat status;
  return stat(s->path, &status) == 0;
}

static bool match_rest(search *s, size_t length, const char *pattern);

static bool match_entries(search *s, size_t length, const char *part, const char *rest) {
  s->path[length] = '\0';
  DIR *folder = opendir(length > 0 ? s->path : ".");
  if (!folder) return cg_fail_errno(s->call->error, errno, "list", length > 0 ? s->path : ".");
  bool succeeded = cg_may_go_on(s->call->runtime, s->call->error);
  for (const struct dirent *entry; succeeded && (entry = readdir(folder));) {
    const char *name = entry->d_name;
    if (strcmp(name, ".") != 0 && strcmp(name, "..") != 0 && fnmatch(part, name, 0) == 0 &&
        extend_path(s, length, name, strlen(name)))
      succeeded = match_rest(s, length + strlen(name), rest);
  }
  closedir(folder);
  return succeeded;
}

// A part of the pattern that exists as written is no pattern, so a folder may have brackets in its name.
static bool match_rest(search *s, size_t length, const char *pattern) {
  while (*pattern) {
    size_t size = *pattern == '/' ? 1 : strcspn(pattern, "/");
    if (!extend_path(s, length, pattern, size)) {
      char part[NAME_MAX + 1];
      snprintf(part, sizeof part, "%.*s", (int)size, pattern);
      return *pattern == '/' || size > NAME_MAX || match_entries(s, length, part, pattern + size);
    }
    length += size;
    pattern += size;
  }
  return length == 0 || add_match(s, length);
}

static int compare_paths(const void *a, const void *b) {
  return strcmp((*(cg_string *const *)a)->data, (*(cg_string *const *)b)->data);
}

static bool infer_matching_files(cg_call *call) {
  *cg_out(call, 0) = cg_vector_shape(CG_ANY);
  return cg_in(call, 0)->rank <= 1 ||
         cg_invalid(call, "'pattern' must be a scalar or a vector, but has shape %s",
                    CG_SHAPE_TEXT(cg_in(call, 0)));
}

static bool run_matching_files(cg_call *call) {
  search s = {.call = call};
  bool succeeded = true;
  for (int64_t k = 0; succeeded && k < cg_tensor_count(call->inputs[0]); k++) {
    const cg_string *pattern = cg_tensor_strings(call->inputs[0])[k];
    succeeded = cg_check_path(call, pattern) && match_rest(&s, 0, cg_string_data(pattern));
  }
  succeeded = succeeded && cg_allocate_output(call, 0, cg_vector_shape(s.count));
  if (succeeded && s.count > 0) {
    qsort(s.found, (size_t)s.count, sizeof *s.found, compare_paths);
    memcpy(call->outputs[0].data, s.found, (size_t)s.count * sizeof *s.found);
  }
  for (int64_t k = 0; !succeeded && k < s.count; k++) cg_string_release(s.found[k]);
  free(s.found);
  return succeeded;
}

static cg_op ops[] = {
    {"ReadFile", "filename:string", "contents:string", NULL, cg_infer_all_scalars, run_read_file,
     CG_OP_STATEFUL},
    {"WriteFile", "filename:string contents:string", NULL, NULL, cg_infer_all_scalars, run_write_file,
     CG_OP_STATEFUL},
    {"MatchingFiles", "pattern:string", "filenames:string", NULL, infer_matching_files, run_matching_files,
     CG_OP_STATEFUL | CG_OP_ALLOCATES},
};
CG_OP_FAMILY(whole_file, ops);
