local build = require("cg.core.build")
local cg = require("cg")

local rows = {}

local function images(t) return t.f(t.image_shape(3, 4)) end

for _, name in ipairs({ "max_pool", "avg_pool" }) do
  for _, case in ipairs({
    { "in halves", 2, 2, "SAME" },
    { "overlapping", { 1, 3, 3, 1 }, { 1, 2, 1, 1 }, "SAME" },
    { "with gaps", { 2, 1 }, 3, "VALID" },
    { "wider than the image", 9, 2, "SAME" },
  }) do
    local function pool(t) return cg.square(cg.nn[name](images(t), unpack(case, 2))) end
    table.insert(rows, { name .. " " .. case[1], pool, twice = true })
  end

  local function channels_first(t)
    return cg.nn[name .. "2d"](
      cg.transpose(images(t), { 0, 3, 1, 2 }),
      { 1, 1, 3, 2 },
      { 2, 1 },
      "VALID",
      "NCHW"
    )
  end
  table.insert(rows, { name .. "2d channels first", channels_first })

  local function along_one_axis(t)
    local x = t.f({ t.size(), t.size(3), t.size(3) })
    return { cg.nn[name .. "1d"](x, 3, 2, "SAME"), cg.nn[name .. "1d"](x, { 1, 1, 2 }, 1, "VALID", "NCW") }
  end
  table.insert(rows, { name .. "1d", along_one_axis })
end

table.insert(
  rows,
  { "max_pool of integers", integers = true, function(t) return cg.nn.max_pool(images(t), 3, 2, "SAME") end }
)

table.insert(rows, {
  "max_pool's second gradient",
  function(t)
    local x = images(t)
    local maxima = cg.nn.max_pool(x, 3, 2, "SAME")
    return build.op("MaxPoolGradGrad", { x, maxima, cg.sin(x) }, maxima.op:_attrs())
  end,
})

return rows
