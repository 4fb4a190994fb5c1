local cg = require("cg")
local support = require("support")

describe("an optimizer of the user's", function()
  it("with slots gives what the built-in one does, for dense and sparse gradients", function()
    local Heavy = cg.train.Optimizer:extend("Heavy")
    function Heavy:init(rate)
      cg.train.Optimizer.init(self)
      self.rate = rate
    end
    function Heavy:_create_slots(variables)
      for _, var in ipairs(variables) do
        self:_filled_slot(var, 0.1, "squares")
      end
    end
    function Heavy:_apply_dense(grad, var)
      return var:assign_sub(
        self.rate * grad * cg.rsqrt(self:get_slot(var, "squares"):assign_add(grad * grad))
      )
    end
    local function trained(optimizer)
      local w, rows = cg.Variable({ 1, 2 }), cg.Variable({ { 1 }, { 2 }, { 3 } })
      local train = optimizer:minimize(cg.reduce_sum((cg.gather(rows, { 0, 2, 0 }) * w) ^ 2))
      local sess = cg.Session()
      sess:run(cg.global_variables_initializer())
      for _ = 1, 3 do
        sess:run(train)
      end
      return sess:run({ w, rows })
    end
    support.close(trained(cg.train.AdagradOptimizer(0.1)), trained(Heavy(0.1)))
    assert.are.equal("Variable_3/Heavy:0", cg.global_variables()[8].name)
  end)
end)

describe("an embedding's update", function()
  local function largest_tensor_of_a_step(optimizer)
    local ids, rows = cg.placeholder(cg.int32, { cg.None }), cg.get_variable("rows", { 5000, 8 })
    local loss = cg.reduce_sum(cg.nn.embedding_lookup(rows, ids) ^ 2)
      + cg.reduce_sum(cg.gather(rows, ids + 1))
    local pair = optimizer:compute_gradients(loss)[1]
    local train = optimizer:apply_gradients({ { cg.clip_by_global_norm({ pair[1] }, 1)[1], rows } })
    local sess, metadata = cg.Session(), cg.RunMetadata()
    sess:run(cg.global_variables_initializer())
    local before = sess:run(rows)
    sess:run(
      train,
      { [ids] = { 3, 9, 3 } },
      { options = cg.RunOptions({ trace_level = cg.RunOptions.FULL_TRACE }), run_metadata = metadata }
    )
    support.same(
      { 3, 4, 9, 10 },
      sess:run(cg.where(cg.reduce_any(cg.not_equal(rows, before), 1))):reshape({ -1 })
    )
    local largest = 0
    for _, node in ipairs(metadata.step_stats.dev_stats[1].node_stats) do
      local op = sess.graph:get_operation_by_name(node.node_name)
      local is_variable = op.type:find("Variable")
        or op.type:find("Apply")
        or op.type:find("Scatter")
        or op.name:find("/read$")
      for _, output in ipairs(is_variable and {} or node.output or {}) do
        local count = 1
        for _, dim in ipairs(output.tensor_description.shape.dim or {}) do
          count = count * dim.size
        end
        largest = math.max(largest, count)
      end
    end
    return largest
  end

  for name, arguments in pairs({
    GradientDescent = { 0.1 },
    Momentum = { 0.1, 0.9 },
    Adagrad = { 0.1 },
    Adadelta = { 1 },
    RMSProp = { 0.1 },
  }) do
    it(
      "under " .. name .. " computes nothing of the size of the vocabulary",
      function()
        assert.are.equal(6 * 8, largest_tensor_of_a_step(cg.train[name .. "Optimizer"](unpack(arguments))))
      end
    )
  end

  it("does not copy the table #slow", function()
    local result = support.run(support.PEAK_MB .. [[
      local rows = cg.Variable(cg.zeros({ 1e6, 50 }))
      local train = cg.train.GradientDescentOptimizer(0.1):minimize(cg.reduce_sum(cg.nn.embedding_lookup(rows, { 1, 2 }) ^ 2))
      local sess = cg.Session()
      sess:run(rows.initializer)
      local before = peak_mb()
      for _ = 1, 20 do sess:run(train) end
      print(before, peak_mb())]])
    local before, after = support.output(result):match("(%S+)%s+(%S+)")
    assert.is_true(tonumber(before) < 300 and after - before < 20, result.out)
  end)
end)

describe("Adam", function()
  it("follows TensorFlow's formula, and names its variables as TensorFlow does", function()
    local w, step =
      cg.Variable(1, { name = "w", dtype = cg.float64 }), cg.Variable(0, { trainable = false, name = "step" })
    local train = cg.name_scope(
      "train",
      function() return cg.train.AdamOptimizer(0.1, { epsilon = 0.01 }):minimize(w * w, step) end
    )
    local sess, expected, m, v = cg.Session(), 1, 0, 0
    sess:run(cg.global_variables_initializer())
    for t = 1, 3 do
      m, v = m + (2 * expected - m) * 0.1, v + (4 * expected ^ 2 - v) * 0.001
      expected = expected - 0.1 * math.sqrt(1 - 0.999 ^ t) / (1 - 0.9 ^ t) * m / (math.sqrt(v) + 0.01)
      support.close({ true, expected, t }, sess:run({ train, w, step }), 1e-5)
    end
    local names = {}
    for k, variable in ipairs(cg.global_variables()) do
      names[k] = variable.op.name
    end
    assert.are.same({ "w", "step", "train/beta1_power", "train/beta2_power", "w/Adam", "w/Adam_1" }, names)
    assert.are.equal("train/Adam", train.name)
  end)
end)
