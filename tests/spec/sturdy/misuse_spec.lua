-- Every public function, called with bad arguments; see tests/support/misuse. CGLUA_SEEDS=17 or 1-20 picks the seeds.
local seeds = require("support.seeds")
local support = require("support")

local FIRST_SEED, LAST_SEED = seeds(1, 1)

local COMMAND = [[
  scratch=%s && mkdir "$scratch/home" && unset XDG_CACHE_HOME XDG_STATE_HOME &&
  HOME=$scratch/home TMPDIR=$scratch/home CGLUA_DATA=$scratch/home CGLUA_OFFLINE=1 \
  ASAN_OPTIONS=handle_abort=1:allocator_may_return_null=1:quarantine_size_mb=32:hard_rss_limit_mb=3000:malloc_context_size=6 \
  $cglua --threads 1 tests/support/misuse/main.lua "$scratch" %d >/dev/null]]

-- The report of a process that has ended well.
local function misuse(seed)
  local scratch = support.folder()
  local result = support.shell(COMMAND:format(support.quote(scratch), seed))
  if result.status ~= 0 then
    local last_call = support.shell("tail -n 1 " .. support.quote(scratch .. "/journal")).out
    error(
      ("CGLUA_SEEDS=%d: status %d in %s%s"):format(seed, result.status, last_call, result.err:sub(-6000)),
      0
    )
  end
  return support.read(scratch .. "/report")
end

local function documented_names()
  local names = {}
  for name in
    support.output(support.shell("cat docs/reference/*.md")):gmatch("\n###? ([%w_.:]+)\n\n`[%w_.]+%(")
  do
    table.insert(names, name)
  end
  assert(#names > 500, "the headings of the reference have changed their form")
  return names
end

describe("the host survives bad arguments to every function, and never hangs, #slow", function()
  for seed = FIRST_SEED, LAST_SEED do
    it(("for the seed %d"):format(seed), function()
      local report = misuse(seed)
      local accepted, all = select(2, report:gsub("\taccepted\n", "")), select(2, report:gsub("\n", ""))
      assert(
        accepted > 0.9 * all,
        ("right arguments were found for only %d of %d functions"):format(accepted, all)
      )
      local called, missed = {}, {}
      for name in report:gmatch("%S+") do
        called[name], called[name:match("%f[%w]%u%w*[.:][%w_]+$") or name] = true, true -- a method goes by its class alone
      end
      for _, name in ipairs(documented_names()) do
        missed[#missed + 1] = not called[name] and name or nil
      end
      assert.are.same({}, missed, "the reference has functions that were not called")
    end)
  end
end)
