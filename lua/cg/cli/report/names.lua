-- Explains names that turned out to be nil: misspelt ones, and those that belong to Python.
local class = require("cg.core.class")
local frames = require("cg.core.frames")
local scenes = require("cg.cli.report.scene")
local sources = require("cg.core.sources")
local text = require("cg.core.text")

local M = {}

local PYTHON_VALUES = {
  None = "Python's None is cg.None here; Lua reads `None` as a variable that is nil.",
  True = "Python's True is `true` in Lua, which reads `True` as a variable that is nil.",
  False = "Python's False is `false` in Lua, which reads `False` as a variable that is nil.",
}

local PYTHON_GLOBALS = {
  tf = 'The module is called cg here: write `cg.` for `tf.`, after local cg = require("cg").',
  cg = 'Start the script with: local cg = require("cg")',
  np = "NumPy's part is played by cg.np: write local np = cg.np",
  range = "Lua counts with: for i = 1, n do ... end",
  len = "The length of a list or an Array is #a, and that of a Tensor is x.shape[1].",
  enumerate = "Lua numbers the items of a list with: for i, item in ipairs(list) do ... end",
  zip = "Lua has no zip: for i = 1, #a do ... a[i], b[i] ... end",
  str = "Python's str is tostring in Lua.",
  int = "Python's int is math.floor in Lua; for a Tensor, cg.cast(x, cg.int32).",
  float = "Python's float is tonumber in Lua; for a Tensor, cg.cast(x, cg.float32).",
  self = "`self` exists only in a function that is defined with a colon: function Class:name(...)",
}
PYTHON_GLOBALS.xrange, PYTHON_GLOBALS.numpy = PYTHON_GLOBALS.range, PYTHON_GLOBALS.np

local MOVED = {
  contrib = "What cglua has of tf.contrib is in cg.layers, cg.nn.rnn_cell and cg.losses; see docs/from-tensorflow.md.",
  keras = "There is no Keras; layers are in cg.layers.",
  compat = "cg is TensorFlow 1 already: leave out `compat.v1`.",
  GradientTape = "Gradients are nodes of the graph: use cg.gradients(loss, variables) or optimizer:minimize(loss).",
}

local PYTHON_METHODS = {
  append = "To add to a list, write table.insert(list, value).",
  items = "To go through a table, write: for key, value in pairs(t) do ... end",
}

---@param value any
---@return boolean
function M.is_namespace(value)
  if type(value) ~= "table" then return false end
  local cg = require("cg")
  for _, member in pairs(cg) do
    if rawequal(member, value) then return not class.is_class(value) and not value.__name end
  end
  return rawequal(value, cg)
end

