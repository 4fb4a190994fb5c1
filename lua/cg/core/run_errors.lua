-- Turns a failed run into an error that says what went wrong, where, and what to do.
local errors = require("cg.core.errors")
local numerics_errors = require("cg.core.numerics_errors")

local M = {}

---@class cg.FailedRun
---@field code string
---@field message string
---@field culprits cg.Operation[]
---@field fetches (cg.Tensor|cg.Operation)[]
---@field fed cg.Tensor[]
---@field values any[] Those of `fed`.
---@field number integer How many runs the Session has started.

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

---Each gives what is wrong, and perhaps what to do.
---@type table<string, fun(run: cg.FailedRun): string, string?>
local explain = {}

---@param run cg.FailedRun
---@return string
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
      op:_origin(),
      (fetch_of[op] or run.fetches[1]).name
    )
    if not twin then
      twin, original = fed_twin(op, run.fed), op
    end
  end
  local advice =
    "Give a value for each placeholder that the fetches need: sess:run(fetches, { [placeholder] = value })"
  if twin and original then
    advice = "You fed '%s' but not '%s', so the model may have been built twice in one graph. Call "
      .. "cg.reset_default_graph() before building it again"
    advice = advice:format(twin.op.name, original.name)
  end
  return table.concat(lines, "\n  "), advice
end

local GLOBAL, LOCAL, OWN =
  "cg.global_variables_initializer()", "cg.local_variables_initializer()", "variable.initializer"

---@param op cg.Operation Of an imported variable.
---@return string
local function imported_advice(op)
  for _, variable in ipairs(op.graph._root:get_collection("variables")) do
    if variable == op._variable then
      return "A .meta file holds no values: load them with saver:restore(sess, checkpoint), where saver is the result of cg.train.import_meta_graph"
    end
  end
  return "A GraphDef holds no values of variables. Freeze it before writing it, with "
    .. "cg.graph_util.convert_variables_to_constants; or import the .meta file and restore its checkpoint"
end

---@param op cg.Operation Of a variable.
---@return string initializer What covers it.
---@return cg.Operation? missed The newest such initializer, if it is older than the variable.
local function initializer_of(op)
  local graph, variable = op.graph._root, op._variable
  local kind, newest = GLOBAL, graph._last_initializer
  if variable and not variable._is_global then
    kind, newest = OWN, nil
    for _, other in ipairs(graph:get_collection("local_variables")) do
      if other == variable then
        kind, newest = LOCAL, graph._last_local_initializer
      end
    end
  end
  return kind, newest and newest._order < op._order and newest or nil
end

---@param run cg.FailedRun
---@return string
---@return string
function explain.uninitialized(run)
  local groups, kinds, late = {}, {}, nil -- both lists also find their items by text
  local imported
  for _, op in ipairs(run.culprits) do
    local kind, missed = initializer_of(op)
    local note = ("(%s)%s: covered by %s%s"):format(
      op:_origin(),
      missed and ", made after the initializer" or "",
      missed and "a new " or "",
      kind
    )
    if op._is_imported and kind ~= LOCAL then
      note, imported = ("(%s): imported without its value"):format(op:_origin()), op
    else
      kinds[#kinds + 1], kinds[kind], late = not kinds[kind] and kind or nil, true, late or missed
    end
    if not groups[note] then
      groups[note] = { note = note }
      table.insert(groups, groups[note])
    end
    table.insert(groups[note], op.name)
  end
  local lines = { run.message .. ". This run needs, uninitialized:" }
  for _, group in ipairs(groups) do
    table.insert(lines, ("    %s %s"):format(table.concat(group, ", "), group.note))
  end
  if imported then
    local others = kinds[1] and ". Before that, run " .. table.concat(kinds, " and ") .. " for the others"
      or ""
    return table.concat(lines, "\n"), imported_advice(imported) .. others
  end
  if not late then
    return table.concat(lines, "\n"), "First run " .. table.concat(kinds, " and ") .. " in this Session"
  end
  local advice =
    "The initializer (%s) covers only the variables made before it. Make it last, after the optimizer and any metrics"
  return table.concat(lines, "\n"), advice:format(late:_origin())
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

---By how a kernel's message starts.
local ADVICE = {
  ["^End of sequence"] = "The dataset has no more elements. Add :repeat_(), loop over dataset:each(), or catch this "
    .. "error; cg.with does that for a monitored session",
  ["^out of memory for an? %w+ tensor"] = "If the shape is as you meant it, use smaller batches or a smaller model",
}

---@param run cg.FailedRun
---@return string
---@return string?
function explain.node(run)
  local op = run.culprits[1]
  if not op then return run.message end
  if op._foreign then return explain_foreign(run) end
  local forward = op._gradient_of
  local place = forward and ("is part of the gradient of %s, %s"):format(forward:_label(), forward:_origin())
  local message = ("%s: %s\n  The node %s"):format(
    op:_label(),
    run.message,
    place or ("was " .. op:_origin())
  )
  for start, advice in pairs(ADVICE) do
    if run.message:find(start) then return message, advice end
  end
  return message
end

---@param run cg.FailedRun
---@return string
---@return string?
function explain.numerics(run)
  return ("in run %d, %s"):format(run.number, (explain.node(run))), numerics_errors.advice(run)
end

---@param fault string See `run` in src/bind/session.c.
---@param run cg.FailedRun
---@return cg.Error
function M.of_run(fault, run)
  local message, advice = explain[fault](run)
  return errors.advised(errors.new(run.code, message, run.culprits[1]), advice)
end

return M
