-- The commands that show values.
local api = require("cg.core.api")
local errors = require("cg.core.errors")
local format = require("cg.np.format")
local naming = require("cg.debug.graph.naming")
local np = require("cg.np")
local show = require("cg.console.show")
local statistics = require("cg.debug.graph.statistics")
local text = require("cg.core.text")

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
  return { name, datum.op.type, statistics.form(datum.array), statistics.brief(datum.array) }
end

---@type table<string, fun(datum: cg.DebugTensorDatum): number|string>
local SORT_KEYS = {
  timestamp = function() return 0 end,
  dump_size = function(datum) return datum.array and datum.array.size * datum.array.dtype.size or 0 end,
  op_type = function(datum) return datum.op.type end,
  tensor_name = function(datum) return datum.tensor_name end,
}

---@param data cg.DebugTensorDatum[] In the order of their making, which breaks ties.
---@param key string
---@param is_reversed? boolean
local function sort(data, key, is_reversed)
  local key_of, position = SORT_KEYS[api.one_of("-s", key, text.sorted_keys(SORT_KEYS))], {}
  for k, datum in ipairs(data) do
    position[datum] = k
  end
  table.sort(data, function(a, b)
    if is_reversed then
      a, b = b, a
    end
    if key_of(a) ~= key_of(b) then return key_of(a) < key_of(b) end
    return position[a] < position[b]
  end)
end

---@param dump cg.DebugDump
---@param words table
---@param filter? cg.Callable
---@return string[]
function M.list(dump, words, filter)
  local wanted, rows, all, latest = {}, {}, dump:find(filter), {}
  local has_name = naming.matcher(words.n or words[1] or "")
  local has_type = naming.matcher(words.t and words.t:gsub("^%w+$", "^%0$") or "")
  for _, datum in ipairs(all) do
    latest[datum.tensor_name] = (not filter or not latest[datum.tensor_name]) and datum
      or latest[datum.tensor_name]
  end
  local is_narrowed = filter or words.n or words.t or words[1] or words.a
  for _, datum in ipairs(all) do
    local is_listed = latest[datum.tensor_name] == datum and (is_narrowed or datum.op.type ~= "Const")
    local is_named = has_name(datum.tensor_name) or has_name(datum.node_name)
    wanted[#wanted + 1] = is_listed and is_named and has_type(datum.op.type) and datum or nil
  end
  sort(wanted, words.s or "timestamp", words.r)
  for k, datum in ipairs(wanted) do
    rows[k] = M.row(datum)
  end
  local lines, left_out = M.columns(rows), math.max(#rows - (words.a and math.huge or 40), 0)
  lines = table.move(lines, 1, #lines - left_out, 1, {})
  local note = left_out > 0
      and (", %d of them not shown; narrow it with -n, -t or -f, or add -a"):format(left_out)
    or ""
  table.insert(lines, text.counted(#rows, "tensor") .. note)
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
      statistics.form(array),
      which
    ),
  }
  local summary = statistics.summary(array)
  if words.w then
    np.save(words.w, array)
    table.insert(summary, "Written to " .. words.w:gsub("%.npy$", "") .. ".npy")
  end
  if not words.s or array.size == 1 then
    table.insert(
      lines,
      array.dtype.name == "string" and show(array:totable()) or format.tostring(array, words.a)
    )
  end
  return table.move(summary, 1, #summary, #lines + 1, lines)
end

return M
