local cg = require("cg")

local function count_from(first) return cg.constant(first, cg.int32) end

return {
  {
    "while_loop",
    function(t)
      local shape = t.shape()
      local w, steps = t.f(shape), t.i(3, {}) + 1
      local last = cg.while_loop(
        function(k) return cg.less(k, steps) end,
        function(k, a, b) return k + 1, b * w + a, a * b end,
        { count_from(0), t.f(shape), t.f(shape) }
      )
      return { last[2], last[3] }
    end,
    twice = true,
    integers = true,
  },
  {
    "while_loop whose shape grows",
    function(t)
      local shape = t.shape(2)
      local rows = t.f(shape)
      local function grow(m) return cg.concat({ cg.sin(m), rows }, 0) end
      local options = { shape_invariants = { { cg.None, cg.None } }, maximum_iterations = 3 }
      return cg.while_loop(function() return true end, grow, { t.f(shape) }, options)
    end,
    twice = true,
  },
  {
    "while_loop around cond around while_loop",
    function(t)
      local x = t.f()
      local function power(k, h)
        return cg.while_loop(
          function(j) return cg.less(j, k) end,
          function(j, product) return j + 1, cg.sin(product * x) end,
          { count_from(0), h }
        )[2]
      end
      local function step(k, h)
        return k + 1, cg.cond(cg.equal(k, 1), function() return h + x end, function() return power(k, h) end)
      end
      return cg.while_loop(function(k) return cg.less(k, 4) end, step, { count_from(0), x * 2 })[2]
    end,
    twice = true,
  },
  {
    "map_fn",
    function(t)
      local w = t.f({ 3 })
      return cg.map_fn(function(row) return cg.tanh(row * w) end, cg.reshape(t.f({ t.size(), 3 }), { -1, 3 }))
    end,
    twice = true,
  },
  {
    "scan that looks up rows",
    function(t)
      local width = t.size(1)
      local embeddings, ids = t.f({ 5, width }), t.i(5, { t.size(), 2 })
      local function step(h, some) return cg.tanh(h * cg.gather(embeddings, some)) end
      return cg.scan(step, ids, t.f({ 2, width }))
    end,
    twice = true,
  },
  {
    "case",
    function(t)
      local x, k = t.f(), t.i(3, {})
      return cg.case({
        { cg.equal(k, 0), function() return x * x end },
        { cg.equal(k, 1), function() return cg.sin(x) end },
      }, function() return cg.exp(x) end)
    end,
    twice = true,
  },
  {
    "TensorArray that grows in a loop",
    function(t)
      local shape = t.shape()
      local first = cg.TensorArray(t.dtype, 0, true):write(0, t.f(shape)):write(1, t.f(shape))
      local last = cg.while_loop(
        function(k) return cg.less(k, 5) end,
        function(k, array) return k + 1, array:write(k, array:read(k - 1) * array:read(k - 2)) end,
        { count_from(2), first }
      )[2]
      return { last:stack(), last:read(3), last:size() }
    end,
    twice = true,
    integers = true,
  },
  {
    "TensorArray by rows",
    function(t)
      local width = t.size(1)
      local array = cg.TensorArray(t.dtype, 4):unstack(t.f({ 4, width })):scatter({ 2, 0 }, t.f({ 2, width }))
      local parts = cg.TensorArray(t.dtype, 3):split(t.f({ 6, width }), { 1, 3, 2 })
      return { cg.square(array:gather({ 3, 0, 3 })), array:stack(), cg.square(parts:concat()), parts:read(1) }
    end,
    twice = true,
    integers = true,
  },
  {
    "reverse_sequence",
    function(t)
      local shape = t.shape(3)
      return cg.reverse_sequence(t.f(shape), t.i(shape[2] + 1, { shape[1] }), 1)
    end,
    twice = true,
    integers = true,
  },
  {
    "dynamic_rnn",
    function(t)
      local time, batch = t.size(), t.size(1)
      local x = t.f({ batch, time, 2 })
      x:set_shape({ cg.None, cg.None, 2 })
      local function fixed(shape, dtype) return cg.cast(cg.random_uniform(shape, -1, 1), dtype) end
      local cell = cg.nn.rnn_cell.LSTMCell(3, { initializer = fixed })
      local outputs, state = cg.nn.dynamic_rnn(cell, x, t.i(time + 1, { batch }), { dtype = t.dtype })
      return { outputs, state.c }
    end,
  },
  {
    "sequence_loss",
    function(t)
      local shape = t.shape(2)
      local logits, targets, weights = t.f({ shape[1], shape[2], 3 }), t.i(3, shape), t.p(shape)
      return {
        cg.losses.sequence_loss(logits, targets, weights),
        cg.losses.sequence_loss(logits, targets, weights, false),
        cg.losses.sequence_loss(logits, targets, weights, false, false, true),
      }
    end,
  },
}
