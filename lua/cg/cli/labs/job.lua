-- One submission being checked, in a process and a scratch folder of its own.
local catalog = require("cg.cli.labs.catalog")
local channel = require("cg.cli.labs.channel")
local class = require("cg.core.class")
local escape = require("cg.console.escape")
local gfile = require("cg.system.gfile")
local native = require("cg.native")
local settings = require("cg.core.settings")

---@class cg.lab.Limits
---@field seconds number
---@field megabytes number
---@field output_kilobytes number
---@field threads integer

---How a job ended.
---@class cg.lab.Ending
---@field outcomes cg.lab.Outcome[] Of the tasks that it finished.
---@field stop? { status: "crashed"|"timed out", reason: string, task?: string } Unless it ran to its end.
---@field seconds number
---@field output string The end of what it printed.

---@class cg.lab.Job
---@field folder string
---@field limits cg.lab.Limits
---@field key string
---@field process userdata
---@field id integer
---@field start number
---@overload fun(lab: cg.lab.Lab, files: table<string, string>, limits: cg.lab.Limits): cg.lab.Job
local Job = class.new("Job")

---@param lab cg.lab.Lab
---@param files table<string, string> The student's. Those of the lab win over any with the same name.
---@param limits cg.lab.Limits
function Job:init(lab, files, limits)
  self.folder, self.limits = native.make_temporary_directory(), limits
  local given = catalog.for_student(lab, files[catalog.WORK])
  local started, err = pcall(function()
    catalog.write(self.folder .. "/lab", catalog.for_student(lab))
    for name, contents in pairs(files) do
      given[name] = given[name] or contents
    end
    catalog.write(self.folder .. "/work", given)
    self.key = channel.open(self.folder)
    local code = ("require(%q)(%q)"):format("cg.cli.labs.child", self.folder)
    local words =
      { "--threads", tostring(limits.threads), "--seed", ("%d"):format(settings.seed or 1), "-e", code }
    self.process, self.id = native.start_cglua(words, self.folder .. "/output")
  end)
  if not started then
    self:abandon()
    error(err, 0)
  end
  self.start = native.monotonic_seconds()
end

---Ends the process, and removes the folder as far as the submission has left it removable.
function Job:abandon()
  if self.process then native.end_process(self.process) end
  pcall(gfile.DeleteRecursively, self.folder)
end

---@param path string
---@param from_end? integer Only this many bytes.
---@return string contents Empty if it cannot be read.
local function peek(path, from_end)
  local file = io.open(path, "rb")
  if not file then return "" end
  if from_end then file:seek("set", math.max(0, (file:seek("end") or 0) - from_end)) end
  local contents = file:read(from_end or "*a")
  file:close()
  return contents or ""
end

---The memory in use by a process and those that it has started. A limit on the address space would not do, since
---OpenBLAS reserves much that it never touches.
---@param id integer|string
---@return number
local function megabytes_of(id)
  local status = peek(("/proc/%s/status"):format(id))
  local total = (
    (tonumber(status:match("VmRSS:%s*(%d+)")) or 0) + (tonumber(status:match("VmSwap:%s*(%d+)")) or 0)
  ) / 1024
  for child in peek(("/proc/%s/task/%s/children"):format(id, id)):gmatch("%d+") do
    total = total + megabytes_of(child)
  end
  return total
end

---@return string? status
---@return string? reason
function Job:_broken_limit()
  local limits = self.limits
  if megabytes_of(self.id) > limits.megabytes then
    return "crashed", ("it used more than %g MB of memory"):format(limits.megabytes)
  end
  if (select(3, pcall(native.stat, self.folder .. "/output")) or 0) > limits.output_kilobytes * 1024 then
    return "crashed", ("it printed more than %g kB"):format(limits.output_kilobytes)
  end
  if native.monotonic_seconds() - self.start > limits.seconds then
    return "timed out", ("it took more than %g s"):format(limits.seconds)
  end
end

---Call this often, since it also enforces the limits.
---@return cg.lab.Ending? ending Nil while it runs.
function Job:poll()
  local OUTPUT_BYTES = 2000
  local exit, status, reason = native.process_ending(self.process), self:_broken_limit()
  if not exit and not status then return nil end
  native.end_process(self.process)
  local ending = { outcomes = {}, seconds = native.monotonic_seconds() - self.start }
  local task, last
  for _, message in ipairs(channel.received(self.folder, self.key)) do
    ending.outcomes[#ending.outcomes + 1], task, last = message.outcome, message.started, message
  end
  if not (last and last.finished) then
    local cause = type(exit) == "string" and "it was ended by a signal: " .. exit
      or ("it exited early, with status %s"):format(exit)
    ending.stop = { status = status or "crashed", reason = reason or cause, task = task }
  elseif last.problem then
    ending.stop = { status = "crashed", reason = last.problem }
  end
  ending.output = escape.text(peek(self.folder .. "/output", OUTPUT_BYTES))
  self:abandon()
  return ending
end

return Job
