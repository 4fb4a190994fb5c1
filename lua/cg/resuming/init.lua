-- All that a resumed run needs besides the variables, as extra tensors for a checkpoint. See docs/resuming.md.
local array = require("cg.core.array")
local callbacks = require("cg.core.callbacks")
local dtypes = require("cg.core.dtypes")
local errors = require("cg.core.errors")
local host = require("cg.resuming.host")
local initializers = require("cg.resuming.initializers")
local log = require("cg.core.log")
local native = require("cg.native")
local unsaved = require("cg.resuming.unsaved")

local M = {}

local VERSION = 1
local VERSION_KEY, SESSION_KEY = "_CGLUA_VERSION", "_CGLUA_SESSION"

local LARGE_BYTES = 100e6

---@type table<cg.Session, true>
local warned_of_size = setmetatable({}, { __mode = "k" })

---@param session cg.Session
---@return userdata
local function handle_of(session)
  if not session._handle then errors.raise("RuntimeError", "Attempted to use a closed Session.") end
  return session._handle
end

---The state of the Session's random ops and iterators, of the MNIST readers and of the script's random generators.
---It warns about input whose position cannot be saved.
---@param session cg.Session
---@param options? { input_ended?: boolean } With `input_ended`, the iterators will start from their beginning.
---@return table<string, cg.Array> tensors Under keys that start with `_CGLUA_`.
function M.capture(session, options)
  local input_ended = options and options.input_ended
  local bytes, left_out = native.capture_state(handle_of(session), input_ended, session.graph.seed ~= nil)
  local tensors = { [VERSION_KEY] = array.new({ VERSION }, dtypes.int64), [SESSION_KEY] = bytes }
  host.capture(session, tensors)
  unsaved.warn(session, left_out)
  if bytes.size > LARGE_BYTES and not warned_of_size[session] then
    warned_of_size[session] = true
    local format = "each checkpoint holds %.0f MB of elements that wait in a shuffle or a cache. Rows of from_tensor_slices "
      .. "take no room there, so shuffle before map"
    log.warn(format, bytes.size / 1e6)
  end
  return tensors
end

---@param session cg.Session
---@param name string
---@param reason string
local function report_lost_position(session, name, reason)
  local format =
    "the iterator %s starts from its beginning, since the position in the checkpoint does not fit its input: %s"
  log.warn(format, unsaved.label(session.graph, name), reason)
end

---@param problem string
local function report_unusable(problem)
  local format = "the checkpoint's state of input and random numbers %s. Both start from their beginning; the variables "
    .. "are not affected"
  log.warn(format, problem)
end

---Goes on from what `capture` gave. A checkpoint without that changes nothing, and nor does a damaged state, which
---is a warning. An iterator moves to its position when it is next read, so it may be initialized before or after.
---@param session cg.Session
---@param get_tensor fun(key: string): any The value of a tensor of the checkpoint, or nil.
function M.restore(session, get_tensor)
  local handle, version = handle_of(session), get_tensor(VERSION_KEY)
  if version == nil then return end
  version = array.is(version)
    and version.dtype == dtypes.int64
    and version.ndim == 1
    and version.size == 1
    and version[1]
  if version and version > VERSION then
    return report_unusable(
      ("is of version %d, from a newer cglua; this one reads up to %d"):format(version, VERSION)
    )
  end
  local bytes = version == VERSION and get_tensor(SESSION_KEY)
  local restore_host = array.is(bytes) and host.read(get_tensor)
  if not restore_host then return report_unusable("is damaged") end
  local lacking, code, message = native.restore_state(handle, bytes)
  if code == "DataLossError" then return report_unusable("is damaged") end
  errors.check(lacking, code, message)
  restore_host(session)
  callbacks.register(session, "cg.position_lost", report_lost_position)
  initializers.watch(session)
  for _, path in ipairs(lacking) do
    local format = "the checkpoint has the position of an iterator '%s', which this graph lacks; any that has taken its "
      .. "place starts from its beginning"
    log.warn(format, path)
  end
end

return M
