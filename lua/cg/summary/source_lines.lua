-- The line that made each node, in the form that a GraphDef holds.
local native = require("cg.native")

local M = {}

---@param path string
---@return string
local function as_utf8(path)
  if native.is_utf8(path) then return path end
  return (path:gsub("[\128-\255]", function(byte) return ("\\x%02x"):format(byte:byte()) end))
end

---@param graph cg.Graph
---@return table debug_info A GraphDebugInfo with one frame for each node, also for those in bodies.
function M.of(graph)
  local files, traces, file_indices, trace_at, is_visited = {}, {}, {}, {}, {}

  ---@param place string
  ---@return table
  local function new_trace(place)
    local file, line = place:match("^(.*):(%d+)$")
    if not file_indices[file] then
      file_indices[file] = #files
      table.insert(files, as_utf8(file))
    end
    trace_at[place] = { file_line_cols = { { file_index = file_indices[file], line = tonumber(line) } } }
    return trace_at[place]
  end

  ---@param holder cg.Graph
  ---@param suffix string
  local function visit(holder, suffix)
    is_visited[holder] = true
    for _, op in ipairs(holder._operations) do
      local place = op.defined_at
      if place then traces[op.name .. suffix] = trace_at[place] or new_trace(place) end
      for _, body in ipairs(op._bodies or {}) do
        if not is_visited[body] then visit(body, "@" .. body.function_name) end
      end
    end
  end

  visit(graph, "")
  return { files = files, traces = traces }
end

return M
