-- How each op of a file becomes nodes of ours.
local calls = require("cg.exchange.calls")
local op_types = require("cg.exchange.op_types")

---@type table<string, cg.Translation>
local translations = {}
for _, module in ipairs({
  calls,
  require("cg.exchange.raising"),
  require("cg.exchange.translations.composed"),
  require("cg.exchange.translations.lists"),
  require("cg.exchange.translations.old_ops"),
  require("cg.exchange.translations.sources"),
  (require("cg.exchange.translations.variables")),
}) do
  for op, translation in pairs(module) do
    translations[op] = op ~= "_inline" and translation or nil
  end
end

---@type cg.Translation
local function as_it_is(draft, node) return draft:add(assert(op_types.native_of(node.op))) end

---@type cg.Translation
local function as_call(draft, node) return calls._inline(draft, draft.import.library:get(node.op)) end

---@param op string
---@param library cg.Library
---@return cg.Translation?
return function(op, library)
  return translations[op] or op_types.native_of(op) and as_it_is or library:has(op) and as_call or nil
end
