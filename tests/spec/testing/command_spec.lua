local cg = require("cg")
local markdown = require("support.markdown")
local support = require("support")

local FRESH = [[
  local cg = require("cg")
  require("cg.testing")
  local built
  before_each(function() built = cg.random_uniform({}) end)
  for k = 1, 2 do
    it("test " .. k, function()
      assert.is_nil(cg.get_default_session())
      assert.are.equal("random_uniform:0", built.name)
      print("drawn", cg.InteractiveSession():run(built), cg.np.random.rand(), math.random())
    end)
  end
]]

describe("cglua test", function()
  local top
  before_each(function()
    top = support.folder()
    cg.gfile.MkDir(top .. "/spec")
  end)

  local function run(command, specs)
    for name, source in pairs(specs) do
      support.write(("%s/spec/%s_spec.lua"):format(top, name), source)
    end
    return support.shell(("cd %s; %s"):format(top, command))
  end

  local function draws(command)
    local lines = {}
    for line in support.output(run(command, { a = FRESH, b = FRESH })):gmatch("drawn[^\n]*") do
      assert.are.equal(lines[1] or line, line)
      table.insert(lines, line)
    end
    assert.are.equal(4, #lines)
    return lines[1]
  end

  it("gives each test a fresh graph and the same random numbers, as busted --lua does", function()
    local usual = draws("$cglua test")
    assert.are.equal(usual, draws("busted --lua=$cglua"))
    assert.are.equal(usual, draws("$cglua --seed 1 test --shuffle"))
    assert.are_not.equal(usual, draws("$cglua --seed 2 test"))
  end)

  it("does so without cg.testing too", function()
    local spec = FRESH:gsub('require%("cg.testing"%)', "")
    support.contains(support.output(run("$cglua test", { a = spec })), "2 successes")
  end)

  it(
    "passes the manual's example",
    function()
      support.contains(
        support.output(run("$cglua test", { a = markdown.tagged("docs/testing.md", "spec/model_spec.lua") })),
        "2 successes"
      )
    end
  )

  it("takes busted's options and settings, and fails with a failing test", function()
    local specs =
      { a = 'it("two words", function() end)\nit("other", function() require("cg").ones({ -2 }) end)' }
    support.contains(
      support.output(run("$cglua test --filter 'two words' -o TAP", specs)),
      "ok 1 - two words\n1..1"
    )
    local result = run("$cglua test", specs)
    assert.are.same({ 1, "" }, { result.status, result.err })
    support.contains(result.out, "spec/a_spec.lua:2: ValueError")
    support.write(top .. "/.busted", 'return { default = { filter = "two" } }')
    support.contains(support.output(run("$cglua test", specs)), "1 success")
    assert.are.equal(1, run("$cglua test --nonsense", specs).status)
    support.contains(support.output(run("$cglua test --help", specs)), "Usage: cglua")
  end)

  it("keeps busted's options from the flags of the code under test", function()
    local spec =
      'local cg = require("cg") cg.flags.DEFINE_string("output", "mine", "") it("a", function() assert.equal("mine", cg.flags.FLAGS.output) end)'
    support.contains(support.output(run("$cglua test --output TAP", { a = spec })), "ok 1")
  end)

  it("lets no test hide failures by exiting", function()
    local result = run("$cglua test", { a = 'it("exits", function() os.exit(0) end)' })
    assert.are.equal(1, result.status)
    support.contains(result.out, "os.exit was called in a test")
  end)
end)
