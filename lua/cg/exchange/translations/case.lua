-- The translation of Case, which picks one of several functions by number, into a tree of Ifs.
local Body = require("cg.core.body")
local Library = require("cg.exchange.library")
local branches = require("cg.control.branches")
local build = require("cg.core.build")
local errors = require("cg.core.errors")
local tools = require("cg.exchange.translations.tools")

local M = {}

---The results of the branch among `first` to `last` that `index` names, from 0.
---@param draft cg.Draft
---@param names string[]
---@param index cg.Tensor
---@param first integer
---@param last integer
---@param graph cg.Graph
---@return cg.Tensor[]
local function chosen(draft, names, index, first, last, graph)
  if first == last then
    local arguments = table.move(draft.inputs, 2, #draft.inputs, 1, {})
    local results, effects = Library.call(draft.import.library:get(names[first + 1]), arguments, graph, draft)
    if #results ~= #draft:attr("Tout", "types") then
      errors.raise("ValueError", "its branches do not fit its outputs")
    end
    return graph:as_default(function()
      return graph:control_dependencies(
        effects,
        function() return build.node("IdentityN", { results[1] and results or { true } }).outputs end
      )
    end)
  end
  local middle, sides = math.floor((first + last) / 2), {}
  for k, range in ipairs({ { first, middle }, { middle + 1, last } }) do
    local body = Body(graph)
    sides[k] = { body = body, results = chosen(draft, names, index, range[1], range[2], body) }
  end
  local count = #sides[1].results
  return graph:as_default(function()
    local op = branches.make(index:less_equal(middle), sides, graph._names:resolve("If") .. "/")
    return table.move(op.outputs, 1, count, 1, {})
  end)
end

---A number that no branch has picks the last.
---@type cg.Translation
function M.Case(draft)
  local names, index = draft:attr("branches", "functions"), draft.inputs[1]
  if not (index and names[1]) then errors.raise("ValueError", "it needs an index and a branch") end
  tools.will_add(draft, 10 * #names)
  index = build.op("SelectV2", { index:less(0), #names - 1, index })
  return tools.finish(draft, chosen(draft, names, index, 0, #names - 1, draft.graph))
end
M.StatelessCase = M.Case

return M
