local cg = require("cg")

local rows = {}

local INTEGERS_TOO = true

local function add(title, build, integers)
  table.insert(rows, { title, build, twice = true, integers = integers })
end

-- Two matrices, or none, whose sides may be 0 as well.
local function batch(t, m, n) return { t.round == "empty" and t.pick(0, 1) * 2 or 2, m, n } end

-- Matrices whose eigenvalues and singular values lie well apart, and away from 0.
local function separated(t, shape)
  local m, n = shape[#shape - 1], shape[#shape]
  local steps = cg.matrix_set_diag(cg.zeros({ m, n }, t.dtype), cg.range(1, math.min(m, n) + 1, 1, t.dtype))
  return t.f(shape) * (0.3 / math.max(m, n, 1) ^ 0.5) + steps
end

local function squares(t)
  local n = t.size()
  return separated(t, batch(t, n, n))
end

local function system(t)
  local n = t.size()
  local shape = batch(t, n, n)
  return separated(t, shape), t.f({ shape[1], n, t.size() })
end

local function symmetric(a) return (a + cg.matrix_transpose(a)) / 2 end

-- Keeps the determinant of `squares` near 1.
local function normalized(a) return a / cg.expand_dims(cg.stop_gradient(cg.round(cg.matrix_diag_part(a))), -1) end

for _, adjoint in ipairs({ false, true }) do
  local suffix = adjoint and " adjoint" or ""
  add("linalg inverse" .. suffix, function(t) return cg.matrix_inverse(squares(t), adjoint) end)
  add("linalg solve" .. suffix, function(t)
    local a, b = system(t)
    return cg.matrix_solve(a, b, adjoint)
  end)
  add("linalg triangular solve" .. suffix, function(t)
    local a, b = system(t)
    return {
      cg.matrix_triangular_solve(a, b, true, adjoint),
      cg.matrix_triangular_solve(a, b, false, adjoint),
    }
  end)
end
add("linalg inverse with row swaps", function(t)
  local n = t.size()
  return cg.matrix_inverse(separated(t, { n, n }):slice("::-1"))
end)
add(
  "linalg determinant",
  function(t) return cg.matrix_determinant(normalized(squares(t)):slice(":", "::-1")) end
)
add("linalg slogdet", function(t) return { cg.linalg.slogdet(normalized(squares(t)):slice(":", "::-1")) } end)
add("linalg cholesky", function(t)
  local a, b = system(t)
  local factor = cg.cholesky(symmetric(a))
  return { factor, cg.cholesky_solve(factor, b) }
end)

-- Squares hide the signs of vectors, which are arbitrary.
add("linalg eig", function(t)
  local e, v = cg.self_adjoint_eig(squares(t))
  return { e, v * v }
end)
add("linalg eigenvectors alone", function(t) return select(2, cg.self_adjoint_eig(squares(t))) ^ 2 end)
add("linalg eigvals", function(t) return cg.self_adjoint_eigvals(squares(t)) end)

for _, form in ipairs({ "tall", "square", "wide" }) do
  local extra = { form == "tall" and 2 or 0, form == "wide" and 3 or 0 }
  local function matrices(t, is_static)
    local n = t.size()
    local a = separated(t, batch(t, n + extra[1], n + extra[2]))
    if is_static then a:set_shape({ cg.None, n + extra[1], n + extra[2] }) end
    return a
  end
  add("linalg qr " .. form, function(t) return { cg.qr(matrices(t)) } end)
  add("linalg svd " .. form, function(t)
    local s, u, v = cg.svd(matrices(t))
    return { s, u * u, v * v }
  end)
  add(
    "linalg singular values " .. form,
    function(t) return { cg.svd(matrices(t), false, false), (cg.svd(matrices(t), true)) } end
  )
  add("linalg full matrices " .. form, function(t)
    local a = matrices(t, true)
    local q, r = cg.qr(form == "tall" and cg.stop_gradient(cg.round(a)) or a, true)
    local _, u, v = cg.svd(form == "square" and a or cg.stop_gradient(cg.round(a)), true)
    return { cg.matmul(q, r), cg.matmul(q, q, true), cg.matmul(u, u, true), cg.matmul(v, v, true) }
  end)
end

add("linalg diag", function(t)
  local n = t.size()
  return {
    cg.diag(t.f({ n })),
    cg.diag(t.f({ 2, 3 })),
    cg.diag_part(t.f({ n, n })),
    cg.diag_part(t.f({ 2, 3, 2, 3 })),
  }
end, INTEGERS_TOO)
add("linalg matrix_diag", function(t) return cg.matrix_diag(t.f()) end, INTEGERS_TOO)
add(
  "linalg matrix_diag_part and trace",
  function(t)
    return { cg.matrix_diag_part(t.f(t.shape(3))), cg.trace(t.f(t.shape(2))), cg.trace(t.f(t.shape(4))) }
  end,
  INTEGERS_TOO
)
add("linalg matrix_set_diag", function(t)
  local shape = t.shape(3)
  return cg.matrix_set_diag(t.f(shape), t.f({ shape[1], math.min(shape[2], shape[3]) }))
end, INTEGERS_TOO)
add("linalg matrix_band_part", function(t)
  local shape = t.shape(3)
  local x = t.f(shape)
  local some = cg.matrix_band_part(x, t.pick(0, shape[2]), t.pick(0, shape[3]))
  return { some, cg.matrix_band_part(x, -1, 0), cg.matrix_band_part(x, 0, -1) }
end, INTEGERS_TOO)
add("linalg diagonals of booleans", function(t)
  local x = t.b(t.shape(3))
  local diagonals = cg.logical_not(cg.matrix_diag_part(x))
  return { cg.matrix_set_diag(x, diagonals), cg.matrix_diag(diagonals), cg.matrix_band_part(x, 0, -1) }
end)
add(
  "linalg matrix_transpose",
  function(t) return cg.matrix_transpose(t.f(t.shape(t.pick(2, 4)))) end,
  INTEGERS_TOO
)
add("linalg eye", function(t)
  local sizes = cg.shape(t.b(t.shape(3)))
  return { cg.eye(t.size(), { dtype = t.dtype }), cg.eye(sizes[3], sizes[2], sizes:slice(":1"), t.dtype) }
end, INTEGERS_TOO)
add("linalg tensordot", function(t)
  local i, j, k = unpack(t.shape(3))
  local a, b = t.f({ i, j, k }), t.f({ k, 2, j })
  return {
    cg.tensordot(a, b, 1),
    cg.tensordot(a, b, { { -2, 2 }, { 2, 0 } }),
    cg.tensordot(a, t.f({ 2 }), 0),
    cg.tensordot(a, a, 3),
  }
end, INTEGERS_TOO)
add("linalg vector norms", function(t)
  local x = t.p({ t.size(), t.size(1) }) * { { -1 } }
  return {
    cg.norm(x, 1),
    cg.norm(x, 2, 1),
    cg.norm(x, 3, -1, true),
    cg.norm(x, math.huge, 1),
    cg.norm(t.p(t.shape(2, 1))),
  }
end)
add("linalg matrix norms", function(t)
  local x, results = cg.transpose(separated(t, { t.size(), t.size(1), 3 }), { 1, 0, 2 }), {}
  for k, ord in ipairs({ "fro", 1, 2, math.huge }) do
    results[k] = cg.norm(x, ord, { -1, 0 }, k % 2 == 1)
  end
  return results
end)

return rows
