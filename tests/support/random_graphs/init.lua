-- Seeded random graphs, for comparing ways to run them.
local Builder = require("support.random_graphs.builder")
local cg = require("cg")
local text = require("cg.core.text")

local M = {}

-- Random graphs make these mistakes on purpose.
cg.warnings.disable("column_broadcast")
cg.warnings.disable("probabilities_as_logits")

local WEIGHTS = { binary = 7, smooth = 4, kinked = 3, dense = 5, reduce = 3, reshape = 2, select = 2 }
local MOVES = {}
for _, moves in ipairs({
  require("support.random_graphs.elementwise"),
  (require("support.random_graphs.structured")),
}) do
  for _, name in ipairs(text.sorted_keys(moves)) do
    for _ = 1, WEIGHTS[name] or 1 do
      table.insert(MOVES, moves[name])
    end
  end
end

local GRADIENT_SCALE = 8

-- A scalar that weighs each element of the last values differently; nil if none has a safe gradient.
local function loss_of(g)
  local terms = {}
  for _, value in ipairs(g.values) do
    local dtype = value.tensor.dtype
    if
      dtype.is_floating
      and not (value.kinked or value.is_input)
      and (not value.is_used or g:chance(0.05))
    then
      local step = 1 / (8 * math.max(value.scale, 1) * math.sqrt(Builder.count(value.shape) + 1))
      table.insert(terms, cg.reduce_sum(value.tensor * g:array(value.shape, dtype, step, 0)))
    end
  end
  return terms[1] and cg.add_n(terms)
end

local OPTIMIZERS = {
  function() return cg.train.GradientDescentOptimizer(0.05) end,
  function() return cg.train.MomentumOptimizer(0.05, 0.5) end,
  function() return cg.train.AdamOptimizer(0.05, { epsilon = 0.1 }) end, -- a small one would magnify rounding
}

-- Adds to the case what changes the variables: an optimizer's step, or assignments.
local function add_updates(g, case, loss)
  local pairs_to_apply = {}
  for _, value in ipairs(loss and (g.drifts or g:chance(0.5)) and g.variables or {}) do
    local gradient = case.gradients[value]
    pairs_to_apply[#pairs_to_apply + 1] = gradient and { gradient, value.variable } or nil
  end
  if pairs_to_apply[1] then
    table.insert(case.updates, g:choice(OPTIMIZERS)():apply_gradients(pairs_to_apply))
    for run = 2, g.drifts and 0 or Builder.RUNS do -- back to values that are not rounded
      for _, value in ipairs(g.variables) do
        table.insert(case.loads[run], { value.variable, value.make() })
      end
    end
    return true
  end
  for _, value in ipairs(g.variables) do
    if g:chance(0.5) then
      local new = g:feed(cg.placeholder(g.dtype, value.shape), value.make)
      local assigned = g:choice({ cg.assign, cg.assign_add })(value.variable, cg.abs(-new))
      table.insert(case.updates, assigned.op)
      table.insert(case.optional, { tensor = assigned * 2 + value.tensor, scale = value.scale })
    end
  end
end

local function grow(g)
  for _ = 1, g:pick(2, 14) do
    g:choice(MOVES)(g)
  end
  local case = { feeds = g.feeds, results = {}, optional = {}, updates = {}, loads = {}, gradients = {} }
  for run = 1, Builder.RUNS do
    case.loads[run] = {}
  end
  local loss, inputs, tensors = g:chance(0.7) and loss_of(g), {}, {}
  for _, value in ipairs(g.values) do
    local is_float = value.tensor.dtype.is_floating
    table.insert((not value.is_used or g:chance(0.05)) and case.results or case.optional, value)
    if is_float and not g.has_specials and g:chance(0.3) then
      local summary = cg.summary.histogram("histogram", value.tensor)
      table.insert(case.optional, { tensor = summary, histogram_of = value })
    end
    if is_float and value.is_input and (value.variable or g:chance(0.3)) then
      inputs[#inputs + 1], tensors[#tensors + 1] = value, value.tensor
    end
  end
  for k, gradient in ipairs(loss and tensors[1] and cg.gradients(loss, tensors) or {}) do
    case.gradients[inputs[k]] = gradient
  end
  local trains = add_updates(g, case, loss)
  for _, input in ipairs(inputs) do
    local gradient = case.gradients[input]
    local list = trains and input.variable and case.optional or case.results
    list[#list + 1] = gradient and { tensor = gradient, scale = GRADIENT_SCALE } or nil
  end
  case.variables = cg.global_variables()
  cg.group(cg.global_variables_initializer(), { name = "initialize" })
  return case
end

-- The case of a seed. It has
--   graph      with a node "initialize"
--   feeds      for each run
--   loads      for each run, a list of { variable, the value to load before it }
--   updates    ops that change the `variables`, for every run
--   results    values to fetch, as { tensor, scale }, the scale being what rounding errors are relative to
--   optional   more of them: those in between, and summaries, which have `histogram_of` instead of a scale
--   chance     a seeded function(probability)
function M.build(seed)
  local graph = cg.Graph()
  return graph:as_default(function()
    cg.set_random_seed(seed)
    local g = Builder.new(seed)
    local case = grow(g)
    case.graph = graph
    function case.chance(probability) return g:chance(probability) end
    return case
  end)
end

local function describe_input(input)
  local value = input.op.type == "Const" and input:_value()
  if value and value.size <= 4 then return (tostring(value):gsub("%s+", " ")) end
  return input.value_index == 0 and input.op.name or input.name
end

-- The nodes of a case, a line each, without those that `gradients` made.
function M.describe(case)
  local lines, shapes, marks = {}, {}, {}
  for _, list in ipairs({ "optional", "results" }) do
    for _, value in ipairs(case[list]) do
      shapes[value.tensor] = value.shape and "{" .. table.concat(value.shape, ", ") .. "}"
      marks[value.tensor.op] = list == "results" and " fetched" or nil
    end
  end
  for _, op in ipairs(case.graph:get_operations()) do
    local output, words = op.outputs[1], {}
    local is_inline = op.type == "Const" and describe_input(output) ~= op.name
    if not (is_inline or op.name:find("^gradients/") or op.name:find("^Variable[_%d]*/[Ai]")) then
      for k, input in ipairs(op.inputs) do
        words[k] = describe_input(input)
      end
      local attributes = op:_attrs()
      for _, name in ipairs({ "transpose_a", "transpose_b", "keep_dims", "ksize", "strides", "padding" }) do
        local value = attributes[name]
        value = type(value) == "table" and "{" .. table.concat(value, ", ") .. "}" or value
        words[#words + 1] = value and ("%s=%s"):format(name, value) or nil
      end
      local note = output and ("  -- %s %s"):format(output.dtype.name, shapes[output] or output.shape) or ""
      note = note .. (output and case.feeds[1][output] ~= nil and " fed" or "") .. (marks[op] or "")
      table.insert(lines, ("%s = %s(%s)%s"):format(op.name, op.type, table.concat(words, ", "), note))
    end
  end
  return table.concat(lines, "\n")
end

return M
