local build = require("cg.core.build")
local cg = require("cg")
local support = require("support")

local function line(values) return cg.reshape(cg.constant(values), { 1, 1, -1, 1 }) end
local function flat(x) return support.evaluate(cg.reshape(x, { -1 })) end

describe("pooling", function()
  it("gives a maximum's gradient to the first of equals", function()
    local x = cg.reshape(cg.constant({ 1, 7, 7, 7, 7, 7 }), { 1, 2, 3, 1 })
    support.same({ 0, 2, 0, 0, 0, 0 }, flat(cg.gradients(cg.nn.max_pool(x, 2, 1, "VALID"), x)[1]))
  end)

  it("lets a NaN win a maximum, and never the padding", function()
    local x = line({ 1, 0 / 0, 0 / 0, 1, -math.huge })
    support.close({ 0 / 0, 0 / 0, -math.huge }, flat(cg.nn.max_pool(x, 2, 2, "SAME")))
  end)

  it("copes with the largest windows and strides", function()
    local x, most = line({ 1, 2, 6 }), 2 ^ 31 - 1
    support.same({ 3, 3, 3 }, flat(cg.nn.avg_pool(x, most, 1, "SAME")))
    support.same({ 0, 0, 1 }, flat(cg.gradients(cg.nn.max_pool(x, most, most, "SAME"), x)[1]))
  end)

  it("takes its images under either name", function()
    local y = cg.nn.max_pool({ input = line({ 1, 2 }), ksize = { 1, 2 }, strides = 1, padding = "VALID" })
    assert.are.equal("MaxPool:0", y.name)
    support.same({ 2 }, flat(y))
  end)

  it("explains mistakes as the graph is built", function()
    local x = cg.ones({ 1, 4, 4, 2 })
    support.raises("ValueError", function() cg.nn.max_pool(x, 0, 1, "SAME") end, "'ksize' must be from 1")
    support.raises("ValueError", function() cg.nn.avg_pool(x, 2, 0, "SAME") end, "'strides' must be from 1")
    support.raises("ValueError", function() cg.nn.max_pool(x, 5, 1, "VALID") end, "height of 5 is more")
    support.raises("ValueError", function() cg.nn.max_pool(x, { 1, 1, 1, 2 }, 1, "SAME") end, "channel axis")
    support.raises("ValueError", function() cg.nn.max_pool(x[1], 2, 2, "SAME") end, "must have rank 4")
    support.raises("ValueError", function() cg.nn.avg_pool1d(x, 2, 2, "SAME") end, "must have rank 3")
    support.raises(
      "TypeError",
      function() cg.nn.max_pool({ ksize = 2, strides = 2, padding = "SAME" }) end,
      "'value'"
    )
  end)

  it("refuses in the run a gradient of another shape", function()
    local x, pooled, odd = cg.ones({ 1, 4, 4, 2 }), cg.ones({ 1, 2, 2, 2 }), cg.placeholder(cg.float32)
    local attrs = { ksize = { 1, 2, 2, 1 }, strides = { 1, 2, 2, 1 }, padding = "VALID" }
    for _, y in ipairs({
      build.op("MaxPoolGrad", { x, odd, pooled }, attrs),
      build.op("MaxPoolGrad", { x, pooled, odd }, attrs),
      build.op("MaxPoolGradGrad", { x, pooled, odd }, attrs),
      build.op("AvgPoolGrad", { { 1, 4, 4, 2 }, odd }, attrs),
    }) do
      local feeds = { [odd] = cg.np.ones({ 1, 1, 2, 2 }) }
      support.raises("InvalidArgumentError", function() support.evaluate(y, feeds) end, "[1,1,2,2]")
    end
  end)
end)
