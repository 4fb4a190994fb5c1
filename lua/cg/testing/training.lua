-- Assertions about what running an op does.
local cg = require("cg")
local class = require("cg.core.class")
local errors = require("cg.core.errors")
local native = require("cg.native")
local options_of = require("cg.testing.options")
local sessions = require("cg.testing.sessions")

local M = {}

---A loss that differs from run to run, as with dropout, is measured ten times.
---@param run fun(): number
---@return number mean
---@return number variance That of the mean.
local function measure(run)
  local RUNS = 10
  local found = { run(), run() }
  if found[1] == found[2] or found[1] ~= found[1] then return found[1], 0 end
  for k = 3, RUNS do
    found[k] = run()
  end
  local losses = cg.array(found, cg.float64)
  return cg.np.mean(losses), cg.np.var(losses) / (RUNS - 1)
end

---@param loss cg.Tensor
---@param train_op any
---@param options? { feed_dict?: table|function, steps?: integer, below?: number, session?: cg.Session }
---@return boolean
---@return string
function M.loss_falls(loss, train_op, options)
  options = options_of(
    "loss_falls",
    options,
    { feed_dict = "table or function", steps = "whole number above 0", below = "number", session = "table" }
  )
  local graph = sessions.elements(loss, "assert.loss_falls expects the loss first")[1].graph
  sessions.elements(train_op, "assert.loss_falls expects the training op second")
  local steps, feeds = options.steps or 100, options.feed_dict
  local function feeds_at(step) return type(feeds) == "function" and feeds(step) or feeds or {} end
  local before, after, chance = sessions.within(graph, options.session, function(sess)
    local first = feeds_at(1) -- the loss is measured on these both times
    local function run() return cg.np.mean(sess:run(loss, first)) end
    local start, start_variance = measure(run)
    for step = 1, steps do
      sess:run(train_op, step == 1 and first or feeds_at(step))
    end
    local finish, finish_variance = measure(run)
    return start, finish, 3 * math.sqrt(start_variance + finish_variance)
  end)
  local finding = ("In %d steps the loss went from %.6g to %.6g"):format(steps, before, after)
  if options.below and after < before and after >= options.below then
    return false, ("%s, which is not below %g."):format(finding, options.below)
  end
  if after < before and before - after <= chance then
    return false, ("%s, which may be chance: it differs that much from run to run."):format(finding)
  end
  local holds = after < before and after > -math.huge
  return holds, finding .. (holds and "." or ", but it should fall.")
end

---Runs the op once, and sorts the variables' names by whether their bits changed.
---@param assertion string
---@param op any
---@param variables any
---@param options any
---@return string[] changed
---@return string[] kept
local function run_once(assertion, op, variables, options)
  local is_options = type(variables) == "table"
    and not getmetatable(variables)
    and next(variables)
    and not variables[1]
  if is_options and options == nil then
    variables, options = nil, variables
  end
  options = options_of(assertion, options, { feed_dict = "table", session = "table" })
  local graph = sessions.elements(op, ("assert.%s expects an op first"):format(assertion))[1].graph
  variables = variables or graph:get_collection(cg.GraphKeys.TRAINABLE_VARIABLES)
  variables = sessions.elements(variables, ("assert.%s needs some Variables"):format(assertion))
  local changed, kept = {}, {}
  sessions.within(graph, options.session, function(sess)
    local function fingerprint(variable)
      if not class.is(variable, "Variable") then
        errors.raise("TypeError", "%s is no Variable", tostring(variable))
      end
      return native.fingerprint(cg.array(sess:run(variable), variable.dtype))
    end
    local before = {}
    for k, variable in ipairs(variables) do
      before[k] = fingerprint(variable)
    end
    sess:run(op, options.feed_dict or {})
    for k, variable in ipairs(variables) do
      table.insert(fingerprint(variable) == before[k] and kept or changed, variable.op.name)
    end
  end)
  return changed, kept
end

---@param op any
---@param variables? any The trainable ones if left out.
---@param options? { feed_dict?: table, session?: cg.Session }
---@return boolean
---@return string
function M.changes_variables(op, variables, options)
  local changed, kept = run_once("changes_variables", op, variables, options)
  if kept[1] then return false, ("Running the op did not change %s."):format(table.concat(kept, ", ")) end
  return true, ("Running the op changed %s."):format(table.concat(changed, ", "))
end

---@param op any
---@param variables? any The trainable ones if left out.
---@param options? { feed_dict?: table, session?: cg.Session }
---@return boolean
---@return string
function M.keeps_variables(op, variables, options)
  local changed, kept = run_once("keeps_variables", op, variables, options)
  if changed[1] then return false, ("Running the op changed %s."):format(table.concat(changed, ", ")) end
  return true, ("Running the op did not change %s."):format(table.concat(kept, ", "))
end

return M
