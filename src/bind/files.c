// The file system, as far as Lua's own library lacks it, and downloads. Paths are bytes, taken literally.
#include "base/download.h"
#include "bind/bind.h"
#include "bind/module.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <stdlib.h>
#include <string.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

static const char *check_path(lua_State *L, int index) { return cg_lua_check_text(L, index, "a path"); }

// raise_errno(number, action, path): for failures of Lua's io library
static int raise_lua_errno(lua_State *L) {
  cg_lua_raise_errno(L, (int)luaL_checkinteger(L, 1), luaL_checkstring(L, 2), check_path(L, 3));
}

// stat(path, keep_links) -> "directory", "link" or "file", the size, the time of the last change in seconds;
// nothing if there is no such path
static int stat_path(lua_State *L) {
  const char *path = check_path(L, 1);
  struct stat status;
  if ((lua_toboolean(L, 2) ? lstat(path, &status) : stat(path, &status)) != 0) {
    if (errno == ENOENT || errno == ENOTDIR) return 0;
    cg_lua_raise_errno(L, errno, "look at", path);
  }
  lua_pushstring(L, S_ISDIR(status.st_mode) ? "directory" : S_ISLNK(status.st_mode) ? "link" : "file");
  lua_pushnumber(L, (double)status.st_size);
  lua_pushnumber(L, (double)status.st_mtim.tv_sec + (double)status.st_mtim.tv_nsec * 1e-9);
  return 3;
}

static int close_directory(lua_State *L) {
  DIR **directory = luaL_checkudata(L, 1, "cg.Directory");
  if (*directory) closedir(*directory);
  *directory = NULL;
  return 0;
}

// list_directory(path) -> the names in it, in no order
static int list_directory(lua_State *L) {
  const char *path = check_path(L, 1);
  DIR **directory = cg_lua_new_object(L, sizeof(DIR *), "cg.Directory", close_directory);
  *directory = opendir(path);
  if (!*directory) cg_lua_raise_errno(L, errno, "list", path);
  lua_newtable(L);
  int count = 0;
  for (const struct dirent *entry; (entry = readdir(*directory));) {
    if (strcmp(entry->d_name, ".") == 0 || strcmp(entry->d_name, "..") == 0) continue;
    lua_pushstring(L, entry->d_name);
    lua_rawseti(L, -2, ++count);
  }
  closedir(*directory);
  *directory = NULL;
  return 1;
}

// make_directory(path, only for its owner): one that exists is no error
static int make_directory(lua_State *L) {
  const char *path = check_path(L, 1);
  struct stat status;
  if (mkdir(path, lua_toboolean(L, 2) ? 0700 : 0777) == 0) return 0;
  int failure = errno;
  if (stat(path, &status) == 0 && S_ISDIR(status.st_mode)) return 0;
  cg_lua_raise_errno(L, failure == EEXIST ? ENOTDIR : failure, "create the folder", path);
}

// create_file(path) -> false if it exists
static int create_file(lua_State *L) {
  const char *path = check_path(L, 1);
  int descriptor = open(path, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0666);
  if (descriptor < 0 && errno != EEXIST) cg_lua_raise_errno(L, errno, "create", path);
  if (descriptor >= 0) close(descriptor);
  lua_pushboolean(L, descriptor >= 0);
  return 1;
}

// real_path(path) -> the absolute path, without links
static int real_path(lua_State *L) {
  const char *path = check_path(L, 1);
  char resolved[PATH_MAX];
  if (!realpath(path, resolved)) cg_lua_raise_errno(L, errno, "look at", path);
  lua_pushstring(L, resolved);
  return 1;
}

// A claim on a folder is a shared lock on it, which other processes see and which ends with ours. Each costs
// a descriptor, so only so many are held; further ones still notice others' claims.
enum { MOST_HELD_CLAIMS = 32 };
static int held_claims;

typedef struct {
  bool held;
  int descriptor;
} claim;

// release_claim(claim)
static int release_claim(lua_State *L) {
  claim *c = luaL_checkudata(L, 1, "cg.Claim");
  if (c->held) close(c->descriptor);
  held_claims -= c->held;
  c->held = false;
  return 0;
}

static bool is_claimed(int descriptor) {
  return flock(descriptor, LOCK_EX | LOCK_NB) != 0 && errno == EWOULDBLOCK;
}

// claim_directory(path, asks) -> a claim, and if `asks`, whether another one is alive
static int claim_directory(lua_State *L) {
  const char *path = check_path(L, 1);
  bool asks = lua_toboolean(L, 2);
  if (held_claims == MOST_HELD_CLAIMS) lua_gc(L, LUA_GCCOLLECT, 0);
  claim *c = cg_lua_new_object(L, sizeof *c, "cg.Claim", release_claim);
  c->descriptor = open(path, O_RDONLY | O_DIRECTORY | O_CLOEXEC);
  c->held = c->descriptor >= 0;
  held_claims += c->held;
  bool contested = asks && c->held && is_claimed(c->descriptor);
  if (contested) lua_gc(L, LUA_GCCOLLECT, 0); // the other may be garbage
  contested = contested && is_claimed(c->descriptor);
  if (c->held && (held_claims > MOST_HELD_CLAIMS || flock(c->descriptor, LOCK_SH | LOCK_NB) != 0)) {
    close(c->descriptor);
    c->held = false;
    held_claims--;
  }
  lua_pushboolean(L, contested);
  return 2;
}

enum { PROGRESS_FUNCTION = 3 };

static bool report_progress(void *context, int64_t done, int64_t total) {
  lua_State *L = context;
  lua_pushvalue(L, PROGRESS_FUNCTION);
  lua_pushnumber(L, (double)done);
  lua_pushnumber(L, (double)total);
  bool succeeded = lua_pcall(L, 2, 0, 0) == 0;
  lua_settop(L, PROGRESS_FUNCTION);
  return succeeded;
}

// download(url, path, function(done, total))
static int download(lua_State *L) {
  const char *url = cg_lua_check_text(L, 1, "a URL"), *path = check_path(L, 2);
  luaL_checktype(L, PROGRESS_FUNCTION, LUA_TFUNCTION);
  cg_error error;
  if (!cg_download(url, path, report_progress, L, &error)) cg_lua_raise(L, &error);
  return 0;
}

const luaL_Reg cg_file_functions[] = {
    {"raise_errno", raise_lua_errno},
    {"stat", stat_path},
    {"list_directory", list_directory},
    {"make_directory", make_directory},
    {"create_file", create_file},
    {"real_path", real_path},
    {"claim_directory", claim_directory},
    {"release_claim", release_claim},
    {"download", download},
    {NULL, NULL},
};
