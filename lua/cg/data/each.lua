-- Lua loops over a dataset. They run a copy of its nodes, in a graph and a Session of the dataset's own.
local Graph = require("cg.core.graph").Graph
local Iterator = require("cg.data.iterator")
local Session = require("cg.core.session").Session
local build = require("cg.core.build")
local copying = require("cg.data.copying")
local dtypes = require("cg.core.dtypes")
local elements = require("cg.data.elements")
local errors = require("cg.core.errors")

local M = {}

-- A loop that is left early keeps its iterator, and any open file, until its function is collected.
local ITERATORS_BEFORE_COLLECTING = 16

local ONE_DATASET = elements.declared(dtypes.variant, {})
local run = Session.run

---@class cg.data.Loops
---@field session cg.Session
---@field dataset cg.Tensor The same native dataset in every run, so that it keeps its cache and reshuffles.
---@field iterators { start: cg.Operation, element: cg.Nest }[]
---@field users function[] For each iterator, the loop that has it; weak.

---The datasets that have been looped over.
---@type table<cg.Dataset, true>
local looped = setmetatable({}, { __mode = "k" })

---@param dataset cg.Dataset
---@return cg.data.Loops
local function new_loops(dataset)
  local graph, original = Graph(), dataset._handle.graph._root
  graph._callbacks, graph._names.scope = original._callbacks, "each/"
  local keeper = graph:as_default(function()
    return Iterator._with_factory(ONE_DATASET, function(body)
      local copy = copying.copy_into(
        dataset._handle,
        body,
        "each() runs without a Session, and so without feeds or state"
      )
      local once = build.op("TensorDataset", { { copy } }, { output_shapes = { {} } })
      return build.op("RepeatDataset", { once, -1 }, elements.attributes(ONE_DATASET))
    end)
  end)
  local users = setmetatable({}, { __mode = "v" })
  local session = Session(nil, graph)
  session._is_internal = true
  return { session = session, dataset = keeper:get_next(), iterators = {}, users = users }
end

---The number of an iterator that no loop has, or of the next to be made.
---@param loops cg.data.Loops
---@return integer
local function first_free(loops)
  local number = 1
  while loops.users[number] do
    number = number + 1
  end
  return number
end

---@param loops cg.data.Loops
---@param dataset cg.Dataset
---@return integer
local function free_iterator(loops, dataset)
  if first_free(loops) > ITERATORS_BEFORE_COLLECTING then collectgarbage() end
  local number, graph = first_free(loops), loops.session.graph
  if loops.iterators[number] then return number end
  setmetatable(graph._by_name, nil)
  local iterator = graph:as_default(function() return Iterator._for(dataset) end)
  local start = build.node("MakeIterator", { loops.dataset, iterator._handle })
  loops.iterators[number] = { start = start, element = iterator:get_next() }
  setmetatable(graph._by_name, { __index = dataset._handle.graph._by_name }) -- for the errors of a run
  return number
end

---The function of a `for` loop over a new pass.
---@param dataset cg.Dataset
---@return fun(): any
function M.start(dataset)
  local loops = dataset._loops or new_loops(dataset)
  dataset._loops, looped[dataset] = loops, true
  local number = free_iterator(loops, dataset)
  local iterator = loops.iterators[number]
  local function next_element()
    if loops.users[number] ~= next_element then return nil end
    local succeeded, result = xpcall(run, errors.note_frames, loops.session, iterator.element)
    if succeeded then return result end
    if not (errors.is_error(result) and result.code == "OutOfRangeError") then errors.pass_on(result) end
    loops.users[number] = nil
  end
  loops.users[number] = next_element
  run(loops.session, iterator.start)
  return next_element
end

---@return cg.Operation[]
local function nodes_with_loops()
  local nodes = {}
  for dataset in pairs(looped) do
    if next(dataset._loops.users) then table.insert(nodes, dataset._handle.op) end
  end
  table.sort(nodes, function(a, b) return a.name < b.name end)
  return nodes
end

---The nodes of the datasets that a loop is in the middle of.
---@return cg.Operation[]
function M.unfinished()
  if nodes_with_loops()[1] then collectgarbage() end -- the loop may have been left
  return nodes_with_loops()
end

return M
