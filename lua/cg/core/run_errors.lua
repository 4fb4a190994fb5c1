-- Turns a failed run into an error that says what went wrong, where, and what to do.
local array = require("cg.core.array")
local build = require("cg.core.build")
local errors = require("cg.core.errors")
local tensor_shape = require("cg.core.tensor_shape")

local M = {}

---@class cg.FailedRun
---@field code string
---@field message string
---@field culprits cg.Operation[]
---@field fetches (cg.Tensor|cg.Operation)[]
---@field fed cg.Tensor[]
---@field number integer How many runs the Session has started.

---@param op cg.Operation
---@return string
local function origin(op) return op.defined_at and "defined at " .. op.defined_at or "defined by the library" end

---For each node that the fetches need, the first fetch that needs it.
---@param run cg.FailedRun
---@return table<cg.Operation, cg.Tensor|cg.Operation>
local function needed_by(run)
  local fetch_of, is_fed = {}, {}
  for _, tensor in ipairs(run.fed) do
    is_fed[tensor] = true
  end
  for _, fetch in ipairs(run.fetches) do
    local pending = { fetch }
    while #pending > 0 do
      local element = table.remove(pending)
      local op = element.op or element
      if not is_fed[element] and not fetch_of[op] then
        fetch_of[op] = fetch
        table.move(op.inputs, 1, #op.inputs, #pending + 1, pending)
        table.move(op.control_inputs, 1, #op.control_inputs, #pending + 1, pending)
      end
    end
  end
  return fetch_of
end

---A fed placeholder that looks like a later copy of this one: the same name but for the numbers that made it
---unique.
---@param op cg.Operation
---@param fed cg.Tensor[]
---@return cg.Tensor?
local function fed_twin(op, fed)
  local function stem(name) return ((name .. "/"):gsub("_%d+/", "/")) end
  for _, tensor in ipairs(fed) do
    local twin = tensor.op
    local is_named = not stem(op.name):find("^Placeholder/$") or twin.defined_at == op.defined_at
    if is_named and twin._id > op._id and stem(twin.name) == stem(op.name) then return tensor end
  end
end

local TENSORFLOW_TYPE_NAMES = { float32 = "float", float64 = "double" }

---@type table<string, fun(run: cg.FailedRun): string>
local explain = {}

---@param run cg.FailedRun
---@return string
function explain.missing_feeds(run)
  local lines, fetch_of, twin, original = {}, needed_by(run), nil, nil
  for k, op in ipairs(run.culprits) do
    local tensor = op.outputs[1]
    local dims = tensor:_dims()
    lines[k] = ("You must feed a value for placeholder tensor '%s' with dtype %s%s (%s); the fetch '%s' needs it"):format(
      op.name,
      TENSORFLOW_TYPE_NAMES[tensor.dtype.name] or tensor.dtype.name,
      dims and " and shape [" .. table.concat(dims, ","):gsub("%-1", "?") .. "]" or "",
      origin(op),
      (fetch_of[op] or run.fetches[1]).name
    )
    if not twin then
      twin, original = fed_twin(op, run.fed), op
    end
  end
  if twin and original then
    local advice = "You fed '%s' but not '%s', so the model may have been built twice in one graph. Call "
      .. "cg.reset_default_graph() before building it again"
    table.insert(lines, advice:format(twin.op.name, original.name))
  end
  return table.concat(lines, "\n  ")
end

---@param run cg.FailedRun
---@return string
function explain.uninitialized(run)
  local initializer = run.culprits[1].graph._last_initializer
  local lines, any_late, any_local = { run.message .. ". This run needs, uninitialized:" }, false, false
  for _, op in ipairs(run.culprits) do
    local is_local = op._variable and not op._variable._is_global
    local is_late = not is_local and initializer and op._id > initializer._id
    local note = is_local and ", which is no global variable"
      or is_late and ", made after the initializer"
      or ""
    table.insert(lines, ("  %s (%s)%s"):format(op.name, origin(op), note))
    any_late, any_local = any_late or is_late == true, any_local or is_local == true
  end
  if any_late and initializer then
    local advice =
      "The initializer (%s) covers only the variables made before it. Make it last, after the optimizer"
    table.insert(lines, advice:format(origin(initializer)))
  else
    local which = any_local and "cg.global_variables_initializer() and cg.local_variables_initializer()"
    table.insert(lines, "First run " .. (which or "cg.global_variables_initializer()") .. " in this Session")
  end
  return table.concat(lines, "\n  ")
end

---The imported nodes that cannot run, among those that the fetches need and in their bodies.
---@param run cg.FailedRun
---@return cg.Operation[]
local function foreign_nodes(run)
  local ops, found = {}, {}
  for op in pairs(needed_by(run)) do
    table.insert(ops, op)
  end
  for _, op in ipairs(ops) do -- grows while it is walked
    found[#found + 1] = op._foreign and op or nil
    for _, body in ipairs(op._bodies or {}) do
      local inner = body:needed_by(body.results)
      table.move(inner, 1, #inner, #ops + 1, ops)
    end
  end
  table.sort(found, function(a, b) return a._order < b._order end)
  return found[1] and found or run.culprits
end

---@param run cg.FailedRun
---@return string
local function explain_foreign(run)
  local groups, by_cause = {}, {}
  for _, op in ipairs(foreign_nodes(run)) do
    local cause = op.type .. (op._foreign.reason or "")
    by_cause[cause] = by_cause[cause] or {}
    groups[#groups + 1] = not by_cause[cause][1] and by_cause[cause] or nil
    table.insert(by_cause[cause], op)
  end
  local lines = { "this run needs imported nodes that cglua cannot run:" }
  for _, ops in ipairs(groups) do
    local more = #ops > 1 and (" and %d more"):format(#ops - 1) or ""
    table.insert(
      lines,
      ("  %s%s: %s"):format(ops[1]:_label(), more, ops[1]._foreign.reason or "there is no such op")
    )
  end
  table.insert(
    lines,
    "To do without them, feed their results or a later tensor, or replace that with input_map"
  )
  return table.concat(lines, "\n  ")
end

---@param run cg.FailedRun
---@return string
function explain.node(run)
  local op = run.culprits[1]
  if not op then return run.message end
  if op._foreign then return explain_foreign(run) end
  local forward = op._gradient_of
  local place = forward and ("is part of the gradient of %s, %s"):format(forward:_label(), origin(forward))
  return ("%s: %s\n  The node %s"):format(op:_label(), run.message, place or ("was " .. origin(op)))
end

---@param run cg.FailedRun
---@return string
function explain.numerics(run) return ("in run %d, %s"):format(run.number, explain.node(run)) end

---@param fault string See `run` in src/bind/session.c.
---@param run cg.FailedRun
---@return cg.Error
function M.of_run(fault, run) return errors.new(run.code, explain[fault](run), run.culprits[1]) end

---@param given integer[]
---@param wanted integer[]
---@return string
local function shape_advice(given, wanted)
  if #given == #wanted + 1 and tensor_shape.compatible({ unpack(given, 1, #wanted) }, wanted) then
    return ". The tensor has one axis fewer. Lua drops a trailing nil from a shape: write cg.None for an unknown size"
  end
  if #given == #wanted - 1 and tensor_shape.compatible(given, { unpack(wanted, 2) }) then
    return ". To feed a single example, put it in a list of one"
  end
  if #given == 1 and #wanted == 2 and wanted[2] == 1 then
    return ". To make a column of a vector, use :reshape({ -1, 1 })"
  end
  if #given == 1 and #wanted == 2 and given[1] > 0 then
    return ". If these are class numbers, the tensor may want them one-hot"
  end
  return ""
end

---@param tensor cg.Tensor
---@param value any
---@param code string
---@param message string
---@return cg.Error
function M.of_feed(tensor, value, code, message)
  local converted, given = pcall(array.from, value, tensor.dtype)
  if build.is_tensor(value) then
    code, message =
      "TypeError",
      ("The value of a feed cannot be a Tensor, as it is for %s. Run it first"):format(tensor.name)
  elseif converted then
    local wanted = tensor:_dims() or {}
    message = ("Cannot feed value of shape %s for Tensor %s, which has shape %s%s"):format(
      tensor_shape.format(given.shape),
      tensor.name,
      tensor_shape.format(wanted),
      shape_advice(given.shape, wanted)
    )
  else
    message = ("Cannot feed Tensor %s: %s"):format(tensor.name, message)
  end
  return errors.new(code, message .. "\n  The tensor was " .. origin(tensor.op), tensor.op)
end

return M
