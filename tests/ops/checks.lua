local cg = require("cg")

-- Its result, once the assertions have passed.
local function after(assertions, x)
  return cg.control_dependencies(assertions, function() return x * x end)
end

return {
  {
    "Print",
    function(t)
      local x = t.f()
      local shown = cg.Print(x, { x, "text", t.b({ 2 }) }, { first_n = 0 })
      return shown * x
    end,
    twice = true,
    integers = true,
  },
  {
    "Print when",
    function(t)
      local x = t.f()
      return x * cg.Print(x, function() return { x * 2 } end, { first_n = 0, when = t.b({}) })
    end,
    twice = true,
  },
  { "check_numerics", function(t) return cg.square(cg.check_numerics(t.f(), "fine")) end, twice = true },
  { "verify_tensor_all_finite", function(t) return cg.verify_tensor_all_finite(t.f(), "fine") end },
  {
    "ensure_shape",
    function(t)
      local shape = t.shape(2)
      return cg.ensure_shape(t.f(shape), { cg.None, shape[2] })
    end,
    integers = true,
  },
  {
    "assertions",
    function(t)
      local x = t.p()
      return after({
        cg.Assert(cg.reduce_all(cg.less(x, 100)), { "x is", x }),
        cg.assert_positive(x),
        cg.assert_less(x, x + 1),
        cg.assert_rank_in(x, { t.i(1, {}), 1, 2, 3 }),
      }, x)
    end,
    integers = true,
  },
  {
    "assert_near",
    function(t)
      local x = t.f()
      return after({ cg.assert_near(x, x + 0.001, { atol = 0.01 }) }, x)
    end,
  },
  {
    "is_non_decreasing",
    function(t)
      local x = t.f()
      return { cg.is_non_decreasing(x), cg.is_non_decreasing(x * 0), cg.is_strictly_increasing(x * 0) }
    end,
  },
  {
    "lua_func",
    function(t)
      local shape = t.shape()
      return cg.lua_func(
        function(a, b) return a * b, a - b end,
        { -t.f(shape), -t.f(shape) },
        { t.dtype, t.dtype },
        {
          gradient = function(dp, dd, a, b) return dp * b + dd, dp * a - dd end,
        }
      )
    end,
    types = {},
  },
}
