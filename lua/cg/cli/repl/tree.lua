-- The tree of :graph: nodes under their name scopes, in the order in which they were made.
local errors = require("cg.core.errors")
local escape = require("cg.console.escape")
local layout = require("cg.console.layout")
local text = require("cg.core.text")

local M = {}

local USUAL_LINES, MOST_CHILDREN = 40, 200

---A name: that of a node, of a scope, or of both.
---@class cg.repl.Branch
---@field label string The last part of the name.
---@field path string
---@field op? cg.Operation
---@field children cg.repl.Branch[]
---@field inside integer How many nodes are under it.
---@field is_open? boolean

---@param graph cg.Graph
---@return table<string, cg.repl.Branch> branches By name; the root's is "".
function M.branches(graph)
  local root = { label = "", path = "", children = {}, inside = 0 }
  local branches = { [""] = root }
  for _, op in ipairs(graph:get_operations()) do
    local branch = root
    for label, stop in op.name:gmatch("([^/]+)()") do
      local path = op.name:sub(1, stop - 1)
      if not branches[path] then
        branches[path] = { label = label, path = path, children = {}, inside = 0 }
        table.insert(branch.children, branches[path])
      end
      branch.inside, branch = branch.inside + 1, branches[path]
    end
    branch.op = op
  end
  return branches
end

---Opens scopes level by level, the smallest first, while the tree stays short. That of a variable stays closed.
---@param top cg.repl.Branch
local function open_what_fits(top)
  local level, lines = { top }, 0
  while level[1] do
    table.sort(
      level,
      function(a, b) return a.inside < b.inside or (a.inside == b.inside and a.path < b.path) end
    )
    local below = {}
    for _, branch in ipairs(level) do
      local is_variable = branch.op and branch.op._variable
      if branch == top or (not is_variable and lines + #branch.children <= USUAL_LINES) then
        branch.is_open, lines = true, lines + #branch.children
        table.move(branch.children, 1, #branch.children, #below + 1, below)
      end
    end
    level = below
  end
end

---@param op cg.Operation
---@return string Its inputs, without the scope that they share with it.
local function inputs_text(op)
  local scope, names = op.name:match("^.*/") or "", {}
  local function add(mark, name)
    table.insert(names, mark .. (name:sub(1, #scope) == scope and name:sub(#scope + 1) or name))
  end
  for _, input in ipairs(op.inputs) do
    add("", input.op._is_read and input.op.inputs[1].op.name or input.name:gsub(":0$", ""))
  end
  for _, control in ipairs(op.control_inputs) do
    add("^", control.name)
  end
  return names[1] and "<- " .. table.concat(names, ", ") or ""
end

---@param branch cg.repl.Branch
---@param start string What stands before its label.
---@param width integer
---@return string
local function line_of(branch, start, width)
  local op, label = branch.op, escape.text(branch.label) .. (branch.children[1] and "/" or "")
  local parts = { start .. (branch.children[1] and layout.colored(label, "1") or label) }
  if op then
    local shape = op.outputs[1] and " " .. tostring(op.outputs[1].shape) or ""
    table.insert(parts, layout.colored(escape.text(op.type), "36") .. shape)
  end
  if branch.children[1] and not branch.is_open then
    table.insert(parts, "[" .. text.counted(branch.inside, "node") .. "]")
  end
  local line, inputs = table.concat(parts, "  "), op and escape.text(inputs_text(op)) or ""
  local room = width - layout.width(line) - 2
  if #inputs > room then inputs = room >= 10 and inputs:sub(1, room - 3) .. "..." or "" end
  return inputs == "" and line or line .. "  " .. layout.colored(inputs, "2")
end

---@param branch cg.repl.Branch
---@param indent string
---@param width integer
---@param lines string[]
local function add_children(branch, indent, width, lines)
  for k, child in ipairs(branch.is_open and branch.children or {}) do
    if k > MOST_CHILDREN then
      return table.insert(lines, ("%s└─ ... %d more"):format(indent, #branch.children - MOST_CHILDREN))
    end
    local is_last = k == #branch.children
    table.insert(lines, line_of(child, indent .. (is_last and "└─ " or "├─ "), width))
    add_children(child, indent .. (is_last and "   " or "│  "), width, lines)
  end
end

---@param graph cg.Graph
---@param scope string "" for the whole graph.
---@return string
function M.text(graph, scope)
  local branches, width = M.branches(graph), layout.size() - 1
  local top = branches[scope:gsub("/+$", ""):gsub(":%d+$", "")]
  if not top then
    local suggestion = text.suggestion(scope, text.sorted_keys(branches))
    errors.raise("NotFoundError", "the graph has no scope or node '%s'%s", scope, suggestion)
  end
  if top.inside == 0 and not top.op then return "The graph is empty." end
  open_what_fits(top)
  top.label = top.path
  local count = text.counted(top.inside, "node")
  local lines = { top.path == "" and "graph of " .. count or line_of(top, "", width) }
  add_children(top, "", width, lines)
  return table.concat(lines, "\n")
end

return M
