-- Learns to read scanned digits. README.md says what is wrong with it.
local cg = require("cg")
local lab = require("cg.lab")

local M = {}

local BATCH_SIZE, STEPS, L2_SCALE = 100, 900, 1e-4
local LOGS = "logs/" .. os.date("%m%d-%H%M%S") -- a run of its own in the board

---Returns the images and labels for a step. The batches go through all examples, and then start again.
---@param data lab.Scans Its number of examples is a multiple of `size`.
---@param step integer From 1.
---@param size integer
---@return any images An Array of shape [size, 784].
---@return any labels An Array of shape [size].
function M.batch(data, step, size)
  local batches = #data.labels / size
  -- BEGIN SOLUTION
  local first = (step - 1) % batches * size
  -- STARTER: local first = (step - 1) % batches
  -- END SOLUTION
  local rows = cg.np.arange(first, first + size)
  return data.images:take(rows, 0), data.labels:take(rows, 0)
end

---Returns each image with a mean of 0 and a variance of 1, so that its brightness and contrast do not matter.
---@param images cg.Tensor Of shape [batch, 784].
---@return cg.Tensor
local function standardize(images)
  local mean, variance = cg.nn.moments(images, { 1 }, { keepdims = true })
  -- BEGIN SOLUTION
  return (images - mean) / cg.sqrt(variance + 1e-8) -- a blank scan has no variance
  -- STARTER: return (images - mean) / cg.sqrt(variance)
  -- END SOLUTION
end

---Returns the square of a matrix's Frobenius norm.
---@param matrix cg.Variable
---@return cg.Tensor
local function squared_norm(matrix)
  -- BEGIN SOLUTION
  return cg.reduce_sum(cg.square(matrix)) -- the trace of W Wᵀ, without the rest of that product
  -- STARTER: return cg.trace(cg.matmul(matrix, matrix, { transpose_b = true }))
  -- END SOLUTION
end

---Returns a 784-128-10 network. Its loss is the mean cross-entropy, plus 1e-4 times the squared norms of both kernels.
---@return table model
function M.build()
  local images = cg.placeholder(cg.float32, { cg.None, 784 }, "images")
  local labels = cg.placeholder(cg.int64, { cg.None }, "labels")
  local hidden = cg.layers.Dense(128, cg.nn.relu, { name = "hidden" })
  local output = cg.layers.Dense(10, { name = "output" })
  local inputs = cg.name_scope("standardize", function() return standardize(images) end)
  local logits = output(hidden(inputs))
  local penalty = cg.name_scope(
    "penalty",
    function() return L2_SCALE * (squared_norm(hidden.kernel) + squared_norm(output.kernel)) end
  )
  local loss = cg.losses.sparse_softmax_cross_entropy(labels, logits) + penalty
  local step = cg.train.get_or_create_global_step()
  local train = cg.train.AdamOptimizer(cg.train.cosine_decay(0.003, step, STEPS)):minimize(loss, step)
  return { images = images, labels = labels, logits = logits, loss = loss, train = train }
end

---Takes a step of training, and returns a record of where its time went.
---@param sess cg.Session
---@param model table
---@param feeds table
---@return cg.RunMetadata
local function traced_step(sess, model, feeds)
  local metadata, options = cg.RunMetadata(), cg.RunOptions({ trace_level = cg.RunOptions.FULL_TRACE })
  sess:run(model.train, feeds, options, metadata)
  return metadata
end

---@param curves table<string, number[]>
local function draw(curves)
  local plt = cg.plot
  plt.plot(curves.steps, curves.training, { label = "training batch" })
  plt.plot(curves.steps, curves.validation, { label = "validation" })
  plt.xlabel("step")
  plt.ylabel("accuracy")
  plt.legend()
  plt.savefig("curves.png")
end

lab.main(function()
  local training, validation = require("scans").load()
  local model, sess = M.build(), cg.Session()
  local writer = cg.summary.FileWriter(LOGS, sess.graph)
  local profiler = cg.profiler.Profiler()
  local curves = { steps = {}, training = {}, validation = {} }
  local function accuracy(images, labels)
    return sess:run(model.logits, { [model.images] = images }):argmax(1):equal(labels):mean()
  end

  sess:run(cg.global_variables_initializer())
  for step = 1, STEPS do
    local images, labels = M.batch(training, step, BATCH_SIZE)
    local feeds = { [model.images] = images, [model.labels] = labels }
    if step > 10 and step <= 60 then -- one step's times would be noisy
      profiler:add_step(step, traced_step(sess, model, feeds))
      if step == 60 then profiler:report({ outfile = "profile.txt" }) end
    else
      sess:run(model.train, feeds)
    end
    if step % 50 == 0 then
      local loss, seen = sess:run(model.loss, feeds), accuracy(images, labels)
      local unseen = accuracy(validation.images, validation.labels)
      print(("Step %d: loss %.4f, accuracy %.2f, validation accuracy %.3f"):format(step, loss, seen, unseen))
      local values = {
        { tag = "loss", simple_value = loss },
        { tag = "accuracy/training", simple_value = seen },
        { tag = "accuracy/validation", simple_value = unseen },
      }
      writer:add_summary(cg.Summary({ value = values }), step)
      table.insert(curves.steps, step)
      table.insert(curves.training, seen)
      table.insert(curves.validation, unseen)
    end
  end
  writer:close()
  draw(curves)
end)

return M
