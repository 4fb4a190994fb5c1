-- A profile as a table of text.
local profile_options = require("cg.profiler.options")
local width = require("cg.console.layout").width

local M = {}

---Three digits, in the largest unit that leaves at least 1.
---@param value number
---@param units string[] Each is 1,000 of the one before.
---@return string
local function scaled(value, units)
  local unit = 1
  while value >= 999.5 and units[unit + 1] do
    value, unit = value / 1000, unit + 1
  end
  local decimals = (value >= 99.95 or unit == 1 and value % 1 == 0) and 0 or value >= 9.995 and 1 or 2
  return ("%." .. decimals .. "f %s"):format(value, units[unit])
end

---@param bytes number
---@return string
function M.bytes(bytes) return scaled(bytes, { "B", "kB", "MB", "GB", "TB" }) end

---@param micros number
---@return string
local function time(micros) return scaled(micros, { "µs", "ms", "s" }) end

---@param number number
---@return string
local function with_commas(number)
  return (("%.0f"):format(number):reverse():gsub("%d%d%d", "%0,"):reverse():gsub("^,", ""))
end

---@type table<string, { title: string, show: (fun(value: number): string), has_share: boolean }>
local COLUMNS = {
  exec_micros = { title = "Time", show = time, has_share = true },
  requested_bytes = { title = "Memory", show = M.bytes, has_share = true },
  parameters = { title = "Parameters", show = with_commas, has_share = true },
  float_ops = { title = "Float ops", show = with_commas, has_share = true },
  definition_count = { title = "Nodes", show = with_commas, has_share = false },
}

---@param lines string[][] The first cell of each is set to the left, the others to the right.
---@return string
local function aligned(lines)
  local widths, out = {}, {}
  for _, cells in ipairs(lines) do
    for k, cell in ipairs(cells) do
      widths[k] = math.max(widths[k] or 0, width(cell))
    end
  end
  for number, cells in ipairs(lines) do
    for k, cell in ipairs(cells) do
      local gap = (" "):rep(widths[k] - width(cell))
      cells[k] = k == 1 and cell .. gap or gap .. cell
    end
    out[number] = table.concat(cells, "  "):gsub(" +$", "") .. "\n"
  end
  return table.concat(out)
end

---@param root cg.ProfileRow
---@param title string That of the first column.
---@param measures string[] As `select` takes them.
---@return string
function M.table(root, title, measures)
  local lines = { { title } }
  for _, measure in ipairs(measures) do
    local column = COLUMNS[profile_options.FIELDS[measure]]
    table.insert(lines[1], column.title)
    if column.has_share then table.insert(lines[1], "Share") end
  end
  local function add_line(label, row, is_rest)
    local cells, is_empty = { label }, true
    for _, measure in ipairs(measures) do
      local field = profile_options.FIELDS[measure]
      local value, whole = row["total_" .. field], root["total_" .. field]
      table.insert(cells, COLUMNS[field].show(value))
      cells[#cells + 1] = COLUMNS[field].has_share
          and ("%.1f%%"):format(whole > 0 and 100 * value / whole or 0)
        or nil
      is_empty = is_empty and value == 0
    end
    if not (is_empty and is_rest) then table.insert(lines, cells) end
  end
  local function add_children(row, indent)
    for _, child in ipairs(row.children) do
      add_line(indent .. child.name:match("[^/]*$"), child)
      add_children(child, indent .. "  ")
    end
    if row._hidden and (row == root or row.children[1]) then
      add_line(indent .. row._hidden.name, row._hidden, true)
    end
  end
  add_children(root, "")
  add_line("Total", root)
  return aligned(lines)
end

return M
