-- The built-in labs. scripts/labs runs the long ones too, and over five seeds.
local cg = require("cg")
local support = require("support")

-- The labs whose solution takes under about ten seconds, with the pictures that it draws.
local SHORT = {
  ["01_linear_regression"] = { "fit.png", "rates.png" },
  ["02_gradients"] = { "nudging.png", "training.png" },
  ["03_logistic_regression"] = { "loans.png", "losses.png" },
  ["04_xor"] = { "regions.png" },
  ["05_mnist_softmax"] = { "mistakes.png", "weights.png" },
  ["06_deep_network"] = { "accuracy.png", "signal.png" },
  ["09_debugging"] = { "curves.png" },
  ["10_recurrent"] = { "forecast.png" },
  ["11_word_vectors"] = { "words.png" },
}

-- Edits to a solution, each with the task that must then fail and a part of its message.
local MISTAKES = {
  ["01_linear_regression"] = {
    { "cg.reduce_mean(", "cg.reduce_sum(", "the loss is", "expected 2.5, got 10" },
    { "for _ = 1, 300", "for _ = 1, 30", "the fit finds", "within 1e-05" },
  },
  ["02_gradients"] = {
    {
      "  return { d_W1, d_b1, d_W2, d_b2 }",
      "return M.automatic(net)",
      "the gradients by hand",
      "uses cg.gradients",
    },
    {
      "cg.reduce_sum(upstream, { axis = 0 })",
      'cg.gradients(cg.matmul(x, W), W, { grad_ys = upstream, name = "mine" })[1][1]',
      "back through a dense",
      "uses cg.gradients",
    },
    { "cg.reduce_sum(upstream", "cg.reduce_mean(upstream", "back through a dense", "d_b" },
    { "cg.assign_sub(", "cg.subtract(", "100 steps", "did not change W1" },
  },
  ["03_logistic_regression"] = {
    { "np.mean(training, 0)) /", "np.mean(features, 0)) /", "columns are", "the means 10 and 3000" },
    { "logits = logits }", "logits = cg.sigmoid(logits) }", "the loss is", "p = 0.75" },
    { "cg.greater(logits, 0)", "cg.greater(logits, 0.5)", "a probability above", "expected 1, got 0" },
  },
  ["04_xor"] = {
    { "activation = cg.tanh, ", "", "the hidden layer bends", "linear in x" },
    { "b1 = { 0, -1 }", "b1 = { 0, -2 }", "the weights by hand", "For (1, 1)" },
    { "AdamOptimizer(0.05)", "GradientDescentOptimizer(0.001)", "with a hidden layer", "worst of five" },
  },
  ["05_mnist_softmax"] = {
    {
      "cg.matmul(x, weights) + biases",
      "cg.nn.softmax(cg.matmul(x, weights) + biases)",
      "the model",
      "Softmax",
    },
    { "cg.transpose(weights)", "weights", "the summaries", "does not show column 0" },
    { "for step = 0, 3000", "for step = 0, 30", "the test accuracy", "on the test images" },
  },
  ["06_deep_network"] = {
    { "math.sqrt(2 / inputs)", "math.sqrt(2 / units)", "the weights start", "800 inputs" },
    {
      "cg.cond(training, dropped, function() return x end)",
      "cg.layers.dropout(x, rate, { training = training })",
      "dropout drops",
      "by hand",
    },
    { " / (1 - rate)", "", "dropout drops", "x / (1 - rate)" },
    { "0.2, training)", "0.2, cg.constant(true))", "the network tells", "dropout is on" },
    { "{ training = training,", "{ training = true,", "the network tells", "rest of its batch" },
    { "return cg.group(descent, ", "return (descent or ", "a step also", "moving_mean" },
  },
}

local function source_of(name, file) return support.read(("examples/labs/%s/%s"):format(name, file)) end

local function needs_data(pending, name)
  if source_of(name, "lab_spec.lua"):find("datasets.mnist", 1, true) then support.needs(pending, "mnist") end
end

-- A student's folder, with `work` in place of the starter if that is given.
local function started(name, work)
  local folder = support.folder()
  support.output(support.shell(("$cglua lab start %s %s"):format(name, folder)))
  if work then support.write(folder .. "/lab.lua", work) end
  return folder
end

local function run_in(folder, words)
  return support.shell(("cd %s && $cglua --seed 1 %s"):format(folder, words))
end

