-- The paths through a graph that a gradient can follow.
local derivative = require("cg.ops.derivative")

local M = {}

---@param op cg.Operation
---@return boolean
local function blocks_gradients(op) return not op._derivative and derivative.reasons[op.type] ~= nil end

---The ops on a path from the xs to the ys, oldest first, and the set of tensors that need a gradient.
---@param ys cg.Tensor[]
---@param xs cg.Tensor[]
---@param stops table<cg.Tensor, boolean>
---@return cg.Operation[]
---@return table<cg.Tensor, boolean>
function M.ops_between(ys, xs, stops)
  local wanted, oldest = {}, math.huge
  for _, x in ipairs(xs) do
    wanted[x], oldest = true, math.min(oldest, x.op._order)
  end
  local orders, ancestors = {}, {} -- the ancestors are by their order, since numbers sort fastest
  local function visit(tensor)
    local op = tensor.op
    if
      ancestors[op._order]
      or stops[tensor]
      or op._order <= oldest
      or not derivative.flows_through(tensor)
    then
      return
    end
    ancestors[op._order] = op
    table.insert(orders, op._order)
  end
  for _, y in ipairs(ys) do
    visit(y)
  end
  for _, order in ipairs(orders) do -- grows while it is walked
    local op = ancestors[order]
    for _, input in ipairs(blocks_gradients(op) and {} or op.inputs) do
      visit(input)
    end
  end
  table.sort(orders)

  local between = {}
  for _, order in ipairs(orders) do
    local op, depends = ancestors[order], false
    for _, input in ipairs(op.inputs) do
      depends = depends or (wanted[input] and derivative.flows_through(input))
    end
    if depends and not blocks_gradients(op) then
      table.insert(between, op)
      for _, output in ipairs(op.outputs) do
        wanted[output] = true
      end
    end
  end
  return between, wanted
end

---The set of tensors on the way to the ys that depend on the xs in a way that a gradient can follow.
---@param ys cg.Tensor[]
---@param xs cg.Tensor[]
---@return table<cg.Tensor, boolean>
function M.dependents(ys, xs) return (select(2, M.ops_between(ys, xs, {}))) end

---The set of tensors of a graph that a gradient of the ys can reach.
---@param ys cg.Tensor[]
---@param graph cg.Graph
---@return table<cg.Tensor, boolean>
function M.sources(ys, graph)
  local reached, pending = {}, table.move(ys, 1, #ys, 1, {})
  for _, tensor in ipairs(pending) do -- grows while it is walked
    local op = tensor.op
    if
      not reached[op]
      and op.graph == graph
      and derivative.flows_through(tensor)
      and not blocks_gradients(op)
    then
      reached[op] = true
      table.move(op.inputs, 1, #op.inputs, #pending + 1, pending)
    end
    reached[tensor] = true
  end
  return reached
end

return M
