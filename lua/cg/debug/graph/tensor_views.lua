-- The commands that show values.
local errors = require("cg.core.errors")
local format = require("cg.np.format")
local naming = require("cg.debug.graph.naming")
local np = require("cg.np")
local show = require("cg.console.show")
local statistics = require("cg.debug.graph.statistics")

local M = {}

---Rows of cells as lines, with the columns aligned.
---@param rows string[][]
---@return string[]
function M.columns(rows)
  local WIDEST = 64
  local widths, lines = {}, {}
  for _, row in ipairs(rows) do
    for k, cell in ipairs(row) do
      widths[k] = math.max(widths[k] or 0, math.min(#cell, WIDEST))
    end
  end
  for at, row in ipairs(rows) do
    local cells = {}
    for k, cell in ipairs(row) do
      cells[k] = cell .. (" "):rep(widths[k] - #cell)
    end
    lines[at] = table.concat(cells, "  "):gsub("%s+$", "")
  end
  return lines
end

---@param datum cg.DebugTensorDatum
---@return string[]
function M.row(datum)
  local name = datum.tensor_name .. (datum.number > 0 and " #" .. datum.number or "")
  if not datum.array then return { name, datum.op.type, "", "not kept" } end
  return { name, datum.op.type, statistics._form(datum.array), statistics._brief(datum.array) }
end

---@param dump cg.DebugDump
---@param words table
---@param filter? cg.Callable
---@return string[]
function M.list(dump, words, filter)
  local rows, all, latest = {}, dump:find(filter), {}
  local pattern = naming.pattern(words.n or words[1] or "")
  for _, datum in ipairs(all) do
    latest[datum.tensor_name] = (not filter or not latest[datum.tensor_name]) and datum
      or latest[datum.tensor_name]
  end
  local is_narrowed = filter or words.n or words.t or words[1] or words.a
  for _, datum in ipairs(all) do
    local is_wanted = latest[datum.tensor_name] == datum and (is_narrowed or datum.op.type ~= "Const")
    if is_wanted and datum.tensor_name:find(pattern) and datum.op.type == (words.t or datum.op.type) then
      table.insert(rows, M.row(datum))
    end
  end
  local lines, left_out = M.columns(rows), math.max(#rows - (words.a and math.huge or 40), 0)
  lines = table.move(lines, 1, #lines - left_out, 1, {})
  local note = left_out > 0
      and (", %d of them not shown; narrow it with -n, -t or -f, or add -a"):format(left_out)
    or ""
  table.insert(lines, ("%d tensor%s%s"):format(#rows, #rows == 1 and "" or "s", note))
  return lines
end

---@param array cg.Array
---@param slice string Such as "0:2,1", with NumPy's meaning.
---@return cg.Array
local function sliced(array, slice)
  local axes = {}
  for part in (slice .. ","):gmatch("([^,]*),") do
    table.insert(axes, part)
  end
  return np.asarray((array --[[@as any]]):slice(unpack(axes)), array.dtype)
end

---@param dump cg.DebugDump
---@param words table
---@return string[]
function M.print(dump, words)
  if not words[1] then errors.raise("ValueError", "name a tensor, as in: pt x:0[0:2, 1]") end
  local name, slice = words[1]:match("^(.-)%[(.*)%]$")
  local datum = dump:_datum(name or words[1], words.n)
  local array, count = assert(datum.array), dump._series[datum.tensor_name].count
  array = slice and sliced(array, slice) or array
  local which = count > 1 and (" (value %d of 0 to %d; choose with -n)"):format(datum.number, count - 1) or ""
  local lines = {
    ("%s%s: %s%s"):format(
      datum.tensor_name,
      slice and "[" .. slice .. "]" or "",
      statistics._form(array),
      which
    ),
  }
  if not words.s then
    table.insert(
      lines,
      array.dtype.name == "string" and show(array:totable()) or format.tostring(array, words.a)
    )
  end
  local summary = statistics._summary(array)
  return table.move(summary, 1, #summary, #lines + 1, lines)
end

return M
