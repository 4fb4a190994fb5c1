-- Gives a test a new default graph, and starts all random numbers from one seed.
local native = require("cg.native")
local settings = require("cg.core.settings")

local M = {}

local DEFAULT_SEED = 1

---The seed is that of `cglua --seed N`, if there was one.
function M.reset()
  settings.seed = settings.seed or DEFAULT_SEED
  -- Required here, since busted loads modules again for each file.
  require("cg.core.default_session").close_all() -- such as an InteractiveSession that a test left open
  require("cg.core.graph").reset_default_graph()
  native.seed_random(settings.seed)
  math.randomseed(settings.seed)
end

---This runs before the file's own `before_each` blocks, so what they build is in the test's graph.
function M.before_each_in_this_file()
  local busted = package.loaded.busted
  if busted and busted.before_each and not native.shared.resets_every_test then
    busted.before_each(M.reset)
  end
end

---For busted's outermost block, before it has loaded a file.
function M.before_each_in_all_files()
  M.before_each_in_this_file()
  native.shared.resets_every_test = true
end

return M
