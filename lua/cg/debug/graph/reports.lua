-- What the graph debugger says when it stops.
local api = require("cg.core.api")
local build = require("cg.core.build")
local errors = require("cg.core.errors")
local nest = require("cg.core.nest")
local node_views = require("cg.debug.graph.node_views")
local tensor_views = require("cg.debug.graph.tensor_views")

local M = {}

---@class cg.Breakpoint
---@field source? string Of its condition, if that was typed.

---@param breakpoints cg.Breakpoint[]
---@return string[]
function M.breakpoints(breakpoints)
  local lines = {}
  for k, breakpoint in ipairs(breakpoints) do
    local condition = breakpoint.condition and " if " .. (breakpoint.source or "its condition holds") or ""
    lines[k] = ("Breakpoint %d: %s%s"):format(breakpoint.number, breakpoint.label, condition)
  end
  return lines[1] and lines or { "There is no breakpoint." }
end

---@param things any
---@return string
local function names_of(things)
  local MOST = 8
  local flattens, leaves = pcall(nest.flatten, things)
  local names = {}
  for k, leaf in ipairs(flattens and leaves or {}) do
    names[k] = type(leaf) == "table" and leaf.name or tostring(leaf)
  end
  table.sort(names)
  local more = #names > MOST and (" and %d more"):format(#names - MOST) or ""
  return names[1] and table.concat(names, ", ", 1, math.min(#names, MOST)) .. more or "nothing"
end

---@param debugger cg.GraphDebugger
---@return string[]
function M.request(debugger)
  if not debugger.request then errors.raise("KeyError", "there has been no run yet") end
  local feeds, fed = debugger.request.feeds, {}
  if api.is_options(feeds) then feeds = feeds.feed_dict end
  for key in pairs(build.is_list(feeds) and feeds or {}) do
    table.insert(fed, key)
  end
  return {
    ("Run %d fetches %s; it is fed %s"):format(
      debugger.number,
      names_of(debugger.request.fetches),
      names_of(fed)
    ),
  }
end

---@param lines string[]
---@param data cg.DebugTensorDatum[] The outputs of one node.
local function add_node(lines, data)
  local op, rows = data[1].op, {}
  node_views.add_listing(lines, op, 0)
  for _, datum in ipairs(data) do
    rows[#rows + 1] = datum.array and tensor_views.row(datum) or nil
  end
  for _, line in ipairs(tensor_views.columns(rows)) do
    table.insert(lines, "  " .. line)
  end
end

---@param debugger cg.GraphDebugger
---@param stop cg.DebugStop
---@return string[]
function M.of_stop(debugger, stop)
  local place, lines = errors.user_line() or "the library", {}
  if stop.at == "start" then return { ("%s: %s"):format(place, M.request(debugger)[1]) } end
  if stop.data then
    local op = stop.data[1].op
    lines[1] = ("%s in run %d: %s, %s"):format(
      stop.reason or "Step",
      debugger.number,
      op:_label(),
      node_views.origin(op)
    )
    add_node(lines, stop.data)
    return lines
  end
  local outcome = stop.failure and "failed: " .. errors.message_of(stop.failure) or "has ended."
  lines[1] = ("%s: Run %d %s"):format(place, debugger.number, outcome)
  local passed = debugger.passed
  if passed then
    table.insert(
      lines,
      ("The first value to pass %s is of %s, %s"):format(
        debugger.plan.filter,
        passed.op:_label(),
        node_views.origin(passed.op)
      )
    )
    add_node(lines, { passed })
  end
  return lines
end

return M
