local cg = require("cg")
local support = require("support")

-- A value that only a run knows.
local function late(value, dtype) return cg.placeholder_with_default(cg.array(value, dtype), cg.None) end

local function passes(op) assert.is_true(cg.Session():run(op)) end

local function fails(op, ...)
  return support.raises("InvalidArgumentError", function() cg.Session():run(op) end, ...)
end

describe("Assert", function()
  it("fails with TensorFlow's text, and the line that made it", function()
    local check, line =
      cg.Assert(late(false), { "a\nb", { { 0, 1 }, { 2, 1 / 3 } } }), debug.getinfo(1).currentline
    local err = fails(check, "assertion failed: [a\\nb] [[0 1][2...]...]\n")
    assert.matches("assert_spec.lua:" .. line .. "$", err.defined_at)
    fails(cg.Assert(false, { { 1, 1 / 3 } }, -1), "assertion failed: [1 0.333333343]\n")
    fails(cg.Assert(false, { cg.range(100000) }, -1), "[0 1 2 3 ", "...\n")
    passes(cg.Assert(late(true), {}))
  end)

  it("refuses a condition that is not one bool", function()
    support.raises("TypeError", function() cg.Assert(1, {}) end, "must be a bool Tensor")
    support.raises("ValueError", function() cg.Assert({ true, true }, {}) end, "cg.reduce_all")
    support.raises("TypeError", function() cg.Assert(true, cg.constant(1)) end, "'data' must be a list")
    fails(cg.Assert(late({ true, true }), {}), "condition")
  end)

  it("is marked as the user's, unlike the library's own checks", function()
    local x = late({ 1, 2 })
    for _, op in ipairs({
      cg.Assert(true, {}),
      cg.assert_less(x, 3),
      cg.assert_near(x, x),
      cg.assert_rank(x, 1),
    }) do
      assert.same({ "Assert", true }, { op.type, op._is_users_assert })
    end
    cg.data.Dataset.list_files("*")
    assert.is_nil(cg.get_default_graph():get_operation_by_name("list_files/Assert")._is_users_assert)
  end)
end)

describe("an assertion about values", function()
  -- Whether it holds for a value below, at and above the other.
  local RELATIONS = {
    { "equal", nil, "==", false, true, false },
    { "none_equal", nil, "!=", true, false, true },
    { "less", "negative", "<", true, false, false },
    { "less_equal", "non_positive", "<=", true, true, false },
    { "greater", "positive", ">", false, false, true },
    { "greater_equal", "non_negative", ">=", false, true, true },
  }

  local function check(make, value, holds, claim)
    if holds then return passes(cg.group(make(late({ value })), make({ value }))) end
    fails(make(late({ value })), claim)
    support.raises("InvalidArgumentError", function() make({ value }) end, claim)
  end

  for _, relation in ipairs(RELATIONS) do
    local binary, unary, sign = unpack(relation, 1, 3)
    it(("x %s y fails in a run, or for constants at once"):format(sign), function()
      for value = -1, 1 do
        local holds, claim = relation[value + 5], "Condition x " .. sign
        check(function(x) return cg["assert_" .. binary](x, 0) end, value, holds, claim .. " y did not hold")
        if unary then check(cg["assert_" .. unary], value, holds, claim .. " 0 did not hold") end
      end
    end)
  end

  it("shows the first elements that break it, and where they are", function()
    local values, limits = { { 1, 2, 9 }, { 8, 7, 6 } }, { 5, 6, 7 }
    local x = cg.identity(late(values), "x")
    fails(
      cg.assert_less(x, limits, { message = "too big", summarize = 2 }),
      "assertion failed: [too big] [Condition x < y did not hold element-wise:] [3] [of] [6] [elements break it, "
        .. "first at] [[0 2][1 0]] [x (x:0) = ] [9 8] [y (assert_less/y:0) = ] [7 5]\n"
    )
    fails(cg.assert_negative(x), "[6] [of] [6]", "[[0 0][0 1][0 2]] [x (x:0) = ] [1 2 9]\n")
    fails(cg.assert_negative(x, { summarize = -1 }), "[1 2 9 8 7 6]\n")
    local err = support.raises(
      "InvalidArgumentError",
      function() cg.assert_less(values, limits, nil, 2, "big") end
    )
    assert.matches(
      "big Condition x < y .* 3 of 6 elements break it, first at .*0.* 2.*1.* 0.* = .*9.* 8.* = .*7.* 5",
      err.message
    )
  end)

  it("takes scalars, strings, bools, empty tensors and NaN", function()
    local scalar = cg.placeholder_with_default(3, {}, "n")
    fails(cg.assert_equal(scalar, 4), "element-wise:] [x (n:0) = ] [3] [y (assert_equal/y:0) = ] [4]\n")
    fails(cg.assert_equal(late(3), 4), "[1] [of] [1]", "[3]", "[4]")
    fails(cg.assert_equal(late({ "a", "b" }), "a"), "[[1]]", "[b]")
    fails(cg.assert_equal(late({ true, false }), false), "[[0]]")
    fails(cg.assert_positive(late({ 1, 0 / 0 })), "[[1]]", "nan]")
    passes(cg.group(cg.assert_positive(late({})), cg.assert_positive(cg.zeros({ 0 }))))
    support.raises("InvalidArgumentError", function() cg.assert_equal(1, 2) end, "x == y", "1", "2")
  end)

  it("shows `data` instead, if that is given", function()
    local x = late({ 1, 2, 3 })
    fails(cg.assert_negative(x, { "x:", x }, 2, "no"), "assertion failed: [no] [x:] [1 2...]\n")
    support.raises(
      "InvalidArgumentError",
      function() cg.assert_negative(1, { "see", x }) end,
      "failed: see Tensor("
    )
  end)

  it("refuses other types and shapes", function()
    support.raises("TypeError", function() cg.assert_equal(late(1), late(1, cg.int32)) end, "int32")
    support.raises("ValueError", function() cg.assert_less({ 1, 2 }, { 1, 2, 3 }) end, "assert_less")
    support.raises("TypeError", function() cg.assert_near(late(1, cg.int32), 1) end, "takes floats")
  end)

  it("of nearness has tolerances that follow the type", function()
    passes(cg.assert_near(late(1), 1 + 1e-6))
    fails(cg.assert_near(late({ 1, 2 }, cg.float64), { 1, 2 + 1e-6 }), "not equal to tolerance", "[[1]]")
    passes(cg.assert_near(100, 101, 0.01, 0))
    passes(cg.assert_near(100, 101, 0, 1))
    fails(cg.assert_near(100, 101, 0, 0.01), "rtol = 0, atol = 0.01")
  end)

  it("works in a loop, under its gradient", function()
    local x = cg.placeholder(cg.float32, { 2 })
    local function double(k, y)
      return k + 1, cg.control_dependencies({ cg.assert_less(y, 10) }, function() return y * 2 end)
    end
    local grad = cg.gradients(cg.while_loop(function(k) return k:less(3) end, double, { 0, x })[2], { x })[1]
    support.same({ 8, 8 }, cg.Session():run(grad, { [x] = { 1, 2 } }))
    support.raises(
      "InvalidArgumentError",
      function() cg.Session():run(grad, { [x] = { 1, 3 } }) end,
      "[[1]]",
      "[12]"
    )
  end)
end)

