local cg = require("cg")
local entries = require("cg.cli.help.entries")
local help = require("cg.cli.help")
local support = require("support")
local contains = support.contains

local function heading(text) return require("cg.console.layout").without_color(text):match("^[^(\n]*") end

describe("help", function()
  it("is the same from ?, help and cglua doc", function()
    local page = support.output(support.shell("$cglua doc cg.nn.conv2d"))
    contains(
      page,
      "cg.nn.conv2d(input, filter?",
      "-> Tensor",
      "\n    print(sums.shape)",
      "\n  input (TensorLike) [batch,"
    )
    assert.is_nil(page:find("```"))
    local lines =
      "?cg.nn.conv2d\ncg.nn.conv2d?\nhelp(cg.nn.conv2d)\nhelp('tf.nn.conv2d')\nlocal f = cg.nn.conv2d\n?f"
    assert.are.equal(page:rep(5), support.output(support.shell("$cglua", lines)))
  end)

  it("finds a function, method, class, object or namespace by its value", function()
    local data = cg.datasets.mnist.read_data_sets({ fake_data = true }).train
    for _, case in ipairs({
      { cg.nn.lrn, "cg.nn.local_response_normalization" },
      { cg.layers.dense, "cg.layers.dense" },
      { cg.Session().run, "Session:run" },
      { cg.train.AdamOptimizer().minimize, "Optimizer:minimize" },
      { data.next_batch, "DataSet:next_batch" },
      { cg.array({ 1 }).sum, "cg.np.sum" },
      { cg.train.Saver, "cg.train.Saver" },
      { cg.train.Optimizer:extend("Mine"), "cg.train.Optimizer" },
      { cg.Graph(), "cg.Graph" },
      { cg.array({ 1 }), "Array" },
      { cg.float32, "DType" },
      { cg.losses, "cg.losses" },
    }) do
      assert.are.equal(case[2], heading(help.of_value(case[1])))
    end
    contains(help.of_value(cg.losses), "Members:", "mean_squared_error")
    contains(help.of_value(cg.train.AdamOptimizer), "Methods of cg.train.Optimizer:", "minimize")
  end)

  it("finds an entry by the end of its name, and names the others", function()
    for name, expected in pairs({
      conv2d = "cg.nn.conv2d",
      ["layers.conv2d"] = "cg.layers.conv2d",
      add = "cg.add",
      ["Session.run"] = "Session:run",
      ["cg.Session:run"] = "Session:run",
      minimize = "Optimizer:minimize",
      ["cg.train.AdamOptimizer.minimize"] = "Optimizer:minimize",
    }) do
      assert.are.equal(expected, heading(help.of_name(name)))
    end
    contains(help.of_name("conv2d"), "See also: cg.layers.conv2d")
  end)

  it("has every entry of the reference, and no Markdown is left in it", function()
    local count = 0
    for _, path in ipairs(cg.gfile.Glob("docs/reference/*.md")) do
      count = count + select(2, support.read(path):gsub("\n#+ %S+\n", ""))
    end
    assert.are.equal(count, #entries.all())
    for _, entry in ipairs(entries.all()) do
      local text = require("cg.cli.help.markdown").entry(entry)
      assert.are.equal(entry.name, heading(text))
      assert.is_nil(text:find("```") or text:find("%z") or text:find("%.md[#)]"), text)
    end
  end)

  it("suggests a name for a misspelling, or for a part of one", function()
    for name, advice in pairs({
      ["cg.nn.cnov2d"] = "did you mean cg.nn.conv2d?",
      ["cg.softmax_cross_entropy"] = "did you mean cg.losses.softmax_cross_entropy?",
      reduce_men = "did you mean cg.reduce_mean?",
      entropy = "These names contain it: cg.nn.sigmoid_cross_entropy_with_logits",
    }) do
      support.raises("NotFoundError", function() help.of_name(name) end, advice)
    end
    support.raises("TypeError", function() help.of_value(nil) end, "no help on nil")
  end)

  it("shows the comment and place of the user's own function", function()
    local path = support.script("-- Doubles it.\nlocal function twice(x)\n  return 2 * x\nend")
    assert.are.equal(
      ("-- Doubles it.\nlocal function twice(x)\nA function, defined at %s:3.\n"):format(path),
      support.output(support.shell("$cglua -i " .. path, "?twice"))
    )
  end)

  it("is not loaded until it is asked for", function()
    local lines = "package.loaded['cg.reference'] ~= nil\n?cg.add\npackage.loaded['cg.reference'] ~= nil"
    assert.matches("^false\n.*\ntrue\n$", support.output(support.shell("$cglua", lines)))
  end)
end)

describe("cglua doc", function()
  it("lists the namespaces, and refuses what it does not know", function()
    assert.matches("\ncg.nn +The building blocks", support.output(support.shell("$cglua doc")))
    for words, message in pairs({ conv2e = "did you mean", ["a b"] = "Usage:", ["--all"] = "no option --all" }) do
      local result = support.shell("$cglua doc " .. words)
      assert.are.equal(2, result.status)
      contains(result.err, message)
    end
  end)
end)
