-- Error objects, and finding the user's line for them.
local frames = require("cg.core.frames")
local native = require("cg.native")

local M = {}

---@class cg.Error
---@field code string Its name in `cg.errors`.
---@field message string
---@field advice? string The last line of the message, if that says what to do.
---@field where? string The "file:line" of the user's call that failed.
---@field node? string The name of the node at fault.
---@field defined_at? string The "file:line" that made that node.
---@field status? integer For "SystemExit", the exit status.
local Error = { __name = "Error" }

---@return string
function Error:__tostring()
  return (self.where and self.where .. ": " or "") .. self.code .. ": " .. self.message
end

---@param a any
---@param b any
---@return string
function Error.__concat(a, b) return tostring(a) .. tostring(b) end

---The public table `cg.errors`.
---@type table<string, string>
M.codes = {}
for code in
  ([[CancelledError UnknownError InvalidArgumentError DeadlineExceededError NotFoundError AlreadyExistsError
     PermissionDeniedError ResourceExhaustedError FailedPreconditionError AbortedError OutOfRangeError
     UnimplementedError InternalError UnavailableError DataLossError UnauthenticatedError
     ValueError TypeError KeyError RuntimeError LookupError NanLossDuringTrainingError SystemExit]]):gmatch(
    "%a+"
  )
do
  M.codes[code] = code
end

local LIBRARY_SOURCE = frames.LIBRARY_SOURCE

---The "file:line" of the innermost call from outside the library. A tail call leaves no frame, so a node made
---by `return cg.add(a, b)` is traced to the line that called that function.
---@return string?
function M.user_line() return native.user_line(LIBRARY_SOURCE) end

---@param code string
---@param message string
---@param op? cg.Operation The node at fault.
---@return cg.Error
function M.new(code, message, op)
  local err = { code = code, message = message, where = M.user_line() }
  if op then
    err.node, err.defined_at = op.name, op.defined_at
  end
  return setmetatable(err, Error)
end
native.shared.make_error = M.new

---@param code string
---@param format string
---@param ... any
function M.raise(code, format, ...) error(M.new(code, format:format(...)), 0) end

---Ends an error's message with a line that says what to do, which a report shows below the source.
---@param err cg.Error
---@param advice? string
---@return cg.Error
function M.advised(err, advice)
  if advice then
    err.message, err.advice = err.message .. "\n  " .. advice, advice
  end
  return err
end

---@param code string
---@param advice? string
---@param format string
---@param ... any
function M.raise_advised(code, advice, format, ...)
  error(M.advised(M.new(code, format:format(...)), advice), 0)
end

---Passes on the results of a native function, or raises its `nil, code, message`.
---@generic T
---@param result T
---@param ... any
---@return T
---@return any ...
function M.check(result, ...)
  if result == nil then error(M.new(...), 0) end
  return result, ...
end

---Passes on the result of a function of Lua's `io` or `os`, or raises its failure.
---@generic T
---@param action string
---@param path string
---@param result? T
---@param _message? string
---@param number? integer
---@return T
function M.check_io(action, path, result, _message, number)
  if not result and number then native.raise_errno(number, action, path) end
  return result
end

---Asks the host to end with this status. Library code never exits, since a test runner may be its host.
---@param status integer
---@param message? string
function M.exit(status, message)
  local err = M.new("SystemExit", message or "")
  err.status = status
  if native.shared.before_exit then native.shared.before_exit(err) end -- the rock's host knows no such error
  error(err, 0)
end

---@param value any
---@return boolean
function M.is_error(value)
  local metatable = type(value) == "table" and getmetatable(value)
  return type(metatable) == "table" and metatable.__name == "Error"
end

---The status that an error made by `exit` asks for; nil for any other value.
---@param err any
---@return integer?
function M.exit_status(err) return M.is_error(err) and err.status or nil end

---The message of an error object, without its place and code; any other value as text.
---@param err any
---@return string
function M.message_of(err) return M.is_error(err) and err.message or tostring(err) end

local noted_error, noted_stack

---If set, `note_frames` calls it with each new error, while the frames that raised that still exist.
---@type fun(err: any)?
M.observer = nil

---An overflow leaves a handler about 40 slots of stack, of which a call of C needs 20. So this has few locals, and
---calls no Lua function.
---@param err string
---@return string
local function note_overflow(err)
  noted_error, noted_stack = err, { all = {}, is_full = true }
  for level = 2, 200 do
    noted_stack.all[level - 1] = debug.getinfo(level, "Sln")
  end
  return err
end
jit.off(note_overflow)

---A message handler for `xpcall` that notes the user's frames, unless the error is only being passed on.
---@param err any
---@return any
function M.note_frames(err)
  local raiser = debug.getinfo(3, "S")
  if rawequal(err, noted_error) and raiser and raiser.source == LIBRARY_SOURCE .. "core/errors.lua" then
    return err
  end
  if type(err) == "string" and err:find("stack overflow$") then return note_overflow(err) end
  local stack = frames.capture(2)
  noted_error, noted_stack = err, stack
  if M.observer then M.observer(err) end
  noted_error, noted_stack = err, stack -- the observer may have met errors of its own
  return err
end

---The stack at the point where this error was raised.
---@param err any
---@return cg.Stack
function M.stack_of(err)
  if not rawequal(err, noted_error) or not noted_stack then return { all = {}, users = {} } end
  noted_stack.users = noted_stack.users or frames.users_among(noted_stack.all)
  return noted_stack
end

---Raises again what `xpcall(body, note_frames)` caught, with the frames that it had.
---@param err any
function M.pass_on(err) error(err, 0) end

---@param cleanup function
---@param succeeded boolean
---@param ... any
---@return any ...
local function finish(cleanup, succeeded, ...)
  cleanup()
  if not succeeded then error((...), 0) end
  return ...
end

---Returns `body(...)`, and calls `cleanup` afterwards, even after an error.
---@param cleanup function
---@param body function
---@param ... any
---@return any ...
function M.finally(cleanup, body, ...) return finish(cleanup, xpcall(body, M.note_frames, ...)) end

---Returns `action()`, and puts `place` before the message of an error in it.
---@param place string
---@param action function
---@return any
function M.at(place, action)
  local succeeded, result = xpcall(action, M.note_frames)
  if succeeded then return result end
  if M.is_error(result) then result.message = place .. ": " .. result.message end
  error(result, 0)
end

---@param object table
---@param field string
---@param previous any
---@param succeeded boolean
---@param ... any
---@return any ...
local function restore_field(object, field, previous, succeeded, ...)
  object[field] = previous
  if not succeeded then error((...), 0) end
  return ...
end

---Returns `body(...)`, with `object[field]` set to `value` meanwhile.
---@param object table
---@param field string
---@param value any
---@param body function
---@param ... any
---@return any ...
function M.with_field(object, field, value, body, ...)
  local previous = object[field]
  object[field] = value
  return restore_field(object, field, previous, xpcall(body, M.note_frames, ...))
end

return M
