-- One event file in a log folder. Each event is written whole as it is added, and no descriptor is kept.
local class = require("cg.core.class")
local errors = require("cg.core.errors")
local gfile = require("cg.system.gfile")
local log = require("cg.core.log")
local native = require("cg.native")

---@class cg.EventFile
---@field folder string Absolute, so that changing the working folder does not lose it.
---@field suffix string
---@field path string
---@field claim? userdata Tells other writers, in any process, that this one is alive.
---@field graph_def? string Written again if the file has to be replaced.
---@overload fun(folder: string, suffix: string): cg.EventFile
local EventFile = class.new("EventFile")

local last_micros = 0

---@type table<string, boolean>
local warned_folders = {}

---TensorBoard reads a folder's files in the order of their names, so these sort by the time of creation.
---@param suffix string
---@return string
local function new_name(suffix)
  local host, process = native.identity()
  last_micros = math.max(native.epoch_micros(), last_micros + 1)
  local seconds, micros = math.floor(last_micros / 1e6), last_micros % 1e6
  return ("events.out.tfevents.%010d.%s.%06d.%d%s"):format(
    seconds,
    host:gsub("/", "_"),
    micros,
    process,
    suffix
  )
end

---@param event table
---@return string
local function encoded(event)
  event.wall_time = event.wall_time or native.epoch_micros() / 1e6
  return native.encode("Event", event)
end

---@param folder string
---@param suffix string
function EventFile:init(folder, suffix)
  gfile.MakeDirs(folder)
  self.folder, self.suffix = native.real_path(folder), suffix
  self:start()
end

function EventFile:start()
  self:release()
  local claim, is_contested = native.claim_directory(self.folder, not warned_folders[self.folder])
  self.claim = claim
  if is_contested then
    warned_folders[self.folder] = true
    log.warn(
      "another FileWriter is still open on '%s'. TensorBoard may show only the newer one; give each its own folder",
      self.folder
    )
  end
  repeat
    self.path = self.folder .. "/" .. new_name(self.suffix)
  until native.create_file(self.path)
  errors.check(native.append_record(self.path, encoded({ file_version = "brain.Event:2" })))
  if self.graph_def then
    errors.check(native.append_record(self.path, encoded({ graph_def = self.graph_def })))
  end
end

---Starts a new file if this one was deleted.
function EventFile:replace_if_gone()
  if gfile.Exists(self.path) then return end
  log.warn("the event file '%s' was deleted; starting a new one", self.path)
  gfile.MakeDirs(self.folder)
  self:start()
end

---@param event table The fields of an Event; `wall_time` is now if left out.
function EventFile:append(event)
  local record = encoded(event)
  local written, code, message = native.append_record(self.path, record)
  if code == "NotFoundError" then
    self:replace_if_gone()
    written, code, message = native.append_record(self.path, record)
  end
  errors.check(written, code, message)
  self.graph_def = event.graph_def or self.graph_def
end

function EventFile:release()
  if self.claim then native.release_claim(self.claim) end
  self.claim = nil
end

return EventFile
