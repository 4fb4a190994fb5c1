local cg = require("cg")
local figures = require("support.figures")
local support = require("support")

local plt, np = cg.plot, cg.np

after_each(function() plt.close("all") end)

describe("imshow", function()
  it("puts the first row on top, with square and sharp pixels", function()
    plt.imshow({ { 0, 1, 0 }, { 1, 0, 0 / 0 } }, "gray")
    local picture, at = figures.picture(), figures.sampler()
    assert.are.same({ { -0.5, 2.5 }, { 1.5, -0.5 } }, { { plt.xlim() }, { plt.ylim() } })
    support.close(1.5, picture:all("image")[1].width / picture:all("image")[1].height, 1e-3)
    assert.are.same(
      { "#000000", "#ffffff", "#000000", "#ffffff" },
      { at(0.48, 0), at(0.52, 0), at(1, 1), at(2, 1) }
    )
    assert.are.equal("0 1 2", picture:texts("xtick"))
  end)

  it("follows vmin, vmax, origin and extent", function()
    plt.imshow(
      { { 0 }, { 5 } },
      { cmap = "bwr", vmin = -10, vmax = 5, origin = "lower", extent = { 0, 4, 10, 14 } }
    )
    local at = figures.sampler()
    assert.are.same({ { 0, 4 }, { 10, 14 } }, { { plt.xlim() }, { plt.ylim() } })
    assert.are.same({ "#ffaaaa", "#ff0000" }, { at(2, 11), at(2, 13) })
  end)

  it("reads RGB and RGBA as fractions or as bytes", function()
    for expected, image in pairs({
      ["#ff8000"] = { { { 1, 0.5, 0 } } },
      ["#0a141e"] = { { { 10, 20, 30 } } },
      ["#010001"] = cg.array({ { { 1, 0, 1 } } }, cg.uint8),
      ["#7f7fff"] = { { { 0, 0, 1, 0.5 } } },
    }) do
      plt.figure()
      plt.imshow(image)
      assert.are.equal(expected, figures.sampler()(0, 0))
    end
    plt.figure()
    plt.imshow({ { { -1, 0, 1 } } }, { vmin = -1, vmax = 1 })
    assert.are.equal("#0080ff", figures.sampler()(0, 0))
  end)

  it("shows the part within the limits, also turned over", function()
    plt.imshow({ { 0, 1, 2, 3 } }, { cmap = { "r", "lime", "b", "k" } })
    plt.xlim(2.4, 0.6)
    local at = figures.sampler()
    assert.are.same({ "#0000ff", "#00ff00" }, { at(1.6, 0), at(1.4, 0) })
  end)

  it("embeds the pixels in an SVG", function()
    plt.imshow({ { { 255, 0, 0 }, { 0, 0, 255 } } })
    local encoded = figures.picture():all("image")[1]["xlink:href"]:match("base64,(.*)")
    local pixels = support.evaluate(cg.image.decode_png(support.output(support.shell("base64 -d", encoded))))
    support.same({ { 255, 0, 0, 255 }, { 0, 0, 255, 255 } }, { pixels[1][1], pixels[1][pixels.shape[2]] })
  end)

  it("says what to do with other shapes", function()
    support.raises("ValueError", function() plt.imshow(np.zeros({ 784 })) end, "(784,)", "reshape")
    support.raises("ValueError", function() plt.imshow(np.zeros({ 9, 8, 8 })) end, "image_grid")
    support.raises("ValueError", function() plt.imshow(np.zeros({ 0, 3 })) end, "(0, 3)")
    support.raises("ValueError", function() plt.image_grid(np.zeros({ 2, 5 })) end, "(2, 5)")
  end)
end)

describe("image_grid", function()
  it("tiles a batch row by row, on one scale, with or without its rows", function()
    for _, shape in ipairs({ { 3, 4 }, { 3, 2, 2 }, { 3, 2, 2, 1 } }) do
      plt.figure()
      plt.image_grid(
        cg.array({ 0, 0, 0, 1, 1, 1, 1, 1, 2, 3, 2, 2 }):reshape(shape),
        { cmap = { "r", "lime", "b", "k" } }
      )
      assert.are.same({}, figures.picture():all("frame"))
      plt.axis("on")
      local at = figures.sampler()
      assert.are.same({ 4.5, -0.5 }, { plt.ylim() })
      assert.are.equal(
        "#ff0000 #00ff00 #ffffff #00ff00 #0000ff #000000 #ffffff",
        table.concat({ at(0, 0), at(1, 1), at(2, 0), at(3, 0), at(0, 3), at(1, 3), at(4, 4) }, " ")
      )
    end
  end)

  it("takes ncols and padding", function()
    plt.image_grid(np.zeros({ 6, 2, 3, 3 }), { ncols = 6, padding = 2 })
    assert.are.same({ -0.5, 27.5 }, { plt.xlim() })
  end)
end)

