-- With one rank. TensorFlow has these ops only with Horovod.
local cg = require("cg")
local collectives = require("cg.distribute.collectives")

cg.distribute.init()

return {
  { "allreduce", function(t) return cg.distribute.allreduce(t.f(), false) ^ 2 end, twice = true, types = {} },
  { "allgather", function(t) return cg.distribute.allgather(t.f()) ^ 2 end, twice = true, types = {} },
  { "broadcast", function(t) return cg.distribute.broadcast(t.f(), 0) ^ 2 end, twice = true, types = {} },
  {
    "fused allreduce",
    function(t)
      local inputs = { t.f(), t.f() }
      local agreed = collectives._node("AssertRanksAgree", inputs, { model = "a\nb" })
      return cg.control_dependencies(
        { agreed },
        function() return collectives._node("HorovodGroupedAllreduce", inputs).outputs end
      )
    end,
    types = {},
  },
}
