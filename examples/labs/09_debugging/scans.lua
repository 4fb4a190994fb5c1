-- The scans: MNIST's digits, as a cheap scanner gives them.
local cg = require("cg")

local np = cg.np

local M = {}

---@class lab.Scans
---@field images any An Array of shape [count, 784].
---@field labels any An Array of class numbers.

---@param part any A part of MNIST.
---@param count integer
---@param misfeeds integer[] Where the scanner took no page.
---@return lab.Scans
local function scan(part, count, misfeeds)
  local images, labels = part:next_batch(count, { shuffle = false })
  local contrast = np.random.uniform(0.3, 1, { count, 1 })
  for _, k in ipairs(misfeeds) do
    contrast[k][1] = 0
  end
  return { images = images * contrast, labels = labels }
end

---@return lab.Scans training
---@return lab.Scans validation
function M.load()
  local mnist = cg.datasets.mnist.read_data_sets()
  return scan(mnist.train, 30000, { 330, 8127, 21554 }), scan(mnist.validation, 2000, {})
end

return M
