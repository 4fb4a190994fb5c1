local cg = require("cg")

return {
  {
    "cond",
    function(t)
      local shape = t.shape()
      local x, y, results = t.f(shape), t.f(shape), {}
      for _, taken in ipairs({ true, false }) do
        local chosen = cg.cond(
          t.fed(cg.array(taken)),
          function() return x * y * x, x end,
          function() return x + y * y, y * 3 end
        )
        table.move(chosen, 1, 2, #results + 1, results)
      end
      return results
    end,
    twice = true,
    integers = true,
  },
  {
    "cond within cond",
    function(t)
      local x, taken = t.f(), t.b({})
      local function inner()
        return cg.cond(taken, function() return cg.sin(x) end, function() return cg.exp(x) * x end)
      end

      return cg.cond(cg.logical_or(taken, true), function() return inner() * x end, function() return x end)
    end,
    twice = true,
  },
  {
    "custom_gradient",
    function(t)
      local softplus = cg.custom_gradient(function(x)
        return cg.log(1 + cg.exp(x)), function(dy) return dy * cg.sigmoid(x) end
      end)
      return softplus(t.f())
    end,
    twice = true,
  },
}
