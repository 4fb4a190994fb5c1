local cg = require("cg")
local support = require("support")
local evaluate, raises = support.evaluate, support.raises

local function fails(tensor, ...)
  raises("InvalidArgumentError", function() evaluate(tensor) end, ...)
end

describe("linear algebra", function()
  it(
    "refuses a singular matrix, and says which of a batch it is",
    function()
      fails(
        cg.matrix_inverse({ { { 1, 0 }, { 0, 1 } }, { { 1, 2 }, { 2, 4 } } }),
        "Input is not invertible.",
        "Matrix 1 of the batch"
      )
    end
  )

  it("refuses a singular system", function()
    fails(cg.matrix_solve(cg.zeros({ 2, 2 }), cg.ones({ 2, 1 })), "Input matrix is not invertible.")
    fails(cg.matrix_triangular_solve({ { 1, 0 }, { 1, 0 } }, cg.ones({ 2, 1 })), "zero on its diagonal")
    fails(
      cg.cholesky({ { 1, 2 }, { 2, 1 } }),
      "Cholesky decomposition was not successful.",
      "positive definite"
    )
  end)

  it("finds equal rows singular whatever their values", function()
    local rows = cg.random_normal({ 500, 4, 4 }, { dtype = cg.float64, seed = 1 })
    local repeated = cg.gather(rows, { 0, 1, 2, 1 }, { axis = 1 })
    assert.are.equal(0, evaluate(cg.reduce_max(cg.abs(cg.matrix_determinant(repeated)))))
    support.same({ 0, -math.huge }, evaluate({ cg.linalg.slogdet(cg.fill({ 2, 2 }, 49)) }))
  end)

  it(
    "finds a matrix singular when rounding leaves a trace of its last pivot",
    function() fails(cg.matrix_inverse({ { 1, 2, 3 }, { 4, 5, 6 }, { 7, 8, 9 } }), "is singular") end
  )

  it("inverts matrices that are only badly scaled or ill-conditioned", function()
    local scaled = cg.constant({ { 1e-150, 2e-150 }, { 3e150, 4e150 } }, cg.float64)
    support.close(-2, evaluate(cg.matrix_determinant(scaled)), 1e-12)
    support.close(-2e150, evaluate(cg.matrix_inverse(scaled))[1][1], 1e-12)
    local counts = cg.range(0, 10, 1, cg.float64)
    local hilbert = 1 / (cg.expand_dims(counts, 1) + counts + 1)
    support.close(100, evaluate(cg.matrix_inverse(hilbert))[1][1], 1e-3)
  end)

  it("keeps a determinant whose partial products would overflow", function()
    local sides = cg.constant({ 1e200, 1e200, 1e-200, -1e-200 }, cg.float64)
    support.close(-1, evaluate(cg.matrix_determinant(cg.diag(sides))), 1e-12)
    support.close({ 1, 200 * math.log(1e3) }, evaluate({ cg.linalg.slogdet(cg.eye(200) * 1e3) }))
  end)

  for _, bad in ipairs({ 0 / 0, math.huge }) do
    it("ends on a matrix that holds " .. bad, function()
      local a = cg.eye(40) + cg.reshape(cg.one_hot(41, 1600, bad, 0), { 40, 40 })
      for _, make in ipairs({ cg.matrix_inverse, cg.cholesky, cg.self_adjoint_eigvals }) do
        fails(make(a), "holds NaN or infinity")
      end
      fails(cg.matrix_solve(a, cg.ones({ 40, 1 })), "not invertible")
      for _, result in ipairs({ cg.matrix_determinant(a), select(2, cg.qr(a)), (cg.svd(a)) }) do
        assert.is_false(evaluate(cg.reduce_all(cg.is_finite(result))))
      end
    end)
  end

  it("reads only the lower triangle of a symmetric matrix", function()
    local a = { { 4, 0 / 0 }, { 0, 9 } }
    support.close(
      { { { 2, 0 }, { 0, 3 } }, { 4, 9 } },
      evaluate({ cg.cholesky(a), cg.self_adjoint_eigvals(a) })
    )
  end)

  it("gives full matrices that rebuild the input", function()
    local a = cg.constant(evaluate(cg.random_normal({ 5, 3 }, { seed = 1 })))
    local s, u, v = cg.svd(a, { full_matrices = true })
    support.close(evaluate(a), evaluate(cg.matmul(u:slice(":", ":3") * s, v, { transpose_b = true })), 1e-5)
    raises("LookupError", function() cg.gradients(u, a) end, "full_matrices")
    raises("LookupError", function() cg.gradients(cg.qr(a, true), a) end, "full_matrices")
  end)

  it("works on tensors of unknown rank", function()
    local a = cg.placeholder(cg.float32)
    local feeds = { [a] = { { { 2, 1 }, { 0, 4 } } } }
    local results = { cg.matrix_transpose(a), cg.trace(a), cg.matrix_determinant(a), cg.norm(a, 1, { 1, 2 }) }
    support.close({ { { { 2, 0 }, { 1, 4 } } }, { 6 }, { 8 }, { 5 } }, evaluate(results, feeds))
    raises("InvalidArgumentError", function() evaluate(cg.matrix_inverse(a), { [a] = { 1, 2 } }) end)
    raises("ValueError", function() cg.tensordot(a, a, 1) end, "rank", "set_shape")
  end)

  it("reports a wrong shape, axis or type as the graph is built", function()
    local wide = cg.zeros({ 2, 3 })
    for part, make in pairs({
      ["must be square"] = function() cg.cholesky(wide) end,
      ["must agree"] = function() cg.matrix_solve(cg.eye(3), wide) end,
      ["matrix_diag_part"] = function() cg.diag_part(wide) end,
      ["must have the shape [2]"] = function() cg.matrix_set_diag(wide, { 1, 2, 3 }) end,
      ["two axes or more"] = function() cg.matrix_transpose({ 1, 2 }) end,
      ["differ in size"] = function() cg.tensordot(wide, wide, { { 0, 1 }, { 1, 0 } }) end,
      ["has no axis 2"] = function() cg.tensordot(wide, wide, { 2, 0 }) end,
      ["given twice"] = function() cg.norm(wide, 1, { 1, -1 }) end,
      ["cannot pair 2 axes"] = function() cg.tensordot(wide, wide, { { 0, 1 }, { 0 } }) end,
      ["cannot sum over -1"] = function() cg.tensordot(wide, wide, -1) end,
      ["needs two axes"] = function() cg.norm(wide, "fro") end,
      ["above 0"] = function() cg.norm(wide, 0) end,
      ["'ord' must be"] = function() cg.norm(wide, 3, { 0, 1 }) end,
      ["negative"] = function() cg.eye(-2) end,
    }) do
      raises("ValueError", make, part)
    end
    raises("TypeError", function() cg.matrix_inverse(cg.eye(2, { dtype = cg.int32 })) end, "int32")
  end)
end)