describe("an assertion about ranks", function()
  it("is decided at once where the rank is known", function()
    local x = cg.zeros({ 2, 3 }, { name = "x" })
    passes(cg.group(cg.assert_rank(x, 2), cg.assert_rank_at_least(x, 1), cg.assert_rank_in(x, { 0, 2 })))
    local function refuses(action, part) support.raises("ValueError", action, part) end
    refuses(
      function() cg.assert_rank(x, 1, { message = "m" }) end,
      "m.  Tensor x:0 must have rank 1.  Received rank 2, shape (2, 3)"
    )
    refuses(function() cg.assert_rank_at_least(x, 3) end, "must have rank at least 3.")
    refuses(function() cg.assert_rank_in(x, { 1, 3 }) end, "must have rank in (1, 3).")
    refuses(function() cg.assert_rank(x, { 2 }) end, "Rank must be a scalar")
    refuses(function() cg.assert_rank_in(x, {}) end, "at least one rank")
  end)

  it("is otherwise decided in the run", function()
    local x = late({ { 1, 2, 3 } })
    passes(cg.group(cg.assert_rank(x, 2), cg.assert_rank_at_least(x, 2), cg.assert_rank_in(x, { 0, 2 })))
    fails(cg.assert_rank(x, 1), "must have rank] [1] [Received shape: ] [1 3]")
    fails(cg.assert_rank_at_least(x, 3, { x }, 1, "m"), "failed: [m] [[1...]...]")
    fails(cg.assert_rank_in(cg.zeros({ 2 }), { 0, late(2, cg.int32) }), "must have rank in] [0 2]")
  end)
end)

