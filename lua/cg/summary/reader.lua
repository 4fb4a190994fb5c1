-- Reads event files.
local Summary = require("cg.summary.message")
local native = require("cg.native")

local M = {}

---An iterator over the events of a file. Each has `wall_time` and `step`, and one of `file_version`, `summary`,
---`graph_def`, `tagged_run_metadata` and `session_log`. After the last whole event, a file that is cut short or
---damaged raises a DataLossError that says which, and at what byte.
---@param path string
---@return fun(): table?
function M.summary_iterator(path)
  local offset = 0
  return function()
    local record, next_offset = native.read_record(path, offset)
    if not record then return nil end
    offset = next_offset
    local event = native.decode("Event", record)
    event.summary = event.summary and Summary.FromString(event.summary)
    return event
  end
end

return M
