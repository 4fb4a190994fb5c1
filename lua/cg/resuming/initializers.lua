-- Initializers that run after a restore. Those before the first training step only set the script up again, so the
-- restored position replaces their pass, and the random numbers that went into making it are given back.
local callbacks = require("cg.core.callbacks")
local global_steps = require("cg.train.global_step")
local native = require("cg.native")

local M = {}

---@param session cg.Session
---@param initializer cg.Operation
---@param positions table<cg.Operation, integer> Receives those of the random ops that it needs.
local function note_streams(session, initializer, positions)
  local needed, seen = { initializer }, {}
  for _, op in ipairs(needed) do -- the list grows meanwhile
    positions[op] = native.stream_position(session._handle, op._key)
    for _, input in ipairs(op.inputs) do
      if not seen[input.op] then table.insert(needed, input.op) end
      seen[input.op] = true
    end
  end
end

---A function that takes an iterator's name, and puts the streams of its initializers back to where they are now.
---@param session cg.Session
---@return cg.Callback
local function undoer(session)
  local by_iterator = {}
  for _, op in ipairs(session.graph._operations) do
    if op.type == "MakeIterator" then
      local name = op.inputs[2].op.name
      by_iterator[name] = by_iterator[name] or {}
      note_streams(session, op, by_iterator[name])
    end
  end
  return function(running, name)
    for op, position in pairs(by_iterator[name] or {}) do
      native.stream_position(running._handle, op._key, position)
    end
  end
end

---@param session cg.Session
---@param step? cg.Variable
---@return number? value Nil without an initialized global step.
local function value_of(session, step)
  if not step then return nil end
  local succeeded, value = pcall(session.run, session, step)
  if not succeeded and value.code ~= "FailedPreconditionError" then error(value, 0) end
  return succeeded and value or nil
end

---Answers the calls of src/input/iterator.h and src/session/saved_position.h for a Session that was just restored.
---@param session cg.Session
function M.watch(session)
  local step = global_steps.get_global_step(session.graph)
  local restored_step = value_of(session, step)
  callbacks.register(session, "cg.restart_undone", undoer(session))
  callbacks.register(
    session,
    "cg.training_has_resumed",
    function(running) return restored_step ~= nil and value_of(running, step) ~= restored_step end
  )
end

return M
