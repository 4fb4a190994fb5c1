-- Datasets whose elements come from Lua. As in TensorFlow, three functions start, advance and end a pass, and each
-- calls back into the script.
local Body = require("cg.core.body")
local array = require("cg.core.array")
local build = require("cg.core.build")
local callbacks = require("cg.core.callbacks")
local class = require("cg.core.class")
local derivative = require("cg.ops.derivative")
local dtypes = require("cg.core.dtypes")
local elements = require("cg.data.elements")
local errors = require("cg.core.errors")
local nest = require("cg.core.nest")
local tensor_shape = require("cg.core.tensor_shape")

local M = {}

local SEVERAL = { __is_list = true }

---@param ... any
---@return any element Nil at the end.
local function as_element(...)
  if (...) == nil or select("#", ...) == 1 then return (...) end
  return setmetatable({ ... }, SEVERAL)
end

---@param succeeded boolean
---@param ... any
---@return any ...
local function resumed(succeeded, ...)
  if not succeeded then error((...), 0) end
  return ...
end

---The step of a generic `for`.
---@param iterate cg.Callable
---@param state any
---@param control any
---@return fun(): any
local function stepper(iterate, state, control)
  local function advance(...)
    control = ...
    return as_element(...)
  end
  return function() return advance(iterate(state, control)) end
end

---The steps of a coroutine that has yielded once.
---@param thread thread
---@param ... any What it yielded.
---@return fun(): any
local function from_coroutine(thread, ...)
  local waiting = { ... } ---@type any[]?
  return function()
    if coroutine.status(thread) == "dead" then return nil end
    local element
    if waiting then
      element, waiting = as_element(unpack(waiting)), nil
    else
      element = as_element(resumed(coroutine.resume(thread)))
    end
    if coroutine.status(thread) == "dead" then return nil end
    if element == nil then errors.raise("TypeError", "the generator yielded nil; to end, it must return") end
    return element
  end
end

---The steps of an iterator that has been called once.
---@param iterate cg.Callable
---@param ... any What it gave.
---@return fun(): any
local function from_iterator(iterate, ...)
  local first, step, count = as_element(...), stepper(iterate, nil, (...)), 0
  return function()
    count = count + 1
    if count == 1 then return first end
    local element = step()
    if count == 2 and rawequal(element, first) and (type(first) == "table" or array.is(first)) then
      local advice = "To go through its rows, give each to coroutine.yield, or use from_tensor_slices"
      errors.raise("TypeError", "the generator returns the same list every time, and no iterator. %s", advice)
    end
    return element
  end
end

---@class cg.data.Generator
---@field fn cg.Callable
---@field is_used_up? boolean It proved to be an iterator, which cannot start again.

---Calls the user's function, and sees from what it does which kind it is.
---@param generator cg.data.Generator
---@param ... any Its arguments.
---@return fun(): any step Gives each element, and then nil.
local function start_pass(generator, ...)
  if generator.is_used_up then
    errors.raise(
      "FailedPreconditionError",
      "from_generator was given an iterator, which cannot start a second pass. Give it a function that returns a new one, as in function() return io.lines(path) end"
    )
  end
  local thread = coroutine.create(function(...) return generator.fn(...) end)
  local function classify(...)
    if coroutine.status(thread) == "suspended" then return from_coroutine(thread, ...) end
    if class.is_callable((...)) then return stepper(...) end
    generator.is_used_up = (...) ~= nil
    return from_iterator(generator.fn, ...)
  end
  return classify(resumed(coroutine.resume(thread, ...)))
end

---A function that checks an element from Lua, and gives its components.
---@param made cg.data.Elements
---@return fun(element: any): ...
local function converter(made)
  local types, shapes = nest.flatten(made.output_types), nest.flatten(made.output_shapes)
  for k, shape in ipairs(shapes) do
    shapes[k] = tensor_shape.to_dims(shape) or false
  end
  return function(element)
    if getmetatable(element) == SEVERAL and not build.is_list(made.output_types) then
      local format = "the generator gives %d values at a time, but output_types has one. Note that ipairs gives a "
        .. "position before each value; to make one tensor of several values, put them in a list"
      errors.raise("TypeError", format, #element)
    end
    local parts = elements.parts_of(made.output_types, element, "what the generator gives")
    for k, dtype in ipairs(types) do
      local succeeded, part = pcall(array.from, parts[k], dtype)
      if not succeeded then
        local format = "component %d from the generator is not of its type in output_types, %s: %s"
        errors.raise("InvalidArgumentError", format, k, dtype.name, errors.message_of(part))
      end
      if shapes[k] and not tensor_shape.compatible(part.shape, shapes[k]) then
        local format = "component %d from the generator has shape %s, but output_shapes says %s"
        errors.raise(
          "InvalidArgumentError",
          format,
          k,
          tensor_shape.format(part.shape),
          tensor_shape.format(shapes[k])
        )
      end
      parts[k] = part
    end
    return unpack(parts)
  end
end

---The callbacks, by the attribute of their function. A pass is kept by its Session, under a number.
---@param generator cg.data.Generator
---@param made cg.data.Elements
---@param scope string
---@return table<string, cg.Callback>
local function callbacks_of(generator, made, scope)
  local convert, passes = converter(made), 0
  return {
    init_func = function(session, ...)
      passes = passes + 1
      local number = passes
      callbacks.register(session, scope .. number, start_pass(generator, ...))
      return number
    end,
    next_func = function(session, number)
      local element = session._callbacks[scope .. number](session)
      if element == nil then errors.raise("OutOfRangeError", "the generator has ended") end
      return convert(element)
    end,
    finalize_func = function(session, number)
      callbacks.register(session, scope .. number, nil)
      return number
    end,
  }
end

---Adds the node of the dataset.
---@param fn cg.Callable
---@param made cg.data.Elements
---@param args cg.TensorLike[]
---@return cg.Tensor
function M.add_node(fn, made, args)
  return build.scope("GeneratorDataset", args, function(scope)
    local graph, inputs, input_types, bodies = build.graph_of(nil), {}, {}, {}
    for k, argument in ipairs(args) do
      inputs[k] = build.tensor(argument)
      input_types[k] = inputs[k].dtype
    end
    local by_attribute, number = callbacks_of({ fn = fn }, made, scope), { dtypes.int64 }
    local attributes = elements.attributes(made, { Tnext_func_args = {}, Tfinalize_func_args = {} })
    local function add_function(attribute, parameter_types, result_types)
      local body, parameters, token = Body(graph), {}, scope .. attribute
      for k, dtype in ipairs(parameter_types) do
        parameters[k] = body:new_argument(dtype, nil, "args_" .. k - 1)
      end
      local call = body:as_default(
        function()
          return build.node("PyFunc", { parameters }, { token = token, Tout = result_types }, attribute)
        end
      )
      callbacks.register(graph, token, by_attribute[attribute])
      attributes[attribute], bodies[#bodies + 1] = body:to_function(attribute, parameters, call.outputs), body
    end
    add_function("init_func", input_types, number)
    add_function("next_func", number, attributes.output_types)
    add_function("finalize_func", number, number)
    local op = build.node("GeneratorDataset", { inputs }, attributes, scope)
    op._bodies, op._not_portable = bodies, "it takes its elements from a Lua function"
    return op.outputs[1]
  end)
end

derivative.none("Lua computes its results", "GeneratorDataset", "PyFunc")

return M
