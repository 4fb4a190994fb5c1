-- The If op, which holds two bodies and runs one.
--
-- After the results proper, it has an output for each value that its bodies compute on the way, since the gradient
-- needs those and a node cannot gain outputs later. A run computes only the ones that it uses.
local Body = require("cg.core.body")
local IndexedSlices = require("cg.ops.indexed_slices").IndexedSlices
local build = require("cg.core.build")
local class = require("cg.core.class")
local constants = require("cg.ops.constants")
local derivative = require("cg.ops.derivative")
local dtypes = require("cg.core.dtypes")
local gradients = require("cg.autodiff.gradients")
local lists = require("cg.ops.lists")
local snapshots = require("cg.control.snapshots")
local unary = require("cg.ops.unary")

local M = {}

---@class cg.Branch
---@field body cg.Body
---@field results cg.Tensor[] Of the body, one for each output of the op.

---@param dtype cg.DType
---@return cg.Tensor
local function dummy(dtype)
  if dtype == dtypes.variant then return lists.empty(dtypes.float32) end
  if dtype == dtypes.resource then
    return build.op("StackV2", { -1 }, { elem_type = dtypes.float32 }, "unused")
  end
  return build.tensor(dtype == dtypes.string and "" or 0, dtype, "unused")
end

---@param branch cg.Branch
---@param other cg.Branch Gives a dummy for each value that it lacks.
---@param count integer The number of results proper.
local function add_intermediates(branch, other, count)
  local is_result, dummies = {}, {}
  for _, result in ipairs(branch.results) do
    is_result[result] = true
  end
  local kept = { unpack(branch.results, 1, count) }
  local taken = snapshots.take(branch.body, kept)
  for _, op in ipairs(branch.body:needed_by(table.move(taken, 1, #taken, count + 1, kept))) do
    for _, output in ipairs(op.type == "Const" and {} or op.outputs) do
      if not (is_result[output] or Body.is_stand_in(output) or derivative.is_lasting_handle(output)) then
        local dtype = output.dtype
        dummies[dtype] = dummies[dtype] or other.body:as_default(function() return dummy(dtype) end)
        table.insert(branch.results, output)
        table.insert(other.results, dummies[dtype])
      end
    end
  end
end

---Adds the If node.
---@param pred cg.Tensor
---@param branches cg.Branch[] For true and for false, with results of the same types.
---@param scope string Gives the node its name.
---@param is_lazy? boolean Whether even a result proper is computed only if a run uses it.
---@return cg.Operation
function M.make(pred, branches, scope, is_lazy)
  local count = #branches[1].results
  for _, branch in ipairs(branches) do
    branch.results = branch.body:_adopt(branch.results, {})
  end
  add_intermediates(branches[1], branches[2], count)
  add_intermediates(branches[2], branches[1], count)
  local bodies = { branches[1].body, branches[2].body }
  local inputs = Body.captured_by(bodies)
  local attributes = { Tout = {} } ---@type table<string, any>
  for k, result in ipairs(branches[1].results) do
    attributes.Tout[k] = result.dtype
  end
  for k, key in ipairs({ "then_branch", "else_branch" }) do
    attributes[key] =
      branches[k].body:to_function(scope .. key, inputs, branches[k].results, is_lazy and 0 or count)
  end
  return Body.add_holder(bodies, "If", { pred, inputs }, attributes, scope)
end

---The gradients of a branch for the op's inputs, in a new body.
---@param op cg.Operation
---@param forward cg.Body
---@param grads any[]
---@param positions integer[] Of the inputs that want one.
---@return cg.Branch
local function differentiate(op, forward, grads, positions)
  local output_of, ys, grad_ys, xs = {}, {}, {}, {}
  for k = #forward.results, 1, -1 do
    output_of[forward.results[k]] = op.outputs[k]
    if grads[k] and forward.results[k].op.type ~= "Const" then
      ys[#ys + 1], grad_ys[#ys + 1] = forward.results[k], grads[k]
    end
  end
  for k, parameter in ipairs(forward.parameters) do
    output_of[parameter] = op.inputs[k + 1]
  end
  for k, position in ipairs(positions) do
    xs[k] = forward.parameters[position - 1]
  end
  local body = Body(build.graph_of(op.outputs), { body = forward, outside = output_of })
  return { body = body, results = body:as_default(function() return gradients.gradients(ys, xs, grad_ys) end) }
end

---One input's gradient as results of a branch: the tensor, or values and indices if it is to stay sparse.
---@param grad any
---@param input cg.Tensor
---@param is_sparse boolean
---@return cg.Tensor[]
local function as_results(grad, input, is_sparse)
  if not is_sparse then return { grad and grad:_as_tensor() or build.op("ZerosLike", { input }) } end
  if grad then return { grad.values, unary.cast(grad.indices, dtypes.int64) } end
  return { input:slice(":0"), constants.zeros({ 0 }, dtypes.int64) }
end

-- The gradient is another If on the same condition.
derivative.joint("If", function(op, grads, wanted)
  local positions, results, found = {}, {}, {}
  for k = 2, #op.inputs do
    positions[#positions + 1] = wanted[k] and k or nil
  end
  local branches, sparse = {}, {}
  for side = 1, 2 do
    local branch = differentiate(op, op._bodies[side], grads, positions)
    found[side], branches[side] = branch.results, { body = branch.body, results = {} }
  end
  for k, position in ipairs(positions) do
    if found[1][k] or found[2][k] then
      sparse[position] = not class.is(found[1][k], "Tensor")
        and not class.is(found[2][k], "Tensor")
        and op.inputs[position].dtype ~= dtypes.variant
      for side, branch in ipairs(branches) do
        local parts = branch.body:as_default(
          function() return as_results(found[side][k], op.inputs[position], sparse[position]) end
        )
        table.move(parts, 1, #parts, #branch.results + 1, branch.results)
      end
    end
  end
  if next(sparse) == nil then return results end
  local outputs = build.scope(
    "cond",
    op.inputs,
    function(scope) return M.make(op.inputs[1], branches, scope):values() end
  )
  for _, position in ipairs(positions) do
    results[position] = sparse[position] ~= nil and table.remove(outputs, 1)
    if sparse[position] then
      results[position] =
        IndexedSlices(results[position], table.remove(outputs, 1), derivative.shape(op.inputs[position]))
    end
  end
  return results
end)

return M
