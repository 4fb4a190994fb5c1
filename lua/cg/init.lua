-- The module `cg`. Its parts with a name of their own, such as cg.nn, load on first use.
local None = require("cg.core.none")
local aliases = require("cg.aliases")
local api = require("cg.core.api")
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
  require("cg.control.cond"),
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
  Summary = "cg.summary.message",
  datasets = "cg.datasets",
  layers = "cg.layers",
  linalg = "cg.ops.linalg",
  losses = "cg.losses",
  metrics = "cg.metrics",
  nn = "cg.nn",
  np = "cg.np",
  projector = "cg.summary.projector",
  summary = "cg.summary",
  train = "cg.train",
  confusion_matrix = function()
    return api.wrap("cg.confusion_matrix", require("cg.metrics.confusion").confusion_matrix)
  end,
  initializers = function() return aliases.initializers(cg) end,
  math = function() return aliases.math(cg) end,
  random = function() return aliases.random(cg) end,
  app = function() return api.namespace("cg.app", { require("cg.system.app"), { flags = cg.flags } }) end,
  flags = function() return api.namespace("cg.flags", { (require("cg.system.flags")) }) end,
  gfile = function()
    local GFile = require("cg.system.file")
    return api.namespace(
      "cg.gfile",
      { require("cg.system.gfile"), { GFile = GFile, FastGFile = GFile, Open = GFile } }
    )
  end,
}

return setmetatable(cg, {
  __index = function(_, name)
    local part = parts[name]
    if not part then return nil end
    cg[name] = type(part) == "string" and require(part) or part()
    return cg[name]
  end,
  __parts = parts,
})
