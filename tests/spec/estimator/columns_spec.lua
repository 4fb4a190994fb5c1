local cg = require("cg")
local support = require("support")

local raises, numeric_column = support.raises, cg.feature_column.numeric_column

describe("numeric columns", function()
  it("are normalized, made float32 and flat, and joined in the order of their names", function()
    local image, age =
      numeric_column("image", { 2, 2 }),
      numeric_column("age (years)", { normalizer_fn = function(x) return x * 2 end })
    local features, parts =
      { image = cg.placeholder(cg.uint8), ["age (years)"] = { 3, 4 }, unused = { "a", "b" } }, {}
    local x = cg.feature_column.input_layer(features, { image, age }, { cols_to_output_tensors = parts })
    assert.are.equal("(2, 5) (?, 4)", tostring(x.shape) .. " " .. tostring(parts[image].shape))
    local values =
      support.evaluate(x, { [features.image] = { { { 1, 2 }, { 3, 4 } }, { { 5, 6 }, { 7, 8 } } } })
    support.same({ { 6, 1, 2, 3, 4 }, { 8, 5, 6, 7, 8 } }, values)
  end)

  it("say how to parse Examples", function()
    local spec = cg.feature_column.make_parse_example_spec({ numeric_column("a", 2, 7, cg.int64) })
    support.same({ a = { 7, 7 } }, support.evaluate(cg.parse_single_example("", spec)))
  end)

  it("name a feature that is missing or does not fit", function()
    local input_layer, pair = cg.feature_column.input_layer, numeric_column("pair", { 2 })
    raises(
      "ValueError",
      function() input_layer({ pairs = { 1 } }, { pair }) end,
      "Feature pair is not in",
      "pairs"
    )
    raises("ValueError", function() input_layer({ pair = { { 1, 2, 3 } } }, { pair }) end, "(1, 3)", "(2,)")
    raises("ValueError", function() input_layer({ pair = { 1 } }, { pair, pair }) end, "two feature columns")
    raises("TypeError", function() input_layer({ pair = { 1 } }, { "pair" }) end, "numeric_column")
    raises("ValueError", function() numeric_column("a", { 2 }, { 1, 2, 3 }) end, "default_value")
    raises("ValueError", function() numeric_column("a", { dtype = cg.string }) end, "numbers")
  end)
end)
