-- The class ProfileOptionBuilder.
local api = require("cg.core.api")
local class = require("cg.core.class")
local profile_options = require("cg.profiler.options")

---Makes the `options` of a profile. Each `with_` method, `order_by` and `select` return the builder.
---
---    local Builder = cg.profiler.ProfileOptionBuilder
---    local options = Builder(Builder.time_and_memory()):with_max_depth(2):order_by("bytes"):build()
---    print(options.max_depth, options.order_by) --> 2  bytes
---@class cg.ProfileOptionBuilder
---@field _options cg.ProfileOptions
---@overload fun(options?: table): cg.ProfileOptionBuilder
local ProfileOptionBuilder = class.new("ProfileOptionBuilder")

---@param options? table Those to start from.
function ProfileOptionBuilder:init(options) self._options = profile_options.checked(options or {}) end

---@param changes table<string, any>
---@return cg.ProfileOptionBuilder
function ProfileOptionBuilder:_with(changes)
  for name, value in pairs(self._options) do
    changes[name] = changes[name] or value
  end
  self._options = profile_options.checked(changes)
  return self
end

---The options as they now stand.
---@return cg.ProfileOptions
function ProfileOptionBuilder:build() return profile_options.checked(self._options) end

---Shows this many levels of scopes, or this many op types.
---@param max_depth integer
---@return cg.ProfileOptionBuilder
function ProfileOptionBuilder:with_max_depth(max_depth) return self:_with({ max_depth = max_depth }) end

---Hides the rows with less memory.
---@param min_bytes? number
---@return cg.ProfileOptionBuilder
function ProfileOptionBuilder:with_min_memory(min_bytes) return self:_with({ min_bytes = min_bytes or 0 }) end

---Hides the rows with less time.
---@param min_micros? number
---@return cg.ProfileOptionBuilder
function ProfileOptionBuilder:with_min_execution_time(min_micros)
  return self:_with({ min_micros = min_micros or 0 })
end

---Hides the rows with fewer parameters.
---@param min_params number
---@return cg.ProfileOptionBuilder
function ProfileOptionBuilder:with_min_parameters(min_params) return self:_with({ min_params = min_params }) end

---Hides the rows with fewer nodes.
---@param min_occurrence number
---@return cg.ProfileOptionBuilder
function ProfileOptionBuilder:with_min_occurrence(min_occurrence)
  return self:_with({ min_occurrence = min_occurrence })
end

---Hides the rows with fewer floating-point operations.
---@param min_float_ops number
---@return cg.ProfileOptionBuilder
function ProfileOptionBuilder:with_min_float_operations(min_float_ops)
  return self:_with({ min_float_ops = min_float_ops })
end

---Counts only the nodes whose whole op type matches one of these Lua patterns.
---@param account_type_regexes string[] "_trainable_variables" matches those.
---@return cg.ProfileOptionBuilder
function ProfileOptionBuilder:with_accounted_types(account_type_regexes)
  return self:_with({ account_type_regexes = account_type_regexes })
end

---Counts only the nodes whose whole name matches one of the Lua patterns to show, and none of those to hide.
---@param start_name_regexes? string[] Not supported.
---@param show_name_regexes? string[]
---@param hide_name_regexes? string[]
---@return cg.ProfileOptionBuilder
function ProfileOptionBuilder:with_node_names(start_name_regexes, show_name_regexes, hide_name_regexes)
  api.unsupported("start_name_regexes", start_name_regexes)
  return self:_with({ show_name_regexes = show_name_regexes, hide_name_regexes = hide_name_regexes })
end

---Prints nothing, for a program that wants only the numbers.
---@return cg.ProfileOptionBuilder
function ProfileOptionBuilder:with_empty_output() return self:_with({ output = "none" }) end

---Prints the table, which is the default.
---@return cg.ProfileOptionBuilder
function ProfileOptionBuilder:with_stdout_output() return self:_with({ output = "stdout" }) end

---Writes the table to a file.
---@param outfile string
---@return cg.ProfileOptionBuilder
function ProfileOptionBuilder:with_file_output(outfile)
  return self:_with({ output = "file:outfile=" .. outfile })
end

---Writes a Chrome trace of the chosen step, or of the last, instead of a table.
---@param timeline_file string
---@return cg.ProfileOptionBuilder
function ProfileOptionBuilder:with_timeline_output(timeline_file)
  return self:_with({ output = "timeline:outfile=" .. timeline_file })
end

---Sorts the rows, the largest first.
---@param attribute string "name", or one that `select` takes.
---@return cg.ProfileOptionBuilder
function ProfileOptionBuilder:order_by(attribute) return self:_with({ order_by = attribute }) end

---Chooses the columns.
---@param attributes string[] Of "micros", "bytes", "params", "float_ops" and "occurrence".
---@return cg.ProfileOptionBuilder
function ProfileOptionBuilder:select(attributes) return self:_with({ select = attributes }) end

---Shows one of a Profiler's steps.
---@param step integer -1 is the mean of all.
---@return cg.ProfileOptionBuilder
function ProfileOptionBuilder:with_step(step) return self:_with({ step = step }) end

api.publish(ProfileOptionBuilder)

---Options that show time and memory, the slowest first.
---@param min_micros? number Hides the rows with less time; 1 if left out.
---@param min_bytes? number Hides the rows with less memory; 0 if left out.
---@return cg.ProfileOptions
function ProfileOptionBuilder.time_and_memory(min_micros, min_bytes)
  local select = { "micros", "bytes" }
  return profile_options.checked({
    select = select,
    order_by = "micros",
    min_micros = min_micros or 1,
    min_bytes = min_bytes,
  })
end

---Options that show the sizes of the trainable variables. They need no trace.
---@return cg.ProfileOptions
function ProfileOptionBuilder.trainable_variables_parameter()
  return profile_options.checked({
    select = { "params" },
    account_type_regexes = { profile_options.TRAINABLE_VARIABLES },
  })
end

---Options that show the operations in products, convolutions and arithmetic. With a trace, only the nodes that
---ran count, at the sizes that they had.
---@return cg.ProfileOptions
function ProfileOptionBuilder.float_operation()
  return profile_options.checked({ select = { "float_ops" }, order_by = "float_ops", min_float_ops = 1 })
end

for _, name in ipairs({ "time_and_memory", "trainable_variables_parameter", "float_operation" }) do
  ProfileOptionBuilder[name] = api.wrap("ProfileOptionBuilder." .. name, ProfileOptionBuilder[name])
end

return ProfileOptionBuilder
