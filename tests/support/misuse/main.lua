-- Misuses every public function, or those whose names match. Usage: cglua main.lua SCRATCH_FOLDER SEED [PATTERN]
--
-- It works inside the scratch folder. Before each call it adds the call's source to the file `journal` there, so the
-- last line tells what a crash came from. The file `report` says for each function whether right arguments were found.
package.path = require("cg.native").real_path(arg[0]:match(".*/") .. "../..") .. "/?.lua;" .. package.path
local ffi = require("ffi")
local limit_memory = require("support.limit_memory")
local native = require("cg.native")

local scratch, seed, pattern = arg[1], arg[2], arg[3] or ""
assert(os.getenv("CGLUA_OFFLINE") == "1", "it must run offline")
for _, name in ipairs({ "HOME", "TMPDIR", "CGLUA_DATA" }) do
  assert(os.getenv(name) == scratch .. "/home", name .. " must be the folder `home` in the scratch folder")
end
local journal, report =
  assert(io.open(scratch .. "/journal", "a")), assert(io.open(scratch .. "/report", "a"))
journal:setvbuf("line")
report:setvbuf("line")

local cg = require("cg")

local function enter_empty_folder()
  native.change_directory(scratch)
  if cg.gfile.Exists(scratch .. "/work") then cg.gfile.DeleteRecursively(scratch .. "/work") end
  cg.gfile.MakeDirs(scratch .. "/work/folder")
  native.change_directory(scratch .. "/work")
end

ffi.cdef([[
  int setitimer(int which, const long times[4], void *old);
  unsigned alarm(unsigned seconds);
  void abort(void);
  void *signal(int number, void (*handler)(void));
]])

local SIGPROF = 27
ffi.C.signal(SIGPROF, ffi.C.abort) -- at which AddressSanitizer shows the stack

-- A call that hangs is ended by a signal. The limits are thousands of times what a call takes.
local function watch_for_hang()
  local ITIMER_PROF, seconds = 2, 30
  ffi.C.setitimer(ITIMER_PROF, ffi.new("long[4]", 0, 0, seconds, 0), nil)
  ffi.C.alarm(10 * seconds)
end

enter_empty_folder()
native.confine(2 ^ 26)
local calls = require("support.misuse.calls")
local results = require("support.misuse.results")
local targets = require("support.misuse.targets")
local world = require("support.misuse.world")
limit_memory(2 ^ 30)

local function finish(source, succeeded, ...)
  if succeeded then
    results.use_all(source, ...)
  else
    pcall(tostring, (...))
  end
  return succeeded
end

for _, target in ipairs(targets) do
  if target.name:find(pattern) then
    enter_empty_folder()
    local is_deep = calls.make(target, seed, function(source)
      journal:write(source, "\n")
      watch_for_hang()
      world.reset()
      return finish(source, pcall(world.compile(source)))
    end)
    local names = table.concat({ target.name, unpack(target.other_names) }, "\t")
    report:write(names, is_deep and "\taccepted\n" or "\trefused\n")
  end
end
journal:write("the end of the process\n")
