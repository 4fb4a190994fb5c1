local support = require("support")

describe("cg.logging", function()
  it("writes the messages that are important enough", function()
    local result = support.run([[
      cg.logging.info("hidden")
      cg.logging.warning("%d of %s", 1, "two")
      cg.logging.set_verbosity(cg.logging.INFO)
      cg.logging.info("100%")
      cg.logging.debug("hidden")
      print(cg.logging.get_verbosity(), select(2, pcall(cg.logging.error, "%d", "x")).code)]])
    assert.are.same({ "WARNING: 1 of two\nINFO: 100%\n", "20\tValueError\n" }, { result.err, result.out })
  end)
end)
