-- Each text file here holds cases: "== " and a title, perhaps "$ " and a command, the script from its line 7 on,
-- "-- status N", and all that the process writes to standard error.
local support = require("support")

local START = [[
local cg = require("cg")
local x = cg.placeholder(cg.float32, { cg.None, 3 }, "x")
local y = cg.placeholder(cg.float32, { cg.None, 3 }, "y")
local k = cg.placeholder(cg.int64, { cg.None }, "k")
local w = cg.Variable(cg.ones({ 3, 1 }), { name = "w" })
local sess = cg.Session()
]]

for _, subject in ipairs({ "errors", "lua_errors", "warnings", "numerics" }) do
  describe("the whole report, among the " .. subject .. ", of", function()
    local cases = support.read("tests/spec/teaching/" .. subject .. ".txt"):gsub("\n== ", "\0== ") .. "\0"
    for case in cases:gmatch("(%Z+)%z") do
      local title, source, status, expected = case:match("^== (.-)\n(.-\n)%-%- status (%d+)\n(.*)$")
      it(title, function()
        local command, script = source:match("^%$ (.-)\n(.*)")
        local folder = support.folder()
        support.write(folder .. "/s.lua", START .. (script or source))
        local result =
          support.shell(("cd %s && %s s.lua"):format(folder, (command or "cglua"):gsub("cglua", "$cglua")))
        assert.equal(expected, result.err)
        assert.equal(tonumber(status), result.status)
      end)
    end
  end)
end
