-- Explains a value that does not fit the tensor that it is fed for.
local array = require("cg.core.array")
local build = require("cg.core.build")
local errors = require("cg.core.errors")
local tensor_shape = require("cg.core.tensor_shape")

local M = {}

---@param value any An Array.
---@param most number
---@return boolean
local function has_whole_numbers_up_to(value, most)
  if value.size == 0 or not (value.dtype.is_floating or value.dtype.is_integer) then return false end
  return value:min() >= 0 and value:max() <= most and (value % 1):max() == 0
end

---@param value any An Array.
---@return boolean
local function is_one_hot(value)
  if value.shape[#value.shape] < 2 or not has_whole_numbers_up_to(value, 1) then return false end
  local sums = value:reshape({ -1, value.shape[#value.shape] }):sum(1)
  return sums:min() == 1 and sums:max() == 1
end

---@param value cg.Array
---@param wanted integer[]
---@return string?
local function shape_advice(value, wanted)
  local given, classes = value.shape, wanted[#wanted]
  local is_longer = #given == #wanted + 1 and tensor_shape.compatible({ unpack(given, 1, #wanted) }, wanted)
  if #given > 1 and (is_longer or #given == #wanted and classes == 1) and is_one_hot(value) then
    return "These look like one-hot rows, but the tensor takes class numbers. Feed labels:argmax(-1), or read the data without one_hot"
  end
  if is_longer and #given > 1 and given[#given] == 1 then
    return "Drop the value's last axis with :squeeze(-1). Or if the shape ended in nil, which Lua drops, write cg.None"
  end
  if is_longer then
    return "The tensor has one axis fewer. Lua drops a trailing nil from a shape: write cg.None for an unknown size"
  end
  if #given == 1 and #wanted == 2 and classes == 1 then
    return "To make a column of a vector, use :reshape({ -1, 1 })"
  end
  local is_single = #given == #wanted - 1 and tensor_shape.compatible(given, { unpack(wanted, 2) })
  local has_one_each = #wanted > 1 and (#given == #wanted - 1 or #given == #wanted and given[#given] == 1)
  if has_one_each and classes > 1 and has_whole_numbers_up_to(value, classes) then
    local start = is_single and "To feed a single example, put it in a list of one. Or these are"
      or "These look like"
    local advice = "%s class numbers, but the tensor takes one-hot rows. Feed cg.np.eye(%d):take(labels, 0), or make "
      .. "it an integer placeholder for a `sparse` loss"
    return advice:format(start, classes)
  end
  if is_single then return "To feed a single example, put it in a list of one" end
  local row = tensor_shape.count({ unpack(wanted, 2) })
  if #wanted > 1 and #given > 1 and row and given[1] * row == value.size and #given ~= #wanted then
    return ("Each example has the right number of values: use :reshape({ -1, %s })"):format(
      table.concat(wanted, ", ", 2)
    )
  end
end

---@param tensor cg.Tensor
---@param value any
---@param code string
---@param message string
---@return cg.Error
function M.new(tensor, value, code, message)
  local converted, given = pcall(array.from, value, tensor.dtype)
  local advice
  if build.is_tensor(value) then
    code, advice = "TypeError", "Run it first, and feed the result"
    message = ("The value of a feed cannot be a Tensor, as it is for %s"):format(tensor.name)
  elseif converted and code ~= "ResourceExhaustedError" then
    local wanted = tensor:_dims() or {}
    message = ("Cannot feed value of shape %s for Tensor %s, which has shape %s"):format(
      tensor_shape.format(given.shape),
      tensor.name,
      tensor_shape.format(wanted)
    )
    advice = shape_advice(given, wanted)
  else
    message = ("Cannot feed Tensor %s: %s"):format(tensor.name, message)
  end
  return errors.advised(
    errors.new(code, message .. "\n  The tensor was " .. tensor.op:_origin(), tensor.op),
    advice
  )
end

return M