-- The tasks in the output of a check.
local function tasks_of(out)
  local tasks = {}
  for line in out:gmatch("[^\n]+") do
    local status, name, points, most = line:match("^(%a+) +(.*) %(([%d.]+)/([%d.]+)%)$")
    if status then
      table.insert(
        tasks,
        { status = status, name = name, points = tonumber(points), most = tonumber(most), text = "" }
      )
    elseif line:find("^ ") then
      tasks[#tasks].text = tasks[#tasks].text .. line:gsub("^ +", "") .. "\n"
    end
  end
  return tasks
end

local names = {}
for name in support.output(support.shell("$cglua lab list")):gmatch("(%S+)[^\n]*") do
  table.insert(names, name)
end

describe("the list of labs", function()
  it("has each folder of examples/labs", function()
    local folders = cg.gfile.ListDirectory("examples/labs")
    table.sort(folders)
    assert.are.same(folders, names)
    for name in pairs(SHORT) do
      assert(cg.gfile.IsDirectory("examples/labs/" .. name), name)
    end
    for name in pairs(MISTAKES) do
      assert(SHORT[name], "the mistakes of a lab are tried only if it is short: " .. name)
    end
  end)
end)

for _, name in ipairs(names) do
  describe("the lab " .. name, function()
    it("has a handout", function()
      local handout = support.read(started(name) .. "/README.md")
      assert.matches("^# %S", handout)
      support.contains(handout, "\n## The idea\n", "\n## Tasks\n", "\n## What to look at\n", "board")
    end)

    it("has a starter that earns none of 10 points, and gets a hint for each task #slow", function()
      needs_data(pending, name)
      local result, total = run_in(started(name), "lab check"), 0
      assert.are.equal(1, result.status, result.err)
      assert.matches("\n0 of 10 points\n$", result.out)
      for _, task in ipairs(tasks_of(result.out)) do
        assert.are.equal("wrong", task.status, task.name .. "\n" .. task.text)
        assert.matches("%S\nHint: %S", task.text)
        total = total + task.most
      end
      assert.are.equal(10, total)
    end)

    if not SHORT[name] then return end

    it("has a solution that earns all points #slow", function()
      needs_data(pending, name)
      local result = support.shell(("$cglua lab check %s --solution"):format(name))
      assert.matches("\n10 of 10 points\n$", result.out)
      assert.are.same({ 0, "" }, { result.status, result.err })
    end)

    it("has a solution that runs as a script, logs, and draws what the handout names #slow", function()
      needs_data(pending, name)
      local folder = started(name, source_of(name, "solution.lua"))
      local result = run_in(folder, "lab.lua")
      assert.are.same({ 0, "" }, { result.status, result.err })
      support.contains(support.output(support.shell("find " .. folder .. "/logs -type f")), "tfevents")
      for _, picture in ipairs(SHORT[name]) do
        support.contains(source_of(name, "README.md"), picture)
        assert.are.equal("\137PNG", support.read(folder .. "/" .. picture):sub(1, 4))
      end
    end)

    for _, mistake in ipairs(MISTAKES[name] or {}) do
      local right, wrong, task_name, message = unpack(mistake)
      it(("finds the mistake in '%s' for '%s' #slow"):format(wrong, right), function()
        local solution = source_of(name, "solution.lua")
        local first, last = solution:find(right, 1, true)
        assert(first, "the solution no longer has this text")
        local folder = started(name, solution:sub(1, first - 1) .. wrong .. solution:sub(last + 1))
        if task_name:find("accuracy") then needs_data(pending, name) end
        local result = run_in(folder, ("test lab_spec.lua --filter '^%s'"):format(task_name))
        assert.are.equal(1, result.status)
        support.contains(result.out, "0 successes / 1 failure / 0 errors", message)
      end)
    end
  end)
end

describe("scripts/labs", function()
  it("has a row for each seed and for the script #slow", function()
    local out = support.output(support.shell("scripts/labs --seeds 2 xor"))
    assert.are.equal(
      "lab run points seconds result\n04_xor seed 1 10/10 ok\n04_xor seed 2 10/10 ok\n04_xor script - ok\n",
      (out:gsub("%d+%.%d", ""):gsub(" +", " "))
    )
  end)

  it("fails if a solution loses points, and goes on to the other runs #slow", function()
    local result = support.shell(("CGLUA_DATA=%s scripts/labs --seeds 1 5"):format(support.folder())) -- no MNIST
    assert.are.equal(1, result.status)
    assert.matches("seed 1 +6/10 .* FAILED\n.*script .* FAILED\n$", result.out)
    support.contains(result.err, "Failed: [05_mnist_softmax, seed 1] [05_mnist_softmax, script]")
  end)
end)
