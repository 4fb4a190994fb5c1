-- Lua functions that kernels call in the middle of a run, by a token that is one of their node's attributes.
local errors = require("cg.core.errors")

local M = {}

---Takes the Session and the kernel's arguments, and returns the kernel's results.
---@alias cg.Callback fun(session: cg.Session, ...: any): ...

---Enters a function for all Sessions of a graph, or for one Session.
---@param owner cg.Graph|cg.Session
---@param token string
---@param callback? cg.Callback Nil removes it.
function M.register(owner, token, callback) (owner._root or owner)._callbacks[token] = callback end

---@param session cg.Session
---@param succeeded boolean
---@param ... any
---@return boolean
---@return any ...
local function report(session, succeeded, ...)
  if succeeded then return true, ... end
  local err = ...
  local is_ours, message = errors.is_error(err), select(2, pcall(errors.message_of, err))
  session._callback_failure = { raised = err, message = tostring(message):match("^%Z*"):sub(1, 1000) }
  return false, is_ours and err.code or "UnknownError", session._callback_failure.message
end

---The function that a Session's runs call; see src/bind/host_call.h.
---@param session cg.Session
---@return function
function M.dispatcher(session)
  return function(token, ...)
    local callback = session._callbacks[token] or session.graph._callbacks[token]
    if not callback then return false, "NotFoundError", ("no Lua function is known as '%s'"):format(token) end
    return report(session, xpcall(callback, errors.note_frames, session, ...))
  end
end

---If a run failed with what a callback raised, raises that again, so that it keeps its traceback. A kernel may
---instead handle the failure, or report it in words of its own.
---@param session cg.Session
---@param message string The run's.
function M.raise_if_the_cause(session, message)
  local failure = session._callback_failure
  session._callback_failure = nil
  if failure and failure.message == message then errors.pass_on(failure.raised) end
end

return M
