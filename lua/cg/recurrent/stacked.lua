-- A stack of cells as one.
local RNNCell = require("cg.recurrent.cell")
local api = require("cg.core.api")
local build = require("cg.core.build")
local class = require("cg.core.class")
local errors = require("cg.core.errors")
local join = require("cg.ops.join")
local log = require("cg.core.log")
local text = require("cg.core.text")
local variable_scopes = require("cg.variables.scope")

---Each cell takes the output of the one before it. The state is the list of theirs.
---@class cg.MultiRNNCell: cg.RNNCell
---@field cells cg.RNNCell[]
---@field _is_joined boolean
---@overload fun(...: any): cg.MultiRNNCell
local MultiRNNCell = class.new("MultiRNNCell", RNNCell)

---@param cells cg.RNNCell[]
---@param state_is_tuple? boolean If false, the state is one tensor: theirs side by side.
function MultiRNNCell:init(cells, state_is_tuple)
  RNNCell.init(self)
  self.cells, self._is_joined = { unpack(cells) }, state_is_tuple == false
  local sizes, total, positions = {}, 0, {}
  for k = 1, math.max(table.maxn(cells), 1) do
    RNNCell._check(cells[k], ("cells[%d]"):format(k))
    if positions[cells[k]] then
      log.warn(
        "cells %d and %d of this MultiRNNCell are one object, so they share their weights; make a new cell for each layer",
        positions[cells[k]],
        k
      )
    end
    positions[cells[k]], sizes[k] = k, cells[k]:_size("state_size")
    if self._is_joined and type(sizes[k]) ~= "number" then
      errors.raise(
        "ValueError",
        "without state_is_tuple every cell's state must be one tensor, but that of %s is not",
        cells[k]
      )
    end
    total = self._is_joined and total + sizes[k] or 0
  end
  self.state_size, self.output_size = self._is_joined and total or sizes, cells[#cells]:_size("output_size")
end

---@param batch_size cg.TensorLike
---@param dtype cg.DType
---@return any
function MultiRNNCell:zero_state(batch_size, dtype)
  if self._is_joined then return RNNCell.zero_state(self, batch_size, dtype) end
  return build.scope("MultiRNNCellZeroState", batch_size, function()
    local all = {}
    for k, cell in ipairs(self.cells) do
      all[k] = cell:zero_state(batch_size, dtype)
    end
    return all
  end)
end

---@param inputs cg.Nest
---@param state any
---@return any
---@return any
function MultiRNNCell:call(inputs, state)
  if not self._is_joined and not (build.is_list(state) and #state == #self.cells) then
    errors.raise(
      "ValueError",
      "the state of %s is a list of %d, one for each cell, not %s",
      self.name,
      #self.cells,
      text.describe(state)
    )
  end
  local next_states, column = {}, 0
  for k, cell in ipairs(self.cells) do
    variable_scopes._enter("cell_" .. k - 1, {}, function()
      local own = not self._is_joined and state[k]
      if self._is_joined then
        own, column =
          state:slice(":", { from = column, to = column + cell:_size("state_size") }),
          column + cell:_size("state_size")
      end
      inputs, next_states[k] = cell(inputs, own, {})
    end)
  end
  return inputs, self._is_joined and join.concat(next_states, 1) or next_states
end

return { MultiRNNCell = api.publish(MultiRNNCell) }
