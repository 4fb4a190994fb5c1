-- How each op of a file becomes nodes of ours.
local calls = require("cg.exchange.calls")
local channels_first = require("cg.exchange.translations.channels_first")
local legacy_shapes = require("cg.exchange.translations.legacy_shapes")
local narrow_types = require("cg.exchange.translations.narrow_types")
local op_types = require("cg.exchange.op_types")

---@type table<string, cg.Translation>
local translations = {}
for _, module in ipairs({
  calls,
  require("cg.exchange.raising"),
  require("cg.exchange.translations.arithmetic"),
  require("cg.exchange.translations.batch_norm"),
  require("cg.exchange.translations.block_cells"),
  require("cg.exchange.translations.case"),
  require("cg.exchange.translations.colors"),
  require("cg.exchange.translations.composed"),
  require("cg.exchange.translations.fused"),
  require("cg.exchange.translations.images"),
  require("cg.exchange.translations.input"),
  require("cg.exchange.translations.lists"),
  require("cg.exchange.translations.old_ops"),
  require("cg.exchange.translations.quantized"),
  require("cg.exchange.translations.sources"),
  require("cg.exchange.translations.sparse"),
  require("cg.exchange.translations.variables"),
  (require("cg.exchange.translations.windows")),
}) do
  for op, translation in pairs(module) do
    translations[op] = op ~= "_inline" and translation or nil
  end
end

---@type cg.Translation
local function as_it_is(draft, node) return draft:add(assert(op_types.native_of(node.op))) end

---@type cg.Translation
local function as_call(draft, node) return calls._inline(draft, draft.import.library:get(node.op)) end

---The translations of the ops that have been met, each inside those that adapt the node to it.
---@type table<string, cg.Translation>
local adapted = {}

---@param op string
---@param library cg.Library
---@return cg.Translation?
return function(op, library)
  local translation = not adapted[op] and (translations[op] or op_types.native_of(op) and as_it_is)
  if translation then
    adapted[op] = narrow_types.around(op, legacy_shapes(op, channels_first(op, translation)))
  end
  return adapted[op] or library:has(op) and as_call or nil
end
