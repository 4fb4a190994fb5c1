-- The runs under a log folder, kept up to date with the disk.
local Run = require("cg.board.run")
local class = require("cg.core.class")
local escape = require("cg.console.escape")
local folders = require("cg.board.folders")
local json = require("cg.core.json")
local native = require("cg.native")

---@class cg.board.Logdir
---@field path string
---@field runs cg.board.Run[] Sorted by name.
---@field by_name table<string, cg.board.Run>
---@field is_loading boolean The last reading stopped before the end.
---@field _notices cg.board.Notice[] About folders.
---@field _next_search number On the monotonic clock.
---@field _stamps table<cg.board.Run, string> Tell each run from those that had its name, in any process.
---@field _described table<cg.board.Contents, table> Their part of the index, encoded.
---@overload fun(path: string): cg.board.Logdir
local Logdir = class.new("Logdir")

---@param path string
function Logdir:init(path)
  self.path, self.runs, self.by_name, self.is_loading = path, {}, {}, true
  self._notices, self._next_search = {}, 0
  self._stamps, self._described = setmetatable({}, { __mode = "k" }), setmetatable({}, { __mode = "k" })
end

---Looks for new and deleted files. In a large tree it does so less often, to take a tenth of the time at most.
function Logdir:search()
  local start = native.monotonic_seconds()
  if start < self._next_search then return end
  local found, notices = folders.find(self.path)
  local runs, by_name = {}, {}
  for k, folder in ipairs(found) do
    local run = self.by_name[folder.name]
    if not (run and run:extend(folder.paths)) then
      run = Run(folder.name, folder.paths)
      self._stamps[run] = ("%x"):format(native.epoch_micros())
    end
    runs[k], by_name[folder.name] = run, run
  end
  for _, run in ipairs(self.runs) do
    if by_name[run.name] ~= run then run:close() end
  end
  self.runs, self.by_name, self._notices = runs, by_name, notices
  self._next_search = start + 10 * (native.monotonic_seconds() - start)
end

---Reads what is new in the known files.
---@param seconds? number The longest that it may take.
function Logdir:read(seconds)
  local handles = {}
  for k, run in ipairs(self.runs) do
    handles[k] = run.handle
  end
  self.is_loading = not native.read_runs(handles, seconds)
end

---@return cg.board.Notice[]
function Logdir:notices()
  local notices = table.move(self._notices, 1, #self._notices, 1, {})
  for _, run in ipairs(self.runs) do
    for _, text in ipairs(run:contents().notices) do
      table.insert(notices, { run = run.name, text = text })
    end
  end
  return notices
end

---Differs whenever the index does.
---@return string
function Logdir:version()
  local parts = { self.path, tostring(self.is_loading), json.encode(self._notices) }
  for _, run in ipairs(self.runs) do
    table.insert(parts, ("%s.%d"):format(self._stamps[run], native.run_changes(run.handle)))
  end
  return native.md5(table.concat(parts, " "))
end

---@param run cg.board.Run
---@return table
function Logdir:_describe(run)
  local contents, tags = run:contents(), {}
  if self._described[contents] then return self._described[contents] end
  for k, tag in ipairs(contents.tags) do
    tags[k] = {
      tag = tag.tag,
      kind = tag.kind,
      count = tag.count,
      version = ("%s.%d"):format(self._stamps[run], tag.version),
      description = tag.description ~= "" and tag.description or nil,
    }
  end
  local description = { name = run.name, start_time = contents.start_time or json.NULL, tags = tags }
  self._described[contents] = json.verbatim(json.encode(description))
  return self._described[contents]
end

---The runs and their tags, as `Index` in src/web/types.d.ts.
---@return table
function Logdir:index()
  local runs = {}
  for k, run in ipairs(self.runs) do
    runs[k] = self:_describe(run)
  end
  return {
    logdir = escape.text(self.path),
    version = self:version(),
    loading = self.is_loading,
    notices = self:notices(),
    runs = runs,
  }
end

return Logdir
