-- Turns TensorFlow 1's branches and loops into If and While nodes.
--
-- Each Merge of two branches becomes an If, with the nodes that it needs and that no earlier If has. A value of an
-- earlier one, as a gradient needs, is one of that If's optional outputs. A run computes only the results and
-- loop variables that it needs, but all that the If or While takes from outside.
local Body = require("cg.core.body")
local Loop = require("cg.control.loop")
local branches = require("cg.control.branches")
local build = require("cg.core.build")
local dtypes = require("cg.core.dtypes")
local errors = require("cg.core.errors")
local native = require("cg.native")
local routing = require("cg.exchange.routing")
local values = require("cg.control.values")

require("cg.control.loop_gradient")
require("cg.exchange.tensor_array_gradients")

local M = {}

---@param node cg.FileNode
---@param position integer Of one of its inputs.
---@param scope cg.ImportScope
---@return cg.Branch
local function branch(node, position, scope)
  local body, context, edge = Body(scope.graph), node.branches[position], node.inputs[position]
  local inner, controls = scope:inner(body, context), {}
  for _, control in ipairs(node.controls) do
    controls[#controls + 1] = control.context ~= context.sibling and control or nil
  end
  inner:build_for(table.move(controls, 1, #controls, 2, { edge.node }))
  return body:as_default(function()
    local result = body:control_dependencies(
      inner:operations(controls),
      function() return build.op("Identity", { inner:value(edge) }, nil, "result") end
    )
    local index = node.port_count > 1 and build.tensor(position - 1, dtypes.int32, "value_index") or nil
    return { body = body, results = { result, index } }
  end)
end

---@type cg.Translation
function M.Merge(draft, node, scope)
  if not node.branches then return draft:add("Identity") end
  local pred, sides = values.condition(scope:value((routing.pred_of(node.opener, node.branches[1])))), {}
  for position, context in ipairs(node.branches) do
    sides[select(2, routing.pred_of(node.opener, context)) and 1 or 2] = branch(node, position, scope)
  end
  local op = branches.make(pred, sides, scope.graph._names:resolve("If") .. "/", true)
  for _, side in ipairs(sides) do
    for k, result in ipairs(side.results) do
      scope.import.exported[result] = op.outputs[k]
    end
  end
  if node.port_count > 1 then
    return draft:add(
      "IdentityN",
      { op.outputs[1], op.outputs[2] },
      { T = { op.outputs[1].dtype, dtypes.int32 } }
    )
  end
  return draft:add("Identity", { op.outputs[1] })
end

---@type cg.Translation
function M._Signal(draft) return draft:add("Const", {}, { dtype = dtypes.bool, value = native.array(true) }) end

---What holds for a tensor that has one of two shapes.
---@param a? integer[]
---@param b? integer[]
---@return integer[]?
local function either(a, b)
  if not a or not b or #a ~= #b then return nil end
  local dims = {}
  for axis, size in ipairs(a) do
    dims[axis] = size == b[axis] and size or -1
  end
  return dims
end

---The file does not say which sizes of a variable stay as they start, so the body is built for its rank alone.
---@param context cg.Context
---@param scope cg.ImportScope
---@param name string
---@return table<cg.FileNode, cg.Tensor> finals By Merge.
local function build_loop(context, scope, name)
  local loop, variables, nexts, waits, finals = Loop(scope.graph), {}, {}, {}, {}
  local body, condition = scope:inner(loop.body, context), scope:inner(loop.condition, context)
  for k, merge in ipairs(context.merges) do
    local initial = scope:value(merge.inputs[1])
    local dims = initial:_dims()
    for axis in ipairs(dims or {}) do
      dims[axis] = -1
    end
    variables[k], nexts[k] = loop:add(initial, dims), merge.inputs[2].node
    body:note(merge, variables[k].value.op)
    condition:note(merge, loop:tested(variables[k]).op)
    table.move(merge.controls, 1, #merge.controls, #waits + 1, waits)
  end
  body:build_for(nexts)
  condition:build_for({ context.test })
  for k, variable in ipairs(variables) do
    variable.next = body:value(context.merges[k].inputs[2])
    variable.dims = either(variable.initial:_dims(), variable.next:_dims())
  end
  local goes_on = condition:value({ node = context.test, port = 0 })
  scope.graph:control_dependencies(
    scope:operations(waits),
    function()
      loop:finish(
        goes_on,
        scope.graph._names:unique(name) .. "/",
        { required = 0, back_prop = not scope.import.frozen_loops[context.test.def.name] }
      )
    end
  )
  for k, merge in ipairs(context.merges) do
    finals[merge] = variables[k].final
  end
  return finals
end

---@class cg.ImportScope
---@field loops? table<cg.Context, table<cg.FileNode, cg.Tensor>|cg.Error> The results of its loops.

---The first Exit that is needed builds the whole loop.
---@type cg.Translation
function M.Exit(draft, node, scope)
  local context, owner = assert(node.loop), scope
  while owner.context.pred do
    owner = assert(owner.parent)
  end
  owner.loops = owner.loops or {}
  if not owner.loops[context] then
    local frame = draft.name:match("^(.*)/[^/]*$") or draft.name
    scope.graph._names.scope = frame .. "/"
    owner.loops[context] =
      select(2, xpcall(build_loop, errors.note_frames, context, scope, frame .. "/While"))
  end
  local finals = owner.loops[context]
  if type(finals) ~= "table" or errors.is_error(finals) then errors.pass_on(finals) end
  local controls = {}
  for _, control in ipairs(node.controls) do
    controls[#controls + 1] = control.context ~= context and control or nil
  end
  scope.graph._controls = scope:operations(controls)
  return draft:add("Identity", { scope:_reach(finals[node.ends]) })
end

return M
