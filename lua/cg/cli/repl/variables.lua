-- The table of :vars.
local cg = require("cg")
local escape = require("cg.console.escape")
local layout = require("cg.console.layout")
local tensor_shape = require("cg.core.tensor_shape")

---@param count number
---@param noun? string
---@return string
local function counted(count, noun)
  local digits = ("%.0f"):format(count):reverse():gsub("%d%d%d", "%0,"):reverse():gsub("^,", "")
  return noun and ("%s %s%s"):format(digits, noun, count == 1 and "" or "s") or digits
end

---@param rows string[][] Name, shape, type, count and note.
---@return string[]
local function aligned(rows)
  local widths, lines = { 0, 0, 0, 0 }, {}
  for _, row in ipairs(rows) do
    for k, width in ipairs(widths) do
      widths[k] = math.max(width, layout.width(row[k]))
    end
  end
  for at, row in ipairs(rows) do
    for k = 1, 3 do
      row[k] = layout.padded(row[k], widths[k])
    end
    row[4] = (" "):rep(widths[4] - #row[4]) .. row[4]
    lines[at] = table.concat(row, "  ")
  end
  return lines
end

---@param prefix string Only the variables whose names start so.
---@return string
return function(prefix)
  local is_trainable, rows, parameters, others = {}, {}, 0, 0
  for _, variable in ipairs(cg.trainable_variables()) do
    is_trainable[variable] = true
  end
  for _, variables in ipairs({ cg.global_variables(), cg.local_variables() }) do
    for _, variable in ipairs(variables) do
      if variable.name:sub(1, #prefix) == prefix then
        local trains = is_trainable[variable] == true
        local count = variable.shape:is_fully_defined() and tensor_shape.count(variable.shape:as_list())
        parameters = parameters + (trains and count or 0)
        others = others + (not trains and count or 0)
        table.insert(rows, {
          escape.text(variable.op.name),
          tostring(variable.shape),
          variable.dtype.name,
          count and counted(count) or "?",
          not trains and layout.colored("not trainable", "2") or nil,
        })
      end
    end
  end
  if not rows[1] then
    return "The graph has no variables"
      .. (prefix ~= "" and (" whose names start with '%s'."):format(prefix) or ".")
  end
  local lines = aligned(rows)
  local total = counted(#rows, "variable") .. ", " .. counted(parameters, "trainable parameter")
  if others > 0 then total = total .. ", " .. counted(others, "other value") end
  table.insert(lines, layout.colored(total, "1"))
  return table.concat(lines, "\n")
end
