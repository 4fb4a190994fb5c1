-- cg.np: NumPy's part in a lab, under NumPy's names.
local api = require("cg.core.api")
local dtypes = require("cg.core.dtypes")

return api.namespace("cg.np", {
  {
    pi = math.pi,
    e = math.exp(1),
    inf = math.huge,
    nan = 0 / 0,
    newaxis = require("cg.core.none"),
    float32 = dtypes.float32,
    float64 = dtypes.float64,
    double = dtypes.float64,
    int16 = dtypes.int16,
    int32 = dtypes.int32,
    int64 = dtypes.int64,
    uint8 = dtypes.uint8,
    bool = dtypes.bool,
    bool_ = dtypes.bool,
    str_ = dtypes.string,
    linalg = api.namespace("cg.np.linalg", { (require("cg.np.linalg")) }),
    random = api.namespace("cg.np.random", { (require("cg.np.random")) }),
  },
  require("cg.np.access"),
  require("cg.np.arithmetic"),
  require("cg.np.files"),
  require("cg.np.join"),
  require("cg.np.logic"),
  require("cg.np.makers"),
  require("cg.np.ordering"),
  require("cg.np.products"),
  require("cg.np.shapes"),
  require("cg.np.statistics"),
  require("cg.np.text_files"),
  (require("cg.np.unary")),
})
