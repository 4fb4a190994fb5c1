-- Printing values in the middle of a run.
local build = require("cg.core.build")
local checks = require("cg.ops.checks")
local cond = require("cg.control.cond")
local control = require("cg.ops.control")
local errors = require("cg.core.errors")
local text = require("cg.core.text")

local M = {}

---@param input cg.Tensor
---@param data any[]|function
---@param attributes table<string, any>
---@param name? string
---@return cg.Tensor
local function add_print(input, data, attributes, name)
  local items = type(data) == "function" and data() or data
  if not build.is_list(items) then
    errors.raise("TypeError", "the function given as 'data' must return a list, not %s", text.describe(items))
  end
  local op = build.node("Print", {
    input,
    checks._shown(items --[[@as any[] ]]),
  }, attributes, name)
  if (attributes._every_n or 1) > 1 then
    op._not_portable = "not as it runs here, since it has no every_n and will print each time"
  end
  return op.outputs[1]
end

---A Tensor with the value of `input_`. Each run that computes it writes a line to standard error: the message, and
---then each of `data` in brackets. So use the result in the place of `input_`, or nothing is printed.
---
---    local x = cg.constant({ 1, 2, 3, 4 })
---    x = cg.Print(x, { x, cg.reduce_sum(x) }, "x and its sum: ") -- x and its sum: [1 2 3...][10]
---    print(cg.Session():run(x[2])) --> 2
---@param input_ cg.TensorLike
---@param data any[]|function The tensors to show, or a function that makes that list. What such a function makes is computed only where `when` holds.
---@param message? string
---@param first_n? integer The most lines that a Session prints; any number if left out or negative.
---@param summarize? integer How many elements of each tensor to show: 3 if left out, and -1 for all.
---@param name? string
---@param every_n? integer Prints the first time, and then once in this many times.
---@param when? cg.TensorLike One bool. Where it is false nothing is printed, nor counted for `first_n` and `every_n`.
---@return cg.Tensor
function M.Print(input_, data, message, first_n, summarize, name, every_n, when)
  if every_n and every_n < 1 then
    errors.raise("ValueError", "every_n must be at least 1, not %d", every_n)
  end
  local attributes = { message = message, first_n = first_n, summarize = summarize, _every_n = every_n }
  return build.scope(name or "Print", { input_, data, when }, function(scope)
    local input = build.tensor(input_, nil, "input")
    if when == nil then return add_print(input, data, attributes, scope) end
    -- The result does not come through the branch, so that its gradient is the input's own, and may be sparse.
    local printed = cond.cond(
      when,
      function() return add_print(input, data, attributes).op end,
      control.no_op
    )
    return control._after(printed, input, scope)
  end)
end

return M
