-- The ops that only imported graphs have.
local build = require("cg.core.build")
local cg = require("cg")

require("cg.exchange.tensor_array_gradients")

local function new_array(t, size)
  return unpack(build.node("TensorArrayV3", { size }, { dtype = t.dtype, clear_after_read = false }).outputs)
end

return {
  {
    "TensorArrayV3 by elements",
    function(t)
      local shape = t.shape()
      local handle, flow = new_array(t, 3)
      flow = build.op("TensorArrayWriteV3", { handle, 2, t.f(shape), flow })
      flow = build.op("TensorArrayWriteV3", { handle, 0, t.f(shape), flow })
      local function read(index)
        return build.op("TensorArrayReadV3", { handle, index, flow }, { dtype = t.dtype })
      end
      return { read(2) * read(2), read(0), build.op("TensorArraySizeV3", { handle, flow }) }
    end,
  },
  {
    "TensorArrayV3 by rows",
    function(t)
      local handle, flow = new_array(t, 3)
      flow = build.op("TensorArrayScatterV3", { handle, { 2, 0, 1 }, t.f({ 3, t.size() }), flow })
      return build.op("TensorArrayGatherV3", { handle, { 1, 2 }, flow }, { dtype = t.dtype })
    end,
  },
  {
    "TensorArrayV3 by runs of rows",
    function(t)
      local handle, flow = new_array(t, 2)
      flow = build.op("TensorArraySplitV3", { handle, t.f({ 5, t.size(1) }), { 2, 3 }, flow })
      return build.node("TensorArrayConcatV3", { handle, flow }, { dtype = t.dtype }).outputs
    end,
  },
  {
    "TensorListElementShape",
    function(t)
      local shapes = {}
      for k, element_shape in ipairs({ -1, { -1, 3 } }) do
        local list = build.op("TensorListReserve", { element_shape, t.i(3, {}) }, { element_dtype = t.dtype })
        shapes[k] = build.op("TensorListElementShape", { list }, { shape_type = cg.int32 })
      end
      return shapes
    end,
  },
  {
    "StackV2",
    function(t)
      local stack = build.op("StackV2", { -1 }, { elem_type = t.dtype })
      local function after(op, op_type, inputs, attributes)
        return cg.control_dependencies({ op }, function() return build.op(op_type, inputs, attributes) end)
      end
      local pushed = after(build.op("StackPushV2", { stack, t.f() }), "StackPushV2", { stack, t.f() })
      local last = after(pushed, "StackPopV2", { stack }, { elem_type = t.dtype })
      return { last, after(last, "StackPopV2", { stack }, { elem_type = t.dtype }) }
    end,
    stateful = true,
  },
}
