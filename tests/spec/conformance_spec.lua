local cg = require("cg")
local support = require("support")

describe("the conformance cases", function()
  local files = cg.gfile.Glob("tests/conformance/lua/*.lua")
  assert(#files > 0, "there are no recorded cases")

  for _, path in ipairs(files) do
    local name = path:match("([^/]*)%.lua$")
    for _, optimize in ipairs({ 1, 0 }) do
      it(("of %s give TensorFlow's results with CGLUA_OPTIMIZE=%d"):format(name, optimize), function()
        local command = "CGLUA_OPTIMIZE=%d $cglua tests/conformance/run.lua %s"
        local result = support.shell(command:format(optimize, path))
        assert.are.equal(0, result.status, result.out .. result.err)
        assert.matches("^[1-9]%d* passed, 0 failed\n$", result.out)
      end)
    end
  end
end)
