-- The check that all ranks train one model. Without it, ranks whose gradients merely have the same shapes would go on.
local collectives = require("cg.distribute.collectives")
local text = require("cg.core.text")

---What one rank may add to look at its values.
local OBSERVERS = { Identity = true, Print = true, CheckNumerics = true, EnsureShape = true }

---How many nodes of each type lie between the variables and the loss. The input, which differs by rank, does not count.
---@param loss cg.Tensor
---@param variables cg.Variable[]
---@return table<string, integer>
local function count_nodes(loss, variables)
  local needed, follows_variable, counts = { [loss.op] = true }, {}, {}
  local ops = loss.graph._operations
  for k = #ops, 1, -1 do
    local inputs = needed[ops[k]] and ops[k].inputs or {}
    for position = 1, OBSERVERS[ops[k].type] and math.min(#inputs, 1) or #inputs do
      needed[inputs[position].op] = true
    end
  end
  for _, variable in ipairs(variables) do
    follows_variable[variable.op] = true
  end
  for _, op in ipairs(ops) do
    for _, input in ipairs(needed[op] and op.inputs or {}) do
      follows_variable[op] = follows_variable[op] or follows_variable[input.op]
    end
    if follows_variable[op] and not OBSERVERS[op.type] then counts[op.type] = (counts[op.type] or 0) + 1 end
  end
  return counts
end

---An Operation that fails if the ranks' models differ, or their variables' values.
---@param variables cg.Variable[]
---@param loss? cg.Tensor Without it, a model is only its variables.
---@return cg.Operation
return function(variables, loss)
  local lines = {}
  for k, variable in ipairs(variables) do
    lines[k] = ("the variable '%s', %s %s"):format(variable.op.name, variable.dtype.name, variable.shape)
  end
  local counts = loss and count_nodes(loss, variables) or {}
  for _, op_type in ipairs(text.sorted_keys(counts)) do
    table.insert(lines, text.counted(counts[op_type], op_type .. " node"))
  end
  return collectives._node("AssertRanksAgree", variables, { model = table.concat(lines, "\n") })
end