---The public names that a table or object answers to.
---@param owner any
---@return string[]
local function members_of(owner)
  local found, metatable = {}, getmetatable(owner)
  local holders = { type(owner) == "table" and owner or type(owner) == "string" and string or {} }
  if type(metatable) == "table" and rawget(metatable, "__load_all") then metatable.__load_all() end
  if scenes.kind_of(owner) then
    table.insert(holders, { shape = true, dtype = true, name = true, size = true })
  end
  if scenes.kind_of(owner) == "Array" then table.insert(holders, require("cg.np")) end
  local parent = class.is_class(owner) and owner or metatable
  while type(parent) == "table" do
    table.insert(holders, parent)
    parent = rawget(parent, "__parent")
  end
  for _, holder in ipairs(holders) do
    for _, key in ipairs(text.sorted_keys(holder)) do
      found[#found + 1] = not key:find("^_") and scenes.member(owner, key) ~= nil and key or nil
    end
  end
  return found
end

---@param key string
---@param candidates string[]
---@return string?
local function near(key, candidates)
  local nearest, is_near = text.nearest(key, candidates)
  local start = #key > 4 and 0 or #key > 2 and 1 or 2 -- any two short names are near, so these must start alike
  local is_telling = (nearest or ""):sub(1, start):lower() == key:sub(1, start):lower()
    and (#key > 1 or #(nearest or "") == 1)
  if is_near and is_telling then return nearest end
  for _, candidate in ipairs(#key > 2 and candidates or {}) do
    local initials = candidate:gsub("([^_])[^_]*_?", "%1")
    if initials == key:lower() or (#key > 3 and candidate:lower():sub(1, #key) == key:lower()) then
      return candidate
    end
  end
end

---The full name of a member of `cg` or of one of its parts.
---@param key string
---@return string?
local function elsewhere(key)
  local cg = require("cg")
  if cg[key] ~= nil then return "cg." .. key end
  if cg["reduce_" .. key] then return "cg.reduce_" .. key end
  for _, part in ipairs({ "nn", "layers", "train", "losses", "metrics", "summary", "data", "image", "linalg" }) do
    if cg[part][key] ~= nil then return ("cg.%s.%s"):format(part, key) end
  end
  return cg.nn.rnn_cell[key] and "cg.nn.rnn_cell." .. key or nil
end

---@param name string
---@param key string
---@return string?
local function tensor_advice(name, key)
  if key == "numpy" or key == "item" or key == "totable" or key == "tolist" then
    return ("A Tensor has no value until it is run: sess:run(%s) gives one."):format(name)
  end
  if key == "backward" then return "To train, run the op that optimizer:minimize(loss) gives." end
  local function_name =
    elsewhere(({ T = "transpose", astype = "cast", dot = "matmul", view = "reshape" })[key] or key)
  return function_name and ("Ops are functions: write %s(%s, ...)."):format(function_name, name)
end

---@param owner any
---@param name string How the line spells the owner.
---@param mark string "." or ":".
---@param key string
---@return string
local function missing_member(owner, name, mark, key)
  local is_namespace, nearest = M.is_namespace(owner), near(key, members_of(owner))
  local is_object = not is_namespace and getmetatable(owner) ~= nil and type(owner) ~= "string"
  local subject = is_object and ("%s is %s, which"):format(name, text.describe(owner)) or name
  local moved = is_namespace and elsewhere(key)
  local advice = is_namespace and MOVED[key]
    or nearest and nearest:lower() == key:lower() and ("Did you mean %s%s%s?"):format(name, mark, nearest)
    or moved and ("Did you mean %s?"):format(moved)
    or scenes.kind_of(owner) == "Tensor" and tensor_advice(name, key)
    or not is_namespace and PYTHON_METHODS[key]
    or nearest and ("Did you mean %s%s%s?"):format(name, mark, nearest)
  return ("%s has no '%s'.%s"):format(subject, key, advice and " " .. advice or "")
end

---@param key string
---@param visible cg.Visible
---@return string
local function missing_global(key, visible)
  if PYTHON_GLOBALS[key] or PYTHON_VALUES[key] then return PYTHON_GLOBALS[key] or PYTHON_VALUES[key] end
  local global = near(key, members_of(visible.globals))
  local is_chance = #key <= 4 and type(scenes.member(visible.globals, global or "")) == "function" -- as `load` is for `loss`
  local nearest = near(key, text.sorted_keys(visible.named)) or not is_chance and global
  nearest = nearest or math[key] and "math." .. key or #key > 2 and elsewhere(key) or nil
  local advice = nearest and ("Did you mean %s?"):format(nearest)
    or "A `local` is known only below its line, and inside its own block or function."
  return ("Nothing is called '%s' here, so it is nil. %s"):format(key, advice)
end

---For a name that was last assigned as in `_, loss = sess:run({ train, loss })`.
---@param key string
---@param place? string
---@return string?
local function unpacking_advice(key, place)
  local source, last = (place or ""):match("^(.*):(%d+)$")
  local lines = source and sources.lines(source) or {}
  for number = math.min(tonumber(last) or 0, #lines), 1, -1 do
    local targets, value = scenes.code_of(lines[number]):match("([%w_][%w_,%s]*)=([^=].*)")
    local at = targets and targets:find("%f[%w_]" .. key .. "%f[^%w_]")
    if at then
      local session = targets:sub(1, at):find(",") and value:match("^%s*([%w_.]+):run%s*[({]")
      local advice =
        "'%s' is nil, since a run gives one table for several fetches. Write: %s= unpack(%s:run(...))"
      return session and advice:format(key, targets, session)
    end
  end
end

---@param mention cg.Mention
---@param scene cg.Scene
---@return string
local function why_nil(mention, scene)
  local owner = mention.owner
  if owner then
    return missing_member(owner.value, owner.text, mention.is_method and ":" or ".", mention.key)
  end
  local unpacking = unpacking_advice(mention.key, scene.place)
  if unpacking then return unpacking end
  if mention.is_global then return missing_global(mention.key, scene.visible) end
  return ("'%s' is nil here. If a function gave it, check that the function ends with `return`."):format(
    mention.key
  )
end

---For a method of a value that has no name, as in `f():method()`.
---@param scene cg.Scene
---@param key string
---@return string?
local function missing_method(scene, key)
  for _, value in ipairs(scene.visible.unnamed) do
    local is_object = type(getmetatable(value)) == "table" and rawget(getmetatable(value), "__name")
    if is_object and scenes.member(value, key) == nil then
      return (missing_member(value, "x", ":", key):gsub("^x is", "It is called on"):gsub("mean x:", "mean :"))
    end
  end
end

---Says which name on the line is nil, if the error is about a nil.
---@param scene cg.Scene
---@return string?
function M.explain_nil(scene)
  local message = scene.message
  local role, key = message:match("(%a+) '([%w_]+)' %(a nil value%)$")
  if not (message:find("%f[%w]nil%f[%W]") and not message:find("trailing nil")) then return nil end
  for _, mention in ipairs(scene.mentions) do
    local is_tested = mention.after:find("^%s*or%s") or mention.after:find("^%s*and%s")
    local is_suspect = key and mention.key == key or not key and not is_tested
    if is_suspect and mention.is_known and mention.value == nil then return why_nil(mention, scene) end
  end
  if role == "global" then return missing_global(key, scene.visible) end
  if role == "method" then return missing_method(scene, key) end
  for _, mention in ipairs(scene.mentions) do
    local is_argument = type(mention.value) == "function" and mention.after:find("^%b()%s*[,)}]")
    local info = is_argument and debug.getinfo(mention.value, "S")
    if info and info.what == "Lua" and not frames.is_library(info.source) then
      return ("Perhaps %s(...) gave nil: check that it ends with `return`."):format(mention.text)
    end
  end
  if scene.code:find("%[%s*0%s*%]") then return "Lua's lists count from 1: the first item is list[1]." end
  if scene.code:find("%[%s*%-%d+%s*%]") then
    return "Lua has no negative index: the last item is list[#list]."
  end
end

---Lua drops an entry whose value is nil, so a feed of nil looks like a missing one.
---@param scene cg.Scene
---@return string?
function M.explain_nil_feed(scene)
  for _, mention in ipairs(scene.message:find("^You must feed") and scene.mentions or {}) do
    local fed = "%]%s*=%s*" .. mention.text:gsub("%p", "%%%0") .. "%s*[,;}]"
    if mention.is_known and mention.value == nil and scene.code:find(fed) then
      return ("A feed of nil is no feed. %s"):format(why_nil(mention, scene))
    end
  end
end

---Says that Python's None, True or False is nil in Lua, which goes unnoticed where nil is allowed.
---@param code string
---@param visible cg.Visible
---@return string?
function M.explain_python_value(code, visible)
  for word in (" " .. code):gmatch("[^%w_.:](%u%l+)%f[^%w_]") do
    local is_defined = visible.named[word] or scenes.member(visible.globals, word) ~= nil
    if PYTHON_VALUES[word] and not is_defined then return PYTHON_VALUES[word] end
  end
end

return M
