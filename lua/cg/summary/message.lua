-- cg.Summary: the message that a summary op gives.
local api = require("cg.core.api")
local class = require("cg.core.class")
local native = require("cg.native")

---A summary made by hand, for numbers that no graph computes.
---
---    local summary = cg.Summary({ value = { { tag = "seconds", simple_value = 1.5 } } })
---    print(summary.value[1].tag) --> seconds
---@class cg.Summary
---@field value table[] Each has a `tag`, and one of `simple_value`, `histo`, `image`, `audio` and `tensor`.
---@overload fun(value?: table[]): cg.Summary
local Summary = class.new("Summary")

---@param value? table[]
function Summary:init(value) self.value = value or {} end

---@return string
function Summary:SerializeToString() return native.encode("Summary", { value = self.value }) end

---Replaces the values by those of a serialized summary, such as the result of running a summary op.
---@param serialized string
function Summary:ParseFromString(serialized) self.value = native.decode("Summary", serialized).value end

api.publish(Summary)

---TensorFlow's name for making a value, which here is a plain table.
Summary.Value = function(fields) return fields end

---A new Summary from its serialized form.
Summary.FromString = function(serialized)
  local summary = Summary()
  summary:ParseFromString(serialized)
  return summary
end

return Summary
