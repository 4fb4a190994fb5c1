local cg = require("cg")

local rows = {}

for variant = 0, 3 do
  local transpose_a, transpose_b = variant % 2 == 1, variant >= 2
  local function operands(t, batch_a, batch_b)
    local sizes = t.shape(3)
    local m, n, k = sizes[variant % 3 + 1], sizes[(variant + 1) % 3 + 1], sizes[(variant + 2) % 3 + 1]
    table.move(transpose_a and { k, m } or { m, k }, 1, 2, #batch_a + 1, batch_a)
    table.move(transpose_b and { n, k } or { k, n }, 1, 2, #batch_b + 1, batch_b)
    return t.f(batch_a), t.f(batch_b), transpose_a, transpose_b
  end
  local function single(t) return cg.matmul(operands(t, {}, {})) end
  local function batched(t) return cg.matmul(operands(t, { 2, 1 }, { 3 })) end
  table.insert(rows, { "matmul " .. variant, single, twice = true, integers = true })
  table.insert(rows, { "batched matmul " .. variant, batched, twice = true, integers = true })
end

return rows
