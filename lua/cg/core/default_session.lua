-- The stack of default Sessions, which `eval` and `run` methods use.
local class = require("cg.core.class")
local errors = require("cg.core.errors")

local M = {}

---@type cg.Session[]
local stack = {}

---@return cg.Session?
function M.get() return stack[#stack] end

---@param session cg.Session
function M.push(session) table.insert(stack, session) end

---Removes the topmost entry for this session. An InteractiveSession may be closed out of turn.
---@param session cg.Session
function M.remove(session)
  for k = #stack, 1, -1 do
    if stack[k] == session then
      table.remove(stack, k)
      return
    end
  end
end

function M.close_all()
  for session in M.get do
    session:close()
    M.remove(session)
  end
end

---The given Session, or else the default one.
---@param session? cg.Session
---@return cg.Session
function M.choose(session)
  session = session or M.get()
  if not session then
    errors.raise(
      "ValueError",
      "No default session is registered. Pass { session = sess }, run inside cg.with(sess, ...) or "
        .. "sess:as_default(...), or use cg.InteractiveSession()"
    )
  end
  return assert(session)
end

---Runs one fetch in the given Session, or else in the default one.
---@param fetch any
---@param feed_dict? table
---@param session? cg.Session
---@return any
function M.run(fetch, feed_dict, session)
  if class.is(feed_dict, "Session") then
    errors.raise("TypeError", "the first argument is the feeds; pass the Session as { session = sess }")
  end
  return M.choose(session):run({ fetch }, { feed_dict = feed_dict })[1]
end

return M
