local support = require("support")

local DEFINITIONS = [[
  cg.flags.DEFINE_integer("steps", 10, "How many.")
  cg.flags.DEFINE_float("rate", 0.5, "How fast.")
  cg.flags.DEFINE_boolean("fake", false, "Whether to pretend.")
  cg.app.flags.DEFINE_string("dir", nil, "Where.")
  cg.flags.DEFINE_enum("mode", "a", { "a", "b" })
  cg.flags.DEFINE_list("sizes", "1,2")
  local F = cg.flags.FLAGS
]]

local function run(arguments)
  local main =
    "cg.app.run(function(argv) print(F.steps, F.rate, F.fake, F.dir, F.mode, #F.sizes, unpack(argv, 2)) end)"
  return support.run(DEFINITIONS .. main, { arguments = arguments })
end

describe("flags", function()
  it("have defaults, and are read in each of the usual spellings", function()
    assert.are.equal("10\t0.5\tfalse\tnil\ta\t2\n", run("").out)
    assert.are.equal(
      "3\t-0.001\ttrue\ta b\tb\t3\tx\t--y\n",
      run("--steps=3 x --rate -1e-3 --fake -dir 'a b' --mode b --sizes=4,5,6 -- --y").out
    )
    for arguments, value in pairs({
      ["--fake --nofake"] = "false",
      ["--fake=True"] = "true",
      ["--fake false"] = "false",
    }) do
      assert.are.equal("10\t0.5\t" .. value .. "\tnil\ta\t2\n", run(arguments).out)
    end
  end)

  it("end the script with status 2 when wrong", function()
    for arguments, message in pairs({
      ["--step=3"] = "did you mean 'steps'?",
      ["--steps=2.5"] = "--steps must be a whole number, not '2.5'",
      ["--rate=0,5"] = "--rate must be a number",
      ["--dir --fake"] = "--dir needs a value",
      ["--mode=c"] = "one of a, b",
    }) do
      local result = run(arguments)
      assert.are.same({ 2, "" }, { result.status, result.out })
      support.contains(result.err, message)
    end
  end)

  it(
    "are listed by --help",
    function()
      support.contains(
        support.output(run("--help")),
        "--steps=VALUE",
        "How many. (default: 10)",
        "--[no]fake"
      )
    end
  )

  it("are read on first use without app.run, and a misspelt one is an error", function()
    local result = support.run(DEFINITIONS .. "print(F.steps) print(F.stepz)", { arguments = "--steps 4" })
    assert.are.equal("4\n", result.out)
    support.contains(result.err, "KeyError", "did you mean 'steps'?")
  end)

  it(
    "let main choose the exit status",
    function() assert.are.equal(5, support.run("function main() return 5 end cg.app.run()").status) end
  )
end)