describe("contours", function()
  local axis = np.linspace(-2, 2, 41)
  local X, Y = np.meshgrid(axis, axis)
  local radius = np.sqrt(X * X + Y * Y)

  it("fill rings between the levels, each once", function()
    plt.contourf(X, Y, radius, { 0.5, 1, 2.5 }, { colors = { "r", "b" }, alpha = 0.5 })
    local at = figures.sampler()
    assert.are.same({ -2, 2 }, { plt.xlim() })
    assert.are.same({ "#ffffff", "#ff7f7f", "#7f7fff" }, { at(0, 0.47), at(0.68, 0.68), at(0.73, 0.73) })
    assert.are.same({ "#7f7fff", "#ffffff" }, { at(1.97, 0), at(1.9, 1.9) })
  end)

  it("choose matplotlib's levels, and cover the least value", function()
    plt.contourf({ { 0, 0, 1 }, { 0, 0, 1 } }, { cmap = { "r", "b" } })
    plt.colorbar()
    assert.are.equal("0.00 0.15 0.30 0.45 0.60 0.75 0.90 1.05", figures.picture():texts("colorbar-tick"))
    local at = figures.sampler()
    assert.are.same({ "#ff0000", "#0000ff" }, { at(0.5, 0.5), at(1.95, 0.5) })
  end)

  it("leave a hole at NaN", function()
    local heights = np.ones({ 5, 5 })
    heights[3][3] = 0 / 0
    plt.contourf(heights, { levels = { 0, 2 }, colors = "r" })
    local at = figures.sampler()
    assert.are.same({ "#ffffff", "#ff0000" }, { at(2, 2), at(0.5, 0.5) })
  end)

  it("draw closed and open lines on the levels", function()
    plt.contour(axis, axis, radius, { 1, 2.5 })
    local picture = figures.picture()
    local lines = picture:all("contour")
    assert.are.equal(5, #lines)
    for k, line in ipairs(lines) do
      for _, point in ipairs(picture:data(line.pieces[1])) do
        support.close(k == 1 and 1 or 2.5, math.sqrt(point[1] ^ 2 + point[2] ^ 2), 2e-3)
      end
    end
    assert.are.same(lines[1].pieces[1][1], lines[1].pieces[1][#lines[1].pieces[1]])
  end)

  it("dash negative levels only if all levels have one colour", function()
    for colors, expected in pairs({ k = "dashed solid solid", [{ "r", "b" }] = "solid solid solid" }) do
      plt.clf()
      plt.contour({ { -2, 2 }, { -2, 2 } }, { levels = { -1, 0, 1 }, colors = colors })
      local styles = {}
      for k, line in ipairs(figures.picture():all("contour")) do
        styles[k] = line["stroke-dasharray"] and "dashed" or "solid"
      end
      assert.are.equal(expected, table.concat(styles, " "))
    end
  end)

  it("join the high corners of a saddle only below its middle", function()
    plt.contourf({ { 1, 0 }, { 0, 1 } }, { levels = { 0, 0.4, 0.6, 1 }, colors = { "r", "lime", "b" } })
    local at = figures.sampler()
    assert.are.same({ "#00ff00", "#0000ff", "#ff0000" }, { at(0.5, 0.5), at(0.1, 0.1), at(0.9, 0.1) })
  end)

  it("refuse shapes that differ", function()
    support.raises(
      "ValueError",
      function() plt.contourf({ 1, 2, 3 }, axis, radius) end,
      "'X'",
      "(41, 41)",
      "(3,)"
    )
    support.raises("ValueError", function() plt.contourf(axis) end, "2 by 2")
    support.raises("ValueError", function() plt.contourf(radius, { 2, 1 }) end, "'levels' must increase")
  end)
end)

describe("colorbar", function()
  it("shows the range of the last colours, right of the frame", function()
    support.raises("RuntimeError", plt.colorbar, "imshow")
    plt.imshow({ { 0, 50 } }, { cmap = "gray", aspect = "auto" })
    plt.colorbar({ label = "heat" })
    local picture = figures.picture()
    local stripes = picture:all("colorbar-stripe")
    assert.are.equal(
      "0 10 20 30 40 50 heat",
      picture:texts("colorbar-tick") .. " " .. picture:texts("colorbar-label")
    )
    assert.are.same({ "#000000", "#ffffff" }, { stripes[1].fill, stripes[#stripes].fill })
    assert.is_true(figures.box(stripes[1])[1] > picture:frame()[3])
    support.close(picture:frame()[4], figures.box(stripes[1])[4], 1e-3)
  end)
end)
