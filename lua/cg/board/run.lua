-- A run: the event files of one folder. src/board reads them; this names what it found.
local class = require("cg.core.class")
local errors = require("cg.core.errors")
local escape = require("cg.console.escape")
local native = require("cg.native")

---@class cg.board.Tag
---@field tag string Printable: control characters and bytes that are no UTF-8 are escaped.
---@field name string As it was written.
---@field kind string
---@field plugin string
---@field description string
---@field count integer
---@field version integer
---@field position integer In the native run.

---What is kept of a tag, as lists of one length. Scalars have values; all else has places in files.
---@class cg.board.Points
---@field count integer Kept or not.
---@field steps integer[]
---@field exact_steps? string[] If a step is too large for a Lua number.
---@field wall_times number[]
---@field values number[]
---@field means? number[] If scalars were thinned: the mean of each one's stretch.
---@field files integer[]
---@field offsets integer[]
---@field sizes integer[]

---@class cg.board.Contents
---@field changes integer Grows with each change.
---@field tags cg.board.Tag[] Sorted.
---@field by_key table<string, cg.board.Tag>
---@field notices string[]
---@field start_time? number

---@class cg.board.Run
---@field name string
---@field paths string[] In the order in which they are read.
---@field handle userdata
---@field _contents? cg.board.Contents
---@overload fun(name: string, paths: string[], keeps_all?: boolean, only_tag?: string): cg.board.Run
local Run = class.new("Run")

---Any other plugin is a kind of its own, for which the board has no tab.
local KINDS = {
  ["@graph_def"] = "graph",
  ["@meta_graph_def"] = "graph",
  graph_keras_model = "graph",
  graph_run_metadata_graph = "graph",
  ["@run_metadata"] = "trace",
  graph_run_metadata = "trace",
  [""] = "tensors",
}

---@param name string
---@param paths string[]
---@param keeps_all? boolean No scalar is thinned away.
---@param only_tag? string
function Run:init(name, paths, keeps_all, only_tag)
  self.name, self.paths, self.handle = name, {}, native.new_run(keeps_all, only_tag)
  self:extend(paths)
end

---Adds the paths that are new. False, and no change, unless they all follow those that it has.
---@param paths string[]
---@return boolean
function Run:extend(paths)
  for k, path in ipairs(self.paths) do
    if paths[k] ~= path then return false end
  end
  for k = #self.paths + 1, #paths do
    native.add_run_file(self.handle, paths[k])
    self.paths[k] = paths[k]
  end
  return true
end

---Reads what is new in the files.
---@param seconds? number The longest that it may take.
function Run:read(seconds) native.read_runs({ self.handle }, seconds) end

function Run:close() native.close_run(self.handle) end

---@param paths string[]
---@param files { problem?: string, bad_events: integer, first_bad_offset: integer }[]
---@return string[]
local function notices_of(paths, files)
  local notices = {}
  for k, file in ipairs(files) do
    if file.bad_events > 0 then
      local format = "'%s': skipped %d record%s that hold%s no event, from byte %d"
      local s, verb_s = file.bad_events == 1 and "" or "s", file.bad_events == 1 and "s" or ""
      table.insert(
        notices,
        escape.text(format:format(paths[k], file.bad_events, s, verb_s, file.first_bad_offset))
      )
    end
    if file.problem then
      local rest = file.problem:find("at byte [1-9]%d*") and ". The events before it are read" or ""
      table.insert(notices, escape.text(file.problem .. rest))
    end
  end
  return notices
end

---@param a cg.board.Tag
---@param b cg.board.Tag
---@return boolean
local function comes_first(a, b) return a.tag < b.tag or a.tag == b.tag and a.kind < b.kind end

---@return cg.board.Contents
function Run:contents()
  local changes = native.run_changes(self.handle)
  if self._contents and self._contents.changes == changes then return self._contents end
  local found, files, start_time = native.run_contents(self.handle)
  local tags, by_key = {}, {}
  for position, tag in ipairs(found) do
    tag.position, tag.tag, tag.kind =
      position, escape.text(tag.name), KINDS[tag.plugin] or escape.text(tag.plugin)
    local key = tag.kind .. "\0" .. tag.tag
    -- A MetaGraphDef repeats the graph that is written beside it.
    if tag.count > 0 and not (by_key[key] and tag.plugin == "@meta_graph_def") then by_key[key] = tag end
  end
  for _, tag in pairs(by_key) do
    table.insert(tags, tag)
  end
  table.sort(tags, comes_first)
  self._contents = {
    changes = changes,
    tags = tags,
    by_key = by_key,
    notices = notices_of(self.paths, files),
    start_time = start_time > 0 and start_time or nil,
  }
  return self._contents
end

---@param kind string
---@param name string
---@return cg.board.Tag?
function Run:find(kind, name) return self:contents().by_key[kind .. "\0" .. name] end

---@param tag cg.board.Tag
---@return cg.board.Points
function Run:points(tag) return native.run_points(self.handle, tag.position) end

---@param points cg.board.Points
---@param k integer
---@return string digits
function Run.step_text(points, k)
  return points.exact_steps and points.exact_steps[k] or ("%d"):format(points.steps[k])
end

---Every point of a scalar tag. If some were thinned away, the files are read again.
---@param tag cg.board.Tag
---@return cg.board.Points
function Run:all_points(tag)
  local points = self:points(tag)
  if not points.means then return points end
  local whole = Run(self.name, self.paths, true, tag.name)
  whole:read()
  local same = whole:find(tag.kind, tag.tag)
  points = same and whole:points(same) or points
  whole:close()
  return points
end

---The bytes of a point that is no scalar: a Summary with one value, or the message that its plugin names.
---@param points cg.board.Points
---@param k integer
---@return string
function Run:payload(points, k)
  local path, size = self.paths[points.files[k]], points.sizes[k]
  local file = errors.check_io("read", path, io.open(path, "rb"))
  local bytes = file:seek("set", points.offsets[k]) and file:read(size) or ""
  file:close()
  if #bytes < size then errors.raise("DataLossError", "'%s' has become shorter", path) end
  return bytes
end

---@param points cg.board.Points
---@param k integer
---@return table value A value of a Summary.
function Run:value(points, k) return native.decode("Summary", self:payload(points, k)).value[1] or {} end

return Run
