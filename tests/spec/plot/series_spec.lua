local cg = require("cg")
local figures = require("support.figures")
local support = require("support")

local plt, np = cg.plot, cg.np

local NAN = 0 / 0

local function centres(picture)
  local points = {}
  for k, circle in ipairs(picture:all("circle")) do
    points[k] = { circle.cx, circle.cy }
  end
  return picture:data(points)
end

after_each(function() plt.close("all") end)

describe("plot", function()
  it("draws a line through the points, in matplotlib's frame and colour", function()
    plt.plot({ 1, 2, 4 }, cg.array({ 3, 5, 4 }))
    local picture = figures.picture()
    local line = picture:all("line")[1]
    support.close({ { 1, 3 }, { 2, 5 }, { 4, 4 } }, picture:data(line.pieces[1]), 1e-3)
    support.close({ 57.6, 41.47, 414.72, 307.58 }, picture:frame(), 1e-3)
    assert.are.same({ "#1f77b4", 1.5 }, { line.stroke, line["stroke-width"] })
    local at = figures.sampler()
    assert.are.same({ "#1f77b4", "#ffffff" }, { at(3, 4.5), at(3, 4) })
  end)

  it("counts x from 0 without it, and draws a line for each column", function()
    plt.plot({ { 1, 10 }, { 2, 20 } }, { label = { "a", "b" } })
    plt.legend()
    local picture = figures.picture()
    support.close({ { 0, 10 }, { 1, 20 } }, picture:data(picture:all("line")[2].pieces[1]), 1e-3)
    assert.are.equal("#ff7f0e", picture:all("line")[2].stroke)
    assert.are.equal("a b", picture:texts("legend-label"))
  end)

  it("reads format strings, options, and several sets of data", function()
    plt.plot({ 1, 2 }, { 1, 2 }, "ro--", { 1, 2 }, { 2, 1 }, "g.", { 5, 6 }, "k:")
    plt.plot({ 0, 1 }, "b", { color = "orange", linewidth = 3, alpha = 0.5 })
    local picture = figures.picture()
    local lines, circles = picture:all("line"), picture:all("circle")
    assert.are.same({ 3, 4 }, { #lines, #circles })
    assert.are.same({ "#ff0000", "5.55 2.4" }, { lines[1].stroke, lines[1]["stroke-dasharray"] })
    assert.are.same(
      { "#ff0000", "#008000", "#000000" },
      { circles[1].fill, circles[3].fill, lines[2].stroke }
    )
    assert.are.same(
      { "#ffa500", 3, 0.5 },
      { lines[3].stroke, lines[3]["stroke-width"], lines[3]["stroke-opacity"] }
    )
  end)

  it("knows each kind of colour", function()
    for color, hex in pairs({
      b = "#0000ff",
      yellowgreen = "#9acd32",
      C12 = "#2ca02c",
      ["tab:red"] = "#d62728",
      ["0.5"] = "#808080",
      ["#AbC"] = "#aabbcc",
    }) do
      plt.figure()
      plt.plot({ 0, 1 }, { color = color })
      assert.are.equal(hex, figures.picture():all("line")[1].stroke)
    end
  end)

  it("leaves a gap for NaN, infinity, and what a logarithmic axis lacks", function()
    plt.plot({ 1, 2, NAN, 2, 1, math.huge, 3, 4 })
    assert.are.equal(3, #figures.picture():all("line")[1].pieces)
    plt.figure()
    plt.semilogy({ 1, 10, 0, 10, 100, -1 })
    assert.are.equal(2, #figures.picture():all("line")[1].pieces)
  end)

  it("keeps the slope of a line that goes far beyond the limits", function()
    plt.plot({ -1e7, 1e7 }, { -1e7, 1e7 })
    plt.axis({ 0, 1, 0, 2 })
    local at = figures.sampler()
    assert.are.same({ "#1f77b4", "#ffffff" }, { at(0.5, 0.5), at(0.5, 1) })
  end)

  it("copies its data", function()
    local values = cg.array({ 1, 2 }, cg.float64)
    plt.plot(values)
    local before = figures.picture().source
    values[1] = 5
    assert.are.equal(before, figures.picture().source)
  end)

  it("draws axhline and axvline across the frame", function()
    plt.plot({ 0, 1 })
    plt.axhline(2, { color = "r" })
    plt.axvline(0.5, 0, 0.5)
    local picture = figures.picture()
    support.close({ { -0.05, 2 }, { 1.05, 2 } }, picture:data(picture:all("rule")[1].pieces[1]), 1e-3)
    support.close({ { 0.5, -0.1 }, { 0.5, 1 } }, picture:data(picture:all("rule")[2].pieces[1]), 1e-3)
  end)

  it("names what is wrong with its arguments", function()
    support.raises("TypeError", function() plt.plot(cg.constant({ 1, 2 })) end, "Tensor", "sess:run")
    support.raises("TypeError", function() plt.plot({ cg.Variable(1) }) end, "sess:run")
    support.raises("ValueError", function() plt.plot({ 1, 2, 3 }, { 1, 2 }) end, "'x' and 'y'", "3 and 2")
    support.raises("ValueError", function() plt.plot(np.zeros({ 2, 2, 2 })) end, "(2, 2, 2)")
    support.raises("ValueError", function() plt.plot(np.zeros({ 2, 2 }), np.zeros({ 2, 3 })) end, "columns")
    support.raises("TypeError", function() plt.plot({ [1] = 5, [100] = 4 }) end, "without holes")
    support.raises("ValueError", function() plt.plot({ 1 }, "rq") end, "'rq' is not a format string")
    support.raises(
      "ValueError",
      function() plt.plot({ 1 }, { color = "oragne" }) end,
      "did you mean 'orange'"
    )
    support.raises("ValueError", function() plt.plot({ 1 }, { alpha = 2 }) end, "'alpha' must be from 0 to 1")
    support.raises("TypeError", function() plt.plot({ 1 }, { lable = "a" }) end, "did you mean 'label'")
    support.raises("TypeError", function() plt.title("a", { size = 3 }) end, "cg.plot.title has no option")
  end)
end)

describe("scatter", function()
  it("colours by value and sizes by area", function()
    plt.scatter({ 0, 1, 2, 3 }, { 0, 1, 0, 1 }, { c = { 10, 20, 30, NAN }, s = { 100, 400, 100, 100 } })
    local picture, at = figures.picture(), figures.sampler()
    support.close({ { 0, 0 }, { 1, 1 }, { 2, 0 } }, centres(picture), 1e-3)
    assert.are.same({ 5.5, 10.5 }, { picture:all("circle")[1].r, picture:all("circle")[2].r })
    assert.are.same({ "#440154", "#fde725" }, { at(0, 0), at(2, 0) })
  end)

  it("takes colour maps, their limits, and colours for all or each", function()
    plt.scatter({ 0, 1 }, { 0, 0 }, { c = { 0, 5 }, cmap = "gray_r", vmin = 0, vmax = 2 })
    plt.scatter({ 0, 1 }, { 1, 1 }, { c = { "r", "#00f" } })
    plt.scatter({ 0, 1, 2 }, { 2, 2, 2 }, { color = { 0, 1, 0 } })
    local fills = {}
    for k, circle in ipairs(figures.picture():all("circle")) do
      fills[k] = circle.fill
    end
    assert.are.equal("#ffffff #000000 #ff0000 #0000ff #00ff00 #00ff00 #00ff00", table.concat(fills, " "))
  end)

  it("refuses lengths that differ, and unknown maps", function()
    support.raises("ValueError", function() plt.scatter({ 1, 2 }, { 1 }) end, "2 and 1")
    support.raises(
      "ValueError",
      function() plt.scatter({ 1 }, { 1 }, { c = { 1, 2 } }) end,
      "'c'",
      "1 points"
    )
    support.raises("ValueError", function() plt.scatter({ 1 }, { 1 }, { s = { 1, 2 } }) end, "'s'")
    support.raises(
      "ValueError",
      function() plt.scatter({ 1 }, { 1 }, { c = { 1 }, cmap = "x" }) end,
      "viridis"
    )
  end)
end)

describe("many points", function()
  before_each(function() np.random.seed(1) end)

  it("give a short line that keeps a lone spike among a million", function()
    local values = np.random.rand(1000000)
    values[500001] = 9
    plt.plot(values)
    local picture, highest = figures.picture(), 0
    for _, point in ipairs(picture:data(picture:all("line")[1].pieces[1])) do
      highest = math.max(highest, point[2])
    end
    support.close(9, highest, 1e-3)
    assert.is_true(#picture.source < 100000)
  end)

  it("give a tangle that is filled, with few segments", function()
    plt.plot(np.random.rand(60000), np.random.rand(60000))
    assert.is_true(select(2, figures.picture().source:gsub("L", "")) < 15000)
    support.close({ 0x1f, 0x77, 0xb4 }, plt.to_array()[240][320], 0.05)
  end)

  it("add up their opacity where markers coincide, and keep an outlier", function()
    local xs = np.zeros({ 10000 })
    xs[1], xs[2], xs[3] = 1, 1, 2
    plt.scatter(xs, xs, { alpha = 0.5 })
    local picture = figures.picture()
    local circles = picture:all("circle")
    support.close({ { 1, 1 }, { 2, 2 }, { 0, 0 } }, centres(picture), 1e-3)
    support.close(
      { 0.75, 0.5, 1 },
      { circles[1]["fill-opacity"], circles[2]["fill-opacity"], circles[3]["fill-opacity"] },
      0.01
    )
  end)
end)

describe("bar and hist", function()
  it("stand bars on 0, over categories", function()
    plt.bar({ "cat", "dog" }, { 2, 4 }, { color = { "r", "b" } })
    plt.bar({ "dog" }, { 1 }, { bottom = 4, width = 0.4 })
    local picture, at = figures.picture(), figures.sampler()
    assert.are.equal("cat dog", picture:texts("xtick"))
    support.close(
      { { -0.4, 2 }, { 0.4, 2 }, { 0.4, 0 }, { -0.4, 0 } },
      picture:data(picture:all("bar")[1].pieces[1]),
      1e-3
    )
    support.close({ 0, 5.25 }, { plt.ylim() })
    assert.are.same(
      { "#ff0000", "#0000ff", "#1f77b4", "#ffffff" },
      { at(0, 1), at(1, 3), at(1, 4.5), at(1.3, 4.5) }
    )
    support.raises("ValueError", function() plt.bar({ "a", "b" }, { 1 }) end, "2 and 1")
  end)

  it("count as NumPy does", function()
    local counts, edges = plt.hist({ 0, 1, 1, 2, 4, NAN }, 4)
    support.same({ { 1, 2, 1, 1 }, { 0, 1, 2, 3, 4 } }, { counts, edges })
    assert.are.equal(4, #figures.picture():all("bar"))
    support.close({ 0.25, 0.375 }, (plt.hist({ 0, 1, 1, 2, 4 }, { bins = { 0, 1, 3 }, density = true })))
    support.same({ 1, 0 }, (plt.hist({ 1, 9 }, 2, { 0, 4 })))
    support.same({ 4.5, 5, 5.5 }, select(2, plt.hist({ 5, 5 }, 2)))
    support.raises("ValueError", function() plt.hist({ 1 }, 0) end, "'bins'")
    support.raises("ValueError", function() plt.hist({ 1 }, { 2, 1 }) end, "must increase")
  end)

  it("reach the floor of a logarithmic axis", function()
    plt.hist({ 1, 1, 1, 1, 2 }, 2, { log = true })
    local picture = figures.picture()
    assert.is_true(figures.box(picture:all("bar")[2])[4] >= picture:frame()[4])
  end)
end)
