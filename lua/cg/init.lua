-- The module `cg`. Its parts with a name of their own, such as cg.nn, load on first use.
local None = require("cg.core.none")
local aliases = require("cg.aliases")
local api = require("cg.core.api")
local lazy = require("cg.core.lazy")
local native = require("cg.native")

require("cg.np.methods")

local cg = api.namespace("cg", {
  {
    None = None,
    newaxis = None,
    VERSION = native.version,
    Operation = require("cg.core.operation"),
    Tensor = require("cg.core.tensor"),
    TensorShape = require("cg.core.tensor_shape").TensorShape,
    array = require("cg.np.makers").array,
    errors = require("cg.core.errors").codes,
  },
  require("cg.autodiff.custom_gradient"),
  require("cg.autodiff.gradients"),
  require("cg.core.config"),
  require("cg.core.dtypes"),
  require("cg.core.graph"),
  require("cg.core.run_options"),
  require("cg.core.scopes"),
  require("cg.core.session"),
  require("cg.variables"),
  require("cg.variables.assign"),
  require("cg.variables.initializers"),
  require("cg.variables.regularizers"),
  require("cg.variables.scatter"),
  require("cg.variables.scope"),
  require("cg.variables.sharing"),
  unpack((require("cg.ops"))),
})

---@type table<string, string|fun(): any>
local parts = {
  SessionLog = "cg.summary.session_log",
  Summary = "cg.summary.message",
  data = "cg.data",
  datasets = "cg.datasets",
  debug = "cg.debug",
  distribute = function()
    return lazy.extend(
      require("cg.distribute"),
      "cg.distribute",
      {},
      { BroadcastGlobalVariablesHook = "cg.monitoring.broadcast_hook" }
    )
  end,
  estimator = "cg.estimator",
  feature_column = function()
    return api.namespace("cg.feature_column", { (require("cg.estimator.columns")) })
  end,
  image = "cg.image",
  io = function()
    return lazy.extend(require("cg.io"), "cg.io", {}, {
      gfile = function() return cg.gfile end,
      write_graph = function() return cg.train.write_graph end,
    })
  end,
  layers = "cg.layers",
  linalg = "cg.ops.linalg",
  losses = "cg.losses",
  metrics = "cg.metrics",
  nn = function() return lazy.extend(require("cg.nn"), "cg.nn", { "cg.recurrent" }) end,
  np = "cg.np",
  plot = "cg.plot",
  profiler = "cg.profiler",
  projector = "cg.summary.projector",
  python_io = "cg.io",
  summary = "cg.summary",
  timeline = "cg.profiler.timeline",
  train = function()
    return lazy.extend(
      require("cg.train"),
      "cg.train",
      { "cg.exchange.training", "cg.saving", "cg.monitoring" }
    )
  end,
  warnings = function() return api.namespace("cg.warnings", { (require("cg.core.warnings")) }) end,
  confusion_matrix = function()
    return api.wrap("cg.confusion_matrix", require("cg.metrics.confusion").confusion_matrix)
  end,
  debugging = function() return aliases.debugging(cg) end,
  initializers = function() return aliases.initializers(cg) end,
  math = function() return aliases.math(cg) end,
  random = function() return aliases.random(cg) end,
  random_crop = function() return cg.image.random_crop end,
  app = function() return api.namespace("cg.app", { require("cg.system.app"), { flags = cg.flags } }) end,
  flags = function() return api.namespace("cg.flags", { (require("cg.system.flags")) }) end,
  logging = function() return api.namespace("cg.logging", { (require("cg.system.logging")) }) end,
  gfile = function()
    local GFile = require("cg.system.file")
    return api.namespace(
      "cg.gfile",
      { require("cg.system.gfile"), { GFile = GFile, FastGFile = GFile, Open = GFile } }
    )
  end,
}

return lazy.extend(
  cg,
  "cg",
  { "cg.control", "cg.io.top", "cg.queues", "cg.exchange", "cg.debug.ingraph" },
  parts
)
