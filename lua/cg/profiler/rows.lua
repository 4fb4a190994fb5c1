-- Adds up the costs of nodes by op type or by scope, and chooses the rows to show.
local profile_options = require("cg.profiler.options")

local M = {}

---A row of a profile. The totals of a scope are those of all nodes in it, shown or not. Each `total_` field has a
---twin without that prefix, for a node that has the scope's own name.
---@class cg.ProfileRow
---@field name string An op type, or the full name of a scope or node.
---@field total_exec_micros number
---@field total_requested_bytes number The size of the nodes' results.
---@field total_parameters number
---@field total_float_ops number
---@field total_definition_count integer The number of nodes.
---@field children cg.ProfileRow[] Those that are shown.
---@field _hidden? cg.ProfileRow The sum of the children that are not.

local FIELDS = { "exec_micros", "requested_bytes", "parameters", "float_ops", "definition_count" }

---@param name string
---@return cg.ProfileRow
local function new_row(name)
  local row = {}
  row.name, row.children = name, {}
  for _, field in ipairs(FIELDS) do
    row[field], row["total_" .. field] = 0, 0
  end
  return row
end

---@param row table
---@param row_prefix string
---@param source table
---@param source_prefix string
local function add(row, row_prefix, source, source_prefix)
  for _, field in ipairs(FIELDS) do
    row[row_prefix .. field] = row[row_prefix .. field] + source[source_prefix .. field]
  end
end

---@param nodes cg.NodeCost[]
---@param by_scope boolean
---@return cg.ProfileRow
function M.gather(nodes, by_scope)
  local root, rows = new_row("_TFProfRoot"), {}
  for _, node in ipairs(nodes) do
    local row, path = root, by_scope and node.name or node.type
    add(root, "total_", node, "")
    for slash in (path .. "/"):gmatch("()/") do
      local name = path:sub(1, slash - 1)
      if not rows[name] then
        rows[name] = new_row(name)
        table.insert(row.children, rows[name])
      end
      row = rows[name]
      add(row, "total_", node, "")
    end
    add(row, "", node, "")
  end
  return root
end

---Whether a row reaches the thresholds of the options.
---@param row cg.ProfileRow
---@param options cg.ProfileOptions
---@return boolean
function M.is_large_enough(row, options)
  return row.total_exec_micros >= options.min_micros
    and row.total_requested_bytes >= options.min_bytes
    and row.total_parameters >= options.min_params
    and row.total_float_ops >= options.min_float_ops
    and row.total_definition_count >= options.min_occurrence
end

---Sorts the children of a row at all levels, and drops those that are not to be shown.
---@param row cg.ProfileRow
---@param order_by string
---@param depth integer How many levels to keep.
---@param is_shown fun(row: cg.ProfileRow, position: integer): boolean The position is among those shown.
function M.arrange(row, order_by, depth, is_shown)
  local all = depth > 0 and row.children or {}
  local key = order_by ~= "name" and "total_" .. profile_options.FIELDS[order_by]
  table.sort(all, function(a, b)
    if key and a[key] ~= b[key] then return a[key] > b[key] end
    return a.name < b.name
  end)
  row.children = {}
  local hidden, count = new_row(""), 0
  for _, child in ipairs(all) do
    if is_shown(child, #row.children + 1) then
      table.insert(row.children, child)
      M.arrange(child, order_by, depth - 1, is_shown)
    else
      count = count + 1
      add(hidden, "total_", child, "total_")
    end
  end
  hidden.name = ("(%d more)"):format(count)
  row._hidden = count > 0 and hidden or nil
end

return M
