-- Scripts in a process whose memory and CPU time are capped, so that a refusal must come early.
local assert = require("luassert")
local support = require("support")

local M = {}

-- AddressSanitizer starts under no `ulimit` on memory. It watches its own heap, and the script limits what it maps.
local IS_SANITIZED = support.read("/proc/self/maps"):find("libasan", 1, true) ~= nil
local SANITIZER_MB = 800

local HELPERS = [[
local function run(fetches, feeds) return cg.Session():run(fetches, feeds) end
local function repeated(count, value) local list = {} for k = 1, count do list[k] = value end return list end
local function nested(depth, value, key) for _ = 1, depth do value = { [key or 1] = value } end return value end
local function refusal(action) print(select(2, pcall(action))) end
]]

-- What a script prints. It may use the HELPERS. `how` is as for support.run, and may give other `megabytes`.
function M.output(source, how)
  how = how or {}
  local megabytes = how.megabytes or 200
  local cap, start = ("ulimit -t 20 -d %d;"):format(megabytes * 1000), ""
  if IS_SANITIZED then
    megabytes = megabytes + SANITIZER_MB
    cap = ("ulimit -t 100; export ASAN_OPTIONS=hard_rss_limit_mb=%d:allocator_may_return_null=1;"):format(
      megabytes
    )
    start = ('dofile("tests/support/limit_memory.lua")(%d * 1e6) '):format(megabytes)
  end
  return support.output(support.run(start .. HELPERS .. source, {
    before = cap .. (how.before or ""),
    options = "--threads 2",
    arguments = how.arguments,
  }))
end

-- `body` is that of a function of `n`. It must return `result` for n = `most`. Each n in `past`, or else `most` + 1,
-- must give an error with the parts in `refusal`, after which the process goes on.
function M.check(limit)
  local past = limit.past or { limit.most + 1 }
  local source = ("local function at(n)\n%s\nend\n"):format(limit.body)
  for _, n in ipairs(past) do
    source = source .. ('refusal(function() at(%.17g) end) print("--")\n'):format(n)
  end
  source = source .. ("print(at(%.17g))"):format(limit.most)
  local printed, count = M.output(source, { megabytes = limit.megabytes, arguments = support.folder() }), 0
  local rest = printed:gsub("(.-)\n%-%-\n", function(message)
    support.contains(message, unpack(limit.refusal))
    count = count + 1
    return ""
  end)
  assert.are.same({ #past, limit.result .. "\n" }, { count, rest })
end

return M
