local support = require("support")

describe("the conformance cases", function()
  for _, name in ipairs({
    "math",
    "array",
    "nn",
    "linalg",
    "sampling",
    "graph",
    "training",
    "layers",
    "metrics",
    "modelling",
    "control",
    "input",
    "loops",
    "recurrent",
    "datasets",
    "debug",
  }) do
    for _, optimize in ipairs({ 1, 0 }) do
      it(("of %s give TensorFlow's results with CGLUA_OPTIMIZE=%d"):format(name, optimize), function()
        local command = "CGLUA_OPTIMIZE=%d $cglua tests/conformance/run.lua tests/conformance/lua/%s.lua"
        local result = support.shell(command:format(optimize, name))
        assert.are.equal(0, result.status, result.out .. result.err)
        assert.matches("^%d+ passed, 0 failed\n$", result.out)
      end)
    end
  end
end)
