-- Notices the Asserts and UPDATE_OPS that a Session leaves out while it trains.
local class = require("cg.core.class")
local lineage = require("cg.core.lineage")
local text = require("cg.core.text")
local warnings = require("cg.core.warnings")

---How many steps of training pass before the warning. Updates belong to every step, while an Assert may be run
---only now and then.
local UPDATE_STEPS, ASSERT_STEPS = 100, 1000

---@class cg.Unrun
---@field asserts cg.Operation[] Those that have not run.
---@field updates cg.Operation[] The same.
---@field steps integer Of training, since the newest of those was made.
---@field _trains table<cg.Operation, boolean> For each fetch that has been looked into.
---@field _trained table<cg.Operation|cg.Variable, boolean> What training runs, and what it changes.
---@field _moved table<cg.Variable, boolean> By the updates that have run.
---@field _finalizer? userdata Calls `finish` when the script ends, or the Session is dropped.
---@overload fun(): cg.Unrun
local Unrun = class.new("Unrun")

function Unrun:init()
  self.asserts, self.updates, self.steps = {}, {}, 0
  self._trains, self._trained, self._moved = {}, {}, {}
end

---@param list cg.Operation[]
---@param op cg.Operation
function Unrun:_expect(list, op)
  table.insert(list, op)
  self.steps = 0
  if self._finalizer then return end
  self._finalizer = newproxy(true)
  getmetatable(self._finalizer).__gc = function() self:finish() end
end

---In a branch, loop or dataset's function, an Assert has done its part if the results wait for it.
---@param op cg.Operation
function Unrun:expect_assert(op)
  local body = op.graph --[[@as cg.Body]]
  for _, needed in ipairs(body ~= body._root and body:needed_by(body.results) or {}) do
    if needed == op then return end
  end
  self:_expect(self.asserts, op)
end

---@param collection any[] UPDATE_OPS.
---@param first_new integer The id of the first node that the Session has not seen.
function Unrun:expect_updates(collection, first_new)
  for _, update in ipairs(collection) do
    local op = class.is(update, "Tensor") and update.op or update
    local is_ours = class.is(op, "Operation") and not op._is_imported and op.graph == op.graph._root
    if is_ours and op._id >= first_new then self:_expect(self.updates, op) end
  end
end

---@param list cg.Operation[]
---@param keeps fun(op: cg.Operation): any
---@return cg.Operation[]
local function filtered(list, keeps)
  local kept = {}
  for _, op in ipairs(list) do
    kept[#kept + 1] = keeps(op) and op or nil
  end
  return kept
end

---Strikes off what a fetch runs.
---@param fetch cg.Operation
---@return boolean trains Whether it changes variables by gradients.
function Unrun:_look_into(fetch)
  local reached, has_gradients, changed = {}, false, {}
  lineage.walk({ fetch }, function(op)
    reached[op] = true
    has_gradients = has_gradients or op._gradient_of ~= nil or op.type:find("Apply") ~= nil
    if op:_takes_variable() then op:_note_changed_variables(changed) end
  end)
  for _, op in ipairs(self.updates) do
    if reached[op] then op:_note_changed_variables(self._moved) end
  end
  self.asserts = filtered(self.asserts, function(op) return not reached[op] end)
  self.updates = filtered(self.updates, function(op) return not reached[op] end)
  local trains = has_gradients and next(changed) ~= nil
  for _, set in ipairs(trains and { reached, changed } or {}) do
    for member in pairs(set) do
      self._trained[member] = true
    end
  end
  return trains
end

---An update is not missed if its layer is no part of the training or is frozen, or if another call moves the averages.
---@param op cg.Operation
---@return boolean
function Unrun:_is_missed(op)
  local call, variables = op._update_of, {}
  if not call then return true end
  op:_note_changed_variables(variables)
  local weights = call.layer.trainable_weights
  local is_learning = weights[1] == nil
  for _, weight in ipairs(weights) do
    is_learning = is_learning or self._trained[weight]
  end
  return self._trained[call.output]
    and call.layer.trainable
    and is_learning
    and not self._moved[next(variables) or op]
end

---@return string
function Unrun:_steps_text() return text.counted(self.steps, "step") .. " of training" end

function Unrun:_warn_of_updates()
  local op = filtered(self.updates, function(update) return self:_is_missed(update) end)[1]
  self.updates = {}
  if not op then return end
  local problem = op._update_of
      and "the UPDATE_OPS of this batch normalization were never run in %s, so its moving averages, which it uses after training, stay as they started"
    or "this member of UPDATE_OPS was never run in %s"
  warnings._warn(
    "updates_not_run",
    { op.defined_at },
    problem:format(self:_steps_text()),
    "Run them with each step: train = cg.group(train, cg.get_collection(cg.GraphKeys.UPDATE_OPS))"
  )
end

function Unrun:_warn_of_asserts()
  for _, op in ipairs(self.asserts) do
    warnings._warn(
      "assert_not_run",
      { op.defined_at },
      ("this Assert was never run in %s, so it has checked nothing"):format(self:_steps_text()),
      "A node runs only if a fetch needs it. Fetch it too, or write: x = cg.control_dependencies({ check }, function() return cg.identity(x) end)"
    )
  end
  self.asserts = {}
end

---@param fetches (cg.Tensor|cg.Operation)[] Of a run that succeeded.
---@return boolean is_counting Whether it was a step of training, and the next one must be noted too.
function Unrun:note_run(fetches)
  if not self.asserts[1] and not self.updates[1] then return false end
  local trains = false
  for _, fetch in ipairs(fetches) do
    local op = fetch.op or fetch
    if self._trains[op] == nil then self._trains[op] = self:_look_into(op) end
    trains = trains or self._trains[op]
  end
  if not trains then return false end
  self.steps = self.steps + 1
  if self.steps == UPDATE_STEPS then self:_warn_of_updates() end
  if self.steps == ASSERT_STEPS then self:_warn_of_asserts() end
  return self.asserts[1] ~= nil or self.updates[1] ~= nil
end

---Warns of what a shorter training has left out.
function Unrun:finish()
  if self.steps == 0 then return end
  self:_warn_of_updates()
  self:_warn_of_asserts()
end

return Unrun
