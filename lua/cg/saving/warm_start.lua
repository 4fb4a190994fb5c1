-- Initializing variables from a checkpoint, as for training on from another model's weights.
local CheckpointReader = require("cg.saving.reader")
local build = require("cg.core.build")
local errors = require("cg.core.errors")
local files = require("cg.saving.files")
local items_of = require("cg.saving.items")
local mismatch = require("cg.saving.mismatch")
local nodes = require("cg.saving.nodes")
local scopes = require("cg.core.scopes")
local text = require("cg.core.text")

local M = {}

---Adds an item for each global variable in a scope of the graph.
---@param items cg.SavedItem[]
---@param stored_scope string
---@param scope string
local function add_scope(items, stored_scope, scope)
  if not stored_scope:find("/$") then
    local message = "'%s' names no variable of the graph. To map one scope to another, end both with a slash"
    errors.raise("ValueError", message, scope)
  end
  scope = scope == "/" and "" or files.as_folder(scope)
  local variables = scopes.get_collection(scopes.GraphKeys.GLOBAL_VARIABLES, scope)
  if not variables[1] then
    errors.raise("ValueError", "the graph has no variable in the scope '%s'", scope)
  end
  for _, variable in ipairs(variables) do
    local key = (stored_scope == "/" and "" or stored_scope) .. variable.op.name:sub(#scope + 1)
    table.insert(items, { key = key, variable = variable })
  end
end

---Replaces the initializers of variables by ones that read a checkpoint. Call it before making the op that runs them.
---@param ckpt_dir_or_file string The checkpoint's prefix, any of its files, or a folder for its latest.
---@param assignment_map table<string,any> From a key to a Variable or its name, or from a scope such as "old/" to one of the graph. "/" is the root.
function M.init_from_checkpoint(ckpt_dir_or_file, assignment_map)
  local reader, items = CheckpointReader(ckpt_dir_or_file), {}
  if assignment_map[1] ~= nil then
    errors.raise("TypeError", "assignment_map must map the checkpoint's names to variables, not be a list")
  end
  for _, key in ipairs(text.sorted_keys(assignment_map)) do
    local target = assignment_map[key]
    local named = type(target) == "string" and build.graph_of(nil)._by_name[target:gsub(":0$", "")]
    if type(target) == "string" and not (named and named._variable) then
      add_scope(items, key, target)
    else
      table.insert(
        items,
        { key = key, variable = named and named._variable or items_of.as_variable(target, "assignment_map") }
      )
    end
  end
  mismatch.check(reader, items)
  for _, item in ipairs(items) do
    local variable = item.variable
    variable.graph:_outermost(function()
      local value = nodes.stored_values(files.identity(reader.prefix), { item }, "checkpoint_initializer")[1]
      value:set_shape(reader._entries[item.key].shape)
      variable.initial_value, variable.initializer = value, build.node("Assign", { variable, value })
    end)
  end
end

return M
