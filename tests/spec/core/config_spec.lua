local cg = require("cg")
local support = require("support")

describe("a ConfigProto", function()
  local function session(fields) return cg.Session({ config = cg.ConfigProto(fields) }) end

  it("sets the number of threads", function()
    local source = [[
      local x = cg.random_normal({ 400, 400 })
      cg.Session({ config = cg.ConfigProto({ intra_op_parallelism_threads = %d }) }):run(cg.matmul(x, x))
      print(io.open("/proc/self/status"):read("*a"):match("Threads:%%s*(%%d+)"))]]
    assert.are.equal("1\n", support.output(support.run(source:format(1), { options = "--threads 2" })))
    assert.are.equal("3\n", support.output(support.run(source:format(3), { options = "--threads 1" })))
  end)

  it("ends a run that takes too long, and the Session goes on", function()
    local x = cg.placeholder(cg.float32, { 500, 500 })
    local y = x
    for _ = 1, 2000 do
      y = cg.tanh(cg.matmul(y, x))
    end
    local sess = session({ operation_timeout_in_ms = 20 })
    support.raises("DeadlineExceededError", function() sess:run(y, { [x] = cg.np.ones({ 500, 500 }) }) end)
    local big = cg.placeholder(cg.float32)
    support.raises(
      "DeadlineExceededError",
      function()
        session({ operation_timeout_in_ms = 1 }):run(
          cg.matmul(big, big),
          { [big] = cg.np.ones({ 1200, 1200 }) }
        )
      end
    )
    assert.are.equal(2, sess:run(cg.constant(2), {}, cg.RunOptions({ timeout_in_ms = 60000 })))
  end)

  it("moves a node off a missing device only with allow_soft_placement", function()
    local y = cg.device("/gpu:0", function() return cg.constant(2) * 3 end)
    support.raises("InvalidArgumentError", function() cg.Session():run(y) end, "allow_soft_placement")
    assert.are.equal(
      6,
      session({ allow_soft_placement = true, gpu_options = cg.GPUOptions({ allow_growth = true }) }):run(y)
    )
  end)

  it("gives the devices of device_count", function()
    local y, sess =
      cg.device("/cpu:1", function() return cg.constant(2) end),
      session({ device_count = { CPU = 2, GPU = 0 } })
    assert.are.same({ 2, 2, 1 }, { sess:run(y), #sess:list_devices(), #cg.list_devices() })
    assert.are.equal("CPU", cg.list_devices()[1].device_type)
    support.raises("InvalidArgumentError", function() cg.Session():run(y) end, "CPU:1")
  end)

  it("logs each node's device once", function()
    local result = support.run([[
      local y, sess = cg.constant(2, { name = "two" }) * 3, cg.Session({ config = cg.ConfigProto({ log_device_placement = true }) })
      sess:run(y) sess:run(y)]])
    assert.are.equal(
      1,
      select(2, result.err:gsub("two: %(Const%): /job:localhost/replica:0/task:0/device:CPU:0\n", "")),
      result.err
    )
  end)

  it("refuses misspelt fields and wrong values", function()
    local config = cg.ConfigProto()
    support.raises(
      "ValueError",
      function() config.allow_soft_placment = true end,
      "did you mean 'allow_soft_placement'"
    )
    config.intra_op_parallelism_threads = -1
    support.raises(
      "ValueError",
      function() cg.Session({ config = config }) end,
      "intra_op_parallelism_threads"
    )
  end)
end)
