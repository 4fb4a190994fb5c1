-- Warnings about input whose position cannot be saved, each once for a Session.
local each = require("cg.data.each")
local log = require("cg.core.log")
local text = require("cg.core.text")

local M = {}

---What each is called, and what to use instead, by a pattern for its op's type.
local SOURCES = {
  { "^GeneratorDataset$", "the Lua generator", "cg.data's other sources can be resumed" },
  { "QueueV2$", "the queue", "a cg.data pipeline can be resumed" },
  { "ReaderV2$", "the reader", "cg.data's readers of files can be resumed" },
  { "^PyFunc$", "the Lua function", "keep its state in Variables" },
}

---@class cg.Operation
---@field _has_no_position? boolean Of a PyFunc: it is known to keep nothing from one call to the next.

---@type table<cg.Session, { nodes_seen: integer, warned: table<string, boolean> }>
local records = setmetatable({}, { __mode = "k" })

---Such as "'name' (defined at train.lua:3)".
---@param graph cg.Graph
---@param name string
---@return string
function M.label(graph, name)
  local op = graph._by_name[name]
  return ("'%s'%s"):format(name, op and op.defined_at and (" (defined at %s)"):format(op.defined_at) or "")
end

---@param graph cg.Graph
---@param warn fun(kind: string, name: string, why: string)
local function find_sources(graph, warn)
  for _, op in ipairs(graph._operations) do
    for _, source in ipairs(SOURCES) do
      if op.type:find(source[1]) and not op._has_no_position then warn(source[2], op.name, source[3]) end
    end
    for _, body in ipairs(op.type ~= "GeneratorDataset" and op._bodies or {}) do
      find_sources(body, warn)
    end
  end
end

---@param session cg.Session
---@param left_out table<string, string> By an iterator's name, why it was not saved.
function M.warn(session, left_out)
  local graph, record = session.graph, records[session] or { nodes_seen = 0, warned = {} }
  records[session] = record
  local function warn(kind, name, why, owner)
    if record.warned[name] then return end
    record.warned[name] = true
    local format = "the position of %s %s is not saved in checkpoints, so a resumed run will start it again and differ "
      .. "from an unbroken one; %s"
    log.warn(format, kind, M.label(owner or graph, name), why)
  end
  if record.nodes_seen < graph._nodes_made then find_sources(graph, warn) end
  record.nodes_seen = graph._nodes_made
  for _, name in ipairs(text.sorted_keys(left_out)) do
    warn("the iterator", name, left_out[name])
  end
  for _, op in ipairs(each.unfinished()) do
    warn("each() over", op.name, "the position of an iterator's get_next() is saved", op.graph)
  end
end

return M
