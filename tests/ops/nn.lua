local cg = require("cg")

local function scores(t) return t.between(-4, 4, { t.size(), t.size(1) }) end
local function fed_shape(t, x) return t.feeds[x].shape end

local function loss(name, make_labels)
  return {
    "losses " .. name,
    function(t)
      local predictions = t.p({ t.size(), 3 })
      local shape = fed_shape(t, predictions)
      local weights = t.fed(
        t.array(
          name:find("softmax") and { shape[1] } or { shape[1], 1 },
          cg.int32,
          function(u) return math.floor(u * 3) end
        )
      )
      return cg.losses[name](make_labels(t, shape), predictions, weights)
    end,
  }
end

return {
  {
    "softmax",
    function(t) return { cg.nn.softmax(scores(t)), cg.nn.softmax(t.f(t.shape(3, 1)), 1) } end,
    twice = true,
  },
  {
    "log_softmax",
    function(t) return { cg.nn.log_softmax(scores(t)), cg.nn.log_softmax(t.f(t.shape(2, 1)), 0) } end,
    twice = true,
  },
  {
    "softmax cross entropy",
    function(t)
      local logits = scores(t)
      local labels = cg.nn.softmax(t.f(fed_shape(t, logits)))
      return cg.nn.softmax_cross_entropy_with_logits_v2(labels, logits)
    end,
  },
  {
    "sparse softmax cross entropy",
    function(t)
      local logits = scores(t)
      local shape = fed_shape(t, logits)
      return cg.nn.sparse_softmax_cross_entropy_with_logits(t.i(shape[2], { shape[1] }), logits)
    end,
  },
  {
    "sigmoid cross entropy",
    function(t)
      local logits = scores(t)
      local labels = t.p(fed_shape(t, logits))
      return {
        cg.nn.sigmoid_cross_entropy_with_logits(labels, logits),
        cg.nn.weighted_cross_entropy_with_logits(labels, logits, 2.5),
      }
    end,
    twice = true,
  },
  {
    "bias_add",
    function(t)
      local shape = t.shape(3)
      return {
        cg.nn.bias_add(t.f(shape), t.f({ shape[3] })) ^ 2,
        cg.nn.bias_add(t.f(shape), t.f({ shape[2] }), "NCW"),
      }
    end,
    twice = true,
    integers = true,
  },
  {
    "l2_loss and l2_normalize",
    function(t) return { cg.nn.l2_loss(t.f()), cg.nn.l2_normalize(t.f(t.shape(2)), 1) } end,
    twice = true,
  },
  {
    "moments and batch_normalization",
    function(t)
      local x = t.f({ t.size(3), t.size() })
      local mean, variance = cg.nn.moments(x, { 0 })
      return cg.nn.batch_normalization(x, mean, variance, t.f({}), t.p({}), 0.1)
    end,
  },
  {
    "composed activations",
    function(t) return { cg.nn.leaky_relu(t.f()), cg.nn.swish(t.f()), cg.nn.crelu(t.f()) } end,
    twice = true,
  },
  {
    "embedding_lookup",
    function(t) return cg.nn.embedding_lookup(t.f({ 7, t.size(1) }), t.i(7, t.shape(2)), { max_norm = 0.9 }) end,
  },
  {
    "top_k",
    function(t) return { cg.nn.top_k(t.f({ t.size(), t.size(3) }), t.pick(0, 3)) } end,
    twice = true,
    integers = true,
  },
  {
    "in_top_k",
    function(t)
      local count = t.size()
      return cg.nn.in_top_k(cg.cast(t.f({ count, 6 }), cg.float32), t.i(6, { count }), 2)
    end,
    stateful = true,
  },
  loss("sparse_softmax_cross_entropy", function(t, shape) return t.i(3, { shape[1] }) end),
  loss("sigmoid_cross_entropy", function(t, shape) return t.p(shape) end),
  {
    "a metric that checks its input",
    function(t)
      local shape = t.shape(2)
      local _, update = cg.metrics.auc(t.b(shape), t.p(shape), { num_thresholds = 7 })
      return update
    end,
    stateful = true,
  },
}
