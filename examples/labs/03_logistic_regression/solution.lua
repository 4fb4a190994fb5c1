-- Logistic regression, and why features are scaled. README.md has the tasks.
local cg = require("cg")
local lab = require("cg.lab")
local np = cg.np

local M = {}

---Reads a file with the columns of loans.csv.
---@param path string
---@return cg.Array features [n, 3], float32: income, age and debt.
---@return cg.Array labels [n, 1], float32: 1 where `repaid` is "yes", and 0 where it is "no".
function M.read(path)
  -- BEGIN SOLUTION: Read the file, and return the features and the labels.
  local loans = cg.datasets.read_csv(path, { target = "repaid", classes = { repaid = { "no", "yes" } } })
  return loans.data, np.reshape(np.astype(loans.target, cg.float32), { -1, 1 })
  -- END SOLUTION
end

---Returns `features`, with each column shifted by the mean and divided by the standard deviation that this column has
---in `training`.
---@param features cg.Array [n, columns]
---@param training cg.Array [m, columns]
---@return cg.Array scaled [n, columns]
function M.standardize(features, training)
  -- BEGIN SOLUTION: Scale each column with the training rows' statistics.
  return (features - np.mean(training, 0)) / np.std(training, 0)
  -- END SOLUTION
end

---The model. It makes three weights and a bias, which all start at 0.
---@param x cg.Tensor [n, 3]
---@return cg.Tensor logits [n, 1], without a sigmoid.
function M.logits(x)
  -- BEGIN SOLUTION: Make the Variables, and return the logits.
  local weights = cg.Variable(cg.zeros({ 3, 1 }), { name = "weights" })
  local bias = cg.Variable(0, { name = "bias" })
  return cg.matmul(x, weights) + bias
  -- END SOLUTION
end

---Returns the mean cross-entropy, a scalar. It must be finite for huge logits too.
---@param labels cg.Tensor [n, 1]
---@param logits cg.Tensor [n, 1]
---@return cg.Tensor
function M.loss(labels, logits)
  -- BEGIN SOLUTION: Return the mean cross-entropy.
  return cg.reduce_mean(cg.nn.sigmoid_cross_entropy_with_logits({ labels = labels, logits = logits }))
  -- END SOLUTION
end

---Returns 1 where the probability of a yes is above a half, and 0 elsewhere.
---@param logits cg.Tensor [n, 1]
---@return cg.Tensor predictions [n, 1], float32
function M.predict(logits)
  -- BEGIN SOLUTION: Turn the logits into ones and zeros.
  return cg.cast(cg.greater(logits, 0), cg.float32)
  -- END SOLUTION
end

---Returns an op that takes one step of plain gradient descent.
---@param loss cg.Tensor
---@param rate number
---@return cg.Operation
function M.descent(loss, rate)
  -- BEGIN SOLUTION: Return the op that minimizes the loss at this rate.
  return cg.train.GradientDescentOptimizer(rate):minimize(loss)
  -- END SOLUTION
end

-- The rest is given. It runs under `cglua lab.lua`, and stops at the first part that is still to do.

local LOGS = os.date("logs/%m%d-%H%M%S")
local RATE = 0.5

---Trains on the first 300 loans, tests on the others, and logs both for the board.
---@param run string
---@param features cg.Array
---@param labels cg.Array
---@return number[] losses
---@return fun(rows: cg.Array): cg.Array probabilities
local function train(run, features, labels)
  cg.reset_default_graph()
  local x = cg.placeholder(cg.float32, { cg.None, 3 }, "x")
  local y = cg.placeholder(cg.float32, { cg.None, 1 }, "y")
  local logits = M.logits(x)
  local loss, probabilities = M.loss(y, logits), cg.sigmoid(logits)
  local accuracy = cg.reduce_mean(cg.cast(cg.equal(M.predict(logits), y), cg.float32))
  local descent = M.descent(loss, RATE)
  local loss_summary = cg.summary.scalar("training_loss", loss)
  local accuracy_summary = cg.summary.scalar("test_accuracy", accuracy)

  local training = { [x] = np.slice(features, ":300"), [y] = np.slice(labels, ":300") }
  local test = { [x] = np.slice(features, "300:"), [y] = np.slice(labels, "300:") }
  local sess, losses = cg.Session(), {}
  local writer = cg.summary.FileWriter(LOGS .. "/" .. run, sess.graph)
  sess:run(cg.global_variables_initializer())
  for step = 1, 300 do
    local out = sess:run({ loss = loss, summary = loss_summary, descent = descent }, training)
    writer:add_summary(out.summary, step)
    writer:add_summary(sess:run(accuracy_summary, test), step)
    losses[step] = out.loss
  end
  writer:close()
  local report = "%-6s  the loss goes from %.3g to %.3g; the test accuracy is %.2f"
  print(report:format(run, losses[1], losses[#losses], sess:run(accuracy, test)))
  return losses, function(rows) return sess:run(probabilities, { [x] = rows }) end
end

---@param features cg.Array
---@param labels cg.Array
---@param probabilities fun(rows: cg.Array): cg.Array Takes unscaled rows.
local function draw_loans(features, labels, probabilities)
  local low, high = np.min(features, 0), np.max(features, 0)
  local incomes, debts = np.meshgrid(np.linspace(low[1], high[1], 40), np.linspace(low[3], high[3], 40))
  local ages = np.full({ 40 * 40 }, np.mean(features, 0)[2])
  local grid = np.column_stack({ np.ravel(incomes), ages, np.ravel(debts) })

  local plt = cg.plot
  plt.figure()
  local heights = np.reshape(probabilities(grid), { 40, 40 })
  plt.contourf(incomes, debts, heights, { levels = np.linspace(0, 1, 11), cmap = "RdBu", alpha = 0.4 })
  plt.colorbar()
  for label, name in ipairs({ "not repaid", "repaid" }) do
    local rows = np.compress(np.equal(np.ravel(labels), label - 1), features, 0)
    local color = label == 1 and "darkred" or "navy"
    plt.scatter(np.slice(rows, ":", 0), np.slice(rows, ":", 2), { s = 12, color = color, label = name })
  end
  plt.title("The probability that a loan is repaid")
  plt.xlabel("income")
  plt.ylabel("debt")
  plt.legend()
  plt.savefig("loans.png")
end

lab.main(function()
  local features, labels = M.read("loans.csv")
  local training = np.slice(features, ":300")
  print("The means of income, age and debt:", np.mean(training, 0))
  local raw_losses = train("raw", features, labels)
  local scaled_losses, probabilities = train("scaled", M.standardize(features, training), labels)

  local plt = cg.plot
  plt.plot(raw_losses, { label = "raw" })
  plt.plot(scaled_losses, { label = "scaled" })
  plt.yscale("log")
  plt.xlabel("step")
  plt.ylabel("loss")
  plt.legend()
  plt.savefig("losses.png")
  draw_loans(features, labels, function(rows) return probabilities(M.standardize(rows, training)) end)
  print("Look at losses.png and loans.png, and run: cglua board --logdir logs")
end)

return M
