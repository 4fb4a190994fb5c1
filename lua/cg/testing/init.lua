-- Loading this module adds assertions about models to luassert; docs/testing.md describes them. Under busted it also
-- gives each test of the file a fresh, seeded graph.
local errors = require("cg.core.errors")
local fresh = require("cg.testing.fresh")
local gradients = require("cg.testing.gradients")
local luassert = require("luassert")
local native = require("cg.native")
local structure = require("cg.testing.structure")
local text = require("cg.core.text")
local training = require("cg.testing.training")
local values = require("cg.testing.values")

---Gives whether it holds, what is the case, and what `assert` then returns. A wrong argument is an error.
---@alias cg.testing.Check fun(...: any): boolean, string, any?

---@param name string
---@param check cg.testing.Check
---@param first_message integer From this position on, a string among the arguments is a message, as for luassert's own.
local function register(name, check, first_message)
  luassert:register("assertion", name, function(state, arguments)
    local count, message = arguments.n, nil
    if count >= first_message and type(arguments[count]) == "string" then
      count, message = count - 1, arguments[count]
    end
    if message and name:find("_op$") and text.nearest(message, native.op_names()) == message then
      errors.raise(
        "TypeError",
        "assert.%s takes several types as a list: '%s' is taken for a message",
        name,
        message
      )
    end
    local holds, finding, result = check(unpack(arguments, 1, count))
    state.failure_message = message and message .. "\n" .. finding or finding
    return holds, result ~= nil and { result, n = 1 } or nil
  end, "cg.testing has no template", "cg.testing has no template")
end

register("close", values.close, 3)
register("shape", values.shape, 3)
register("dtype", values.dtype, 3)
register("raises", values.raises, 4)
register("gradient_matches", gradients.matches, 3)
register("loss_falls", training.loss_falls, 3)
register("changes_variables", training.changes_variables, 2)
register("keeps_variables", training.keeps_variables, 2)
register("parameter_count", structure.parameter_count, 2)
register("uses_op", structure.uses_op, 2)
register("avoids_op", structure.avoids_op, 2)

fresh.before_each_in_this_file()

return { reset = fresh.reset }
