-- Explains errors that come from a habit of Python's: using a Tensor as a value, or a dot for a colon.
local class = require("cg.core.class")
local names = require("cg.cli.report.names")
local scenes = require("cg.cli.report.scene")
local text = require("cg.core.text")

local COMPARISONS = { ["<"] = "less", ["<="] = "less_equal", [">"] = "greater", [">="] = "greater_equal" }
local MATH_NAMES = { max = "maximum", min = "minimum", fmod = "mod" }

---@param name string
---@return string
local function run_first(name)
  return ("%s is a Tensor, which has no value until it is run: use the result of sess:run(%s)."):format(
    name,
    name
  )
end

---@param scene cg.Scene
---@return string?
local function unknown_size(scene)
  return scene.code:find("shape")
      and "A size that is known only in a run is cg.None in `shape`; cg.shape(x) gives it as a Tensor."
    or nil
end

---@param scene cg.Scene
---@return string?
local function comparison(scene)
  local is_objects = scene.message:find("table") or scene.message:find("userdata")
  if not (is_objects and scene.message:find("^attempt to compare")) then return nil end
  local kind, name = scenes.operand(scene)
  local op = COMPARISONS[scene.code:match("[<>]=?")] or "less"
  if not kind then return unknown_size(scene) end
  if kind == "Array" then
    return ("Lua's < and > give one boolean. To compare an Array's elements, write a:%s(b)."):format(op)
  end
  local advice = ("Lua's < and > cannot make a Tensor: write cg.%s(x, y)."):format(op)
  if scene.code:find("%f[%w_]if%s") or scene.code:find("%f[%w_]while%s") then
    advice = advice
      .. (" To decide in the graph use cg.cond or cg.where; to decide in Lua, compare sess:run(%s)."):format(
        name
      )
  end
  return advice
end

---@param scene cg.Scene
---@return string?
local function wanted_a_number(scene)
  local callee = scene.message:match("^bad argument #%d+ to '([%w_]+)' %(%a+ expected, got [tu]")
  local kind, name = scenes.operand(scene)
  if not callee or not kind then return nil end
  if
    kind == "Tensor"
    and scene.message:find("got userdata")
    and (scene.code:find(":run%W") or scene.code:find(":eval%W"))
  then
    kind, name = "Array", "result" -- the Tensor on the line has been run
  end
  local op = MATH_NAMES[callee] or callee
  if math[callee] and (kind == "Array" and require("cg.np") or require("cg"))[op] then
    local message = "math.%s takes Lua numbers. For %s, write %s.%s(%s%s)."
    local article, space = unpack(kind == "Array" and { "an Array", "cg.np" } or { "a Tensor", "cg" })
    return message:format(callee, article, space, op, name, MATH_NAMES[callee] and ", y" or "")
  end
  if kind == "Tensor" then return run_first(name) end
  return ("%s is an Array, not one number: take an element, as in %s[1], or show it with tostring or %%s."):format(
    name == "result" and "The result" or name,
    name
  )
end

---@param scene cg.Scene
---@return string?
local function text_operation(scene)
  if scene.message:find("^attempt to concatenate.*table value") then
    local kind, name = scenes.operand(scene, scene.message:match("'([%w_]+)'"))
    return kind and run_first(name)
      or "`..` joins only strings and numbers: put tostring() around anything else."
  end
  if not scene.message:find("^attempt to perform arithmetic on.* string value") then return nil end
  if scene.code:find('""%s*%%') then return 'Lua formats with ("%d of %d"):format(a, b), not with %.' end
  return scene.code:find("+", 1, true) and "Lua joins strings with `..`, not with +." or nil
end

---@param scene cg.Scene
---@return string?
local function loop(scene)
  local kind, name = scenes.operand(scene)
  if scene.message:find("^'for' .* must be a number") then
    return kind == "Tensor" and run_first(name) .. " For a loop in the graph, use cg.while_loop."
      or unknown_size(scene)
  end
  if not (scene.message:find("^attempt to call a %a+ value") and scene.code:find("%f[%w_]for%s.-%sin%s")) then
    return nil
  end
  if kind == "Tensor" then
    return ("A Tensor cannot be looped over. Use ipairs(cg.unstack(%s)) or cg.map_fn, or run it first."):format(
      name
    )
  end
  if kind then
    return ("To go through an Array, write: for i = 1, #%s do ... %s[i] ... end"):format(name, name)
  end
  return "To go through a list, write: for _, item in ipairs(list) do ... end"
end

---@param scene cg.Scene
---@return string?
local function called_a_value(scene)
  local role, key = scene.message:match("^attempt to call (%a+) '([%w_]+)' %(a [^n]")
  for _, mention in ipairs(key and scene.mentions or {}) do
    if mention.key == key and scenes.kind_of(mention.value) == "Tensor" and role ~= "method" then
      local feeds = mention.value.op and mention.value.op.type == "Placeholder"
      local advice = feeds and "To give it a value, feed it: sess:run(fetches, { [%s] = value })."
        or "To compute it, write sess:run(%s)."
      return ("%s is a Tensor, not a function. " .. advice):format(mention.text, mention.text)
    elseif mention.key == key and mention.owner then
      return ("'%s' is a field, not a method: write %s.%s, without parentheses."):format(
        key,
        mention.owner.text,
        key
      )
    end
  end
end

---@param scene cg.Scene
---@return string?
local function dot_for_colon(scene)
  local key = scene.message:match("([%w_]+) is a method of")
  for _, mention in ipairs(key and scene.mentions or {}) do
    local owner = mention.key == key and mention.owner
    if owner and class.is_class(owner.value) then
      local message = "%s is the class itself. Make an object first, with parentheses: %s(...)"
      return message:format(owner.text, owner.value.__name == owner.key and owner.text or owner.value.__name)
    elseif owner and not mention.is_method then
      return ("Write %s:%s(...), not %s(...)."):format(owner.text, key, mention.text)
    end
  end
end

---@param scene cg.Scene
---@return string?
local function colon_for_dot(scene)
  for _, mention in ipairs(scene.mentions) do
    local owner = mention.is_method and mention.value ~= nil and mention.owner
    if
      owner and (names.is_namespace(owner.value) or class.is_class(owner.value) and mention.key ~= "extend")
    then
      return ("Write %s.%s(...) with a dot: a colon passes %s itself as the first argument."):format(
        owner.text,
        mention.key,
        owner.text
      )
    end
  end
end

---@param scene cg.Scene
---@return string?
local function equality(scene)
  local sign = scene.message:find("bool") and scenes.operand(scene) == "Tensor" and scene.code:match("[=~]=")
  local message =
    "Lua's %s only tells whether two Tensors are the same object. For their elements, write cg.%s(x, y)."
  return sign and message:format(sign, sign == "==" and "equal" or "not_equal") or nil
end

---@param scene cg.Scene
---@return string?
local function left_uncalled(scene)
  for _, mention in ipairs(scene.message:find("not a function") and scene.mentions or {}) do
    if type(mention.value) == "function" and mention.after:find("^%s*[,)}]") then
      return ("%s is %s: call it, as in %s()."):format(
        mention.text,
        text.describe(mention.value),
        mention.text
      )
    end
  end
end

---Each gives advice or nil. The first that has any is the one to show.
---@type (fun(scene: cg.Scene): string?)[]
return {
  dot_for_colon,
  names.explain_nil_feed,
  names.explain_nil,
  comparison,
  wanted_a_number,
  text_operation,
  loop,
  called_a_value,
  colon_for_dot,
  equality,
  left_uncalled,
}