describe("the static assertions", function()
  it("of types pass, or raise TensorFlow's errors", function()
    local whole, real = cg.constant(1, cg.int64), cg.constant(1.5, cg.float64, { name = "real" })
    passes(cg.group(cg.assert_integer(whole), cg.assert_type(real, cg.float64)))
    support.raises(
      "TypeError",
      function() cg.assert_integer(real, "m") end,
      'm.  Expected "x" to be integer type.  Found: real:0'
    )
    support.raises("TypeError", function() cg.assert_type(real, cg.int32) end, "real:0 must be of type int32")
    assert.equal(cg.float32, cg.assert_same_float_dtype())
    assert.equal(cg.float64, cg.assert_same_float_dtype({ real, false, real }))
    support.raises("ValueError", function() cg.assert_same_float_dtype({ real }, cg.float32) end, "same type")
    support.raises(
      "ValueError",
      function() cg.assert_same_float_dtype({ whole }) end,
      "Expected floating point"
    )
    assert.same(
      { true, false, false },
      { cg.is_numeric_tensor(whole), cg.is_numeric_tensor(cg.constant("")), cg.is_numeric_tensor(1) }
    )
  end)

  it("of scalars and lists do too", function()
    local one = cg.constant(1)
    assert.equal(one, cg.assert_scalar(one))
    support.raises("ValueError", function() cg.assert_scalar({ 1 }) end, "Expected scalar shape", "(1,)")
    support.raises("ValueError", function() cg.assert_scalar(late(1)) end, "Expected scalar shape")
    cg.assert_proper_iterable({ one })
    for _, value in ipairs({ one, cg.array({ 1 }), "text", 1 }) do
      support.raises("TypeError", function() cg.assert_proper_iterable(value) end, "must be a list")
    end
  end)
end)

describe("ensure_shape", function()
  it("adds to the static shape, and checks it now or in the run", function()
    local checked = cg.ensure_shape(late({ 1, 2 }), { 3 })
    assert.same({ 3 }, checked.shape:as_list())
    fails(checked * 2, "[2] is not compatible with expected shape [3]")
    fails(cg.ensure_shape(cg.where(late({ true })), { 2, cg.None }), "not compatible")
    support.raises("ValueError", function() cg.ensure_shape({ 1, 2 }, {}) end, "not compatible")
    assert.equal(1, cg.Session():run(cg.ensure_shape(late(1), cg.None)))
  end)
end)

describe("assert_variables_initialized", function()
  it("fails until they are, and is nil for none", function()
    assert.is_nil(cg.assert_variables_initialized())
    local a, _ = cg.Variable(1), cg.Variable({ 1 }, { name = "b" })
    local all, first, sess =
      cg.assert_variables_initialized(), cg.assert_variables_initialized({ a }), cg.Session()
    sess:run(a.initializer)
    assert.equal(0, sess:run(first))
    support.raises("FailedPreconditionError", function() sess:run(all) end, "uninitialized value b")
    sess:run(cg.global_variables_initializer())
    support.same({ 0, 1 }, sess:run(all))
  end)
end)

describe("check_numerics", function()
  it("counts what it found, and says where the first is", function()
    local nan, inf = 0 / 0, 1 / 0
    fails(
      cg.check_numerics({ { 1, nan }, { -inf, nan } }, "m"),
      "m : Tensor had Inf and NaN values (2 NaN and 1 Inf among 4 elements, the first at [0,1])"
    )
    fails(cg.check_numerics(late({ 1, inf }, cg.float64), "m"), "m : Tensor had Inf values (0 NaN and 1 Inf")
    fails(cg.check_numerics(nan, "m"), "m : Tensor had NaN values\n")
    support.raises("TypeError", function() cg.check_numerics(late(1, cg.int32), "m") end, "int32")
  end)

  it("checks the gradient too, which verify_tensor_all_finite does not", function()
    local x = late(0)
    fails(
      cg.gradients(cg.sqrt(cg.check_numerics(x, "root")), { x }),
      "detected in gradient. root : Tensor had Inf"
    )
    assert.equal(
      1 / 0,
      cg.Session():run(cg.gradients(cg.sqrt(cg.verify_tensor_all_finite(x, "m")), { x })[1])
    )
    fails(cg.verify_tensor_all_finite({ x = 1 / x, message = "m" }), "m : Tensor had Inf")
    support.raises("TypeError", function() cg.verify_tensor_all_finite(x) end, "a tensor and a message")
  end)

  it("is added to every float tensor by add_check_numerics_ops, which changes no variable", function()
    local x, w = cg.placeholder(cg.float32, {}), cg.Variable(2)
    local log, line = cg.log(x * w), debug.getinfo(1).currentline
    cg.train.GradientDescentOptimizer(1):minimize(cg.square(log))
    cg.train.Saver()
    local check, sess = cg.add_check_numerics_ops(), cg.Session()
    sess:run(w.initializer)
    sess:run(check, { [x] = 3 })
    assert.equal(2, sess:run(w))
    local function run() sess:run(check, { [x] = -1 }) end
    support.raises("InvalidArgumentError", run, "Log:0 : Tensor had NaN", "assert_spec.lua:" .. line)
  end)
end)

describe("cg.debugging", function()
  it("has the same functions", function()
    assert.equal(cg.assert_near, cg.debugging.assert_near)
    assert.equal(cg.Assert, cg.debugging.Assert)
    assert.equal(cg.verify_tensor_all_finite, cg.debugging.assert_all_finite)
  end)
end)
