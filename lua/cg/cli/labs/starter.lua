-- Makes a starter from a solution.
--
--   -- BEGIN SOLUTION: what to do        becomes   lab.todo("what to do")
--   ...
--   -- END SOLUTION
--
-- If the block has lines "-- STARTER: code", those take the place of the call, and the text becomes a comment.
local errors = require("cg.core.errors")

---@class cg.lab.Block
---@field indent string
---@field task string
---@field line integer
---@field code string[]

---@param block cg.lab.Block
---@param lab_name string How the file calls the module cg.lab.
---@return string[] lines
local function replacement(block, lab_name)
  if not block.code[1] then
    return {
      ("%s%s.todo(%q)"):format(block.indent, lab_name, block.task ~= "" and block.task or "write this part"),
    }
  end
  if block.task ~= "" then table.insert(block.code, 1, block.indent .. "-- TODO: " .. block.task) end
  return block.code
end

---@param source string
---@param path string For errors.
---@return string
return function(source, path)
  local lab_name = source:match("local%s+([%w_]+)%s*=%s*require%W*cg%.lab%f[^%w_.]") or 'require("cg.lab")'
  local lines, number, blocks, block = {}, 0, 0, nil
  local function refuse(problem) errors.raise("ValueError", "%s:%d: %s", path, number, problem) end
  for line in (source:gsub("^\239\187\191", ""):gsub("\r\n?", "\n"):gsub("\n?$", "\n", 1)):gmatch("(.-)\n") do
    number = number + 1
    local indent, comment = line:match("^(%s*)%-%-+%s*(.-)%s*$")
    local task, code =
      (comment or ""):match("^BEGIN SOLUTION:?%s*(.*)"), (comment or ""):match("^STARTER: ?(.*)")
    if task then
      if block then refuse("the block from line " .. block.line .. " has no END SOLUTION") end
      block, blocks = { indent = indent, task = task, line = number, code = {} }, blocks + 1
    elseif (code or comment == "END SOLUTION") and not block then
      refuse("there is no BEGIN SOLUTION before this")
    elseif code and block then
      table.insert(block.code, code == "" and "" or indent .. code)
    elseif comment == "END SOLUTION" and block then
      local new = replacement(block, lab_name)
      lines, block = table.move(new, 1, #new, #lines + 1, lines), nil
    elseif
      line:lower():find("%-%-%s*begin[%s_-]*solution") or line:lower():find("%-%-%s*end[%s_-]*solution")
    then
      refuse("a marker is a line of its own: -- BEGIN SOLUTION: what to do, or -- END SOLUTION") -- else it would leak
    elseif not block then
      table.insert(lines, line)
    end
  end
  if block then refuse("the block from line " .. block.line .. " has no END SOLUTION") end
  if blocks == 0 then refuse("there is no -- BEGIN SOLUTION, so the starter would be the solution") end
  local starter = table.concat(lines, "\n") .. "\n"
  local _, problem = load(starter, "=its starter", "t")
  if problem then errors.raise("ValueError", "%s: a block must hold whole statements: %s", path, problem) end
  return starter
end
