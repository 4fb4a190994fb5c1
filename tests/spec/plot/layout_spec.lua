local cg = require("cg")
local figures = require("support.figures")
local support = require("support")

local plt, np = cg.plot, cg.np

after_each(function() plt.close("all") end)

describe("limits and ticks", function()
  for _, case in ipairs({
    { {}, "0.0 0.2 0.4 0.6 0.8 1.0" },
    { { 0 / 0 }, "0.0 0.2 0.4 0.6 0.8 1.0" },
    { { 5, 5 }, "4.8 4.9 5.0 5.1 5.2" },
    { { 0, 0 }, "−0.04 −0.02 0.00 0.02 0.04" },
    { { -1, 1 }, "−1.00 −0.75 −0.50 −0.25 0.00 0.25 0.50 0.75 1.00" },
    { { 0, 100 }, "0 20 40 60 80 100" },
    { { 0, 3e6 }, "0 0.5e6 1.0e6 1.5e6 2.0e6 2.5e6 3.0e6" },
    { { 1e-200, 2e-200 }, "1.0e−200 1.2e−200 1.4e−200 1.6e−200 1.8e−200 2.0e−200" },
    { { -1e308, 1.7e308 }, "−1.0e308 −0.5e308 0 0.5e308 1.0e308 1.5e308" },
    { { 1e7, 1e7 + 5 }, "10000000 10000001 10000002 10000003 10000004 10000005" },
    { { 1e-3, 1 }, "10⁻³ 10⁻² 10⁻¹ 10⁰", "log" },
    { { 0, 2, 30 }, "2×10⁰ 5×10⁰ 10¹ 2×10¹", "log" },
    { { 1, 2 }, "1.0 1.2 1.4 1.6 1.8 2.0", "log" },
    {
      { 1e-300, 1e300 },
      "10⁻³⁰⁰ 10⁻²⁰⁰ 10⁻¹⁰⁰ 10⁰ 10¹⁰⁰ 10²⁰⁰ 10³⁰⁰",
      "log",
    },
  }) do
    it(("are %s for { %s }"):format(case[2], table.concat(case[1], ", ")), function()
      plt.plot(case[1], "o-")
      plt.yscale(case[3] or "linear")
      local picture = figures.picture()
      assert.are.equal(case[2], picture:texts("ytick"))
      assert.is_nil(picture.source:find("nan") or picture.source:find("inf"))
      picture:check_layout()
    end)
  end

  it("can be set on one side or both, and turned over", function()
    plt.plot({ 0, 10 })
    assert.are.same({ 2, 10.5 }, { plt.ylim({ bottom = 2 }) })
    assert.are.same({ 1, 0 }, { plt.xlim({ 1, 0 }) })
    local ticks = figures.picture():all("xtick")
    assert.is_true(ticks[1].text == "0.0" and ticks[1].x > ticks[2].x)
    support.raises("ValueError", function() plt.xlim(0, 0 / 0) end, "finite")
  end)

  it("space decades evenly", function()
    plt.loglog({ 1, 10, 100 }, { 1, 10, 100 })
    local points = figures.picture():all("line")[1].pieces[1]
    support.close({ (points[1][1] + points[3][1]) / 2, (points[1][2] + points[3][2]) / 2 }, points[2], 1e-3)
    support.raises("ValueError", function() plt.ylim(0, 1) end, "above 0")
    plt.figure()
    plt.semilogx({ -2, 0 }, { 1, 2 })
    support.raises(
      "ValueError",
      figures.picture,
      "the x axis is logarithmic, but none of its values is above 0"
    )
  end)

  it("can be given, labelled and removed; the grid follows them", function()
    plt.plot({ 0, 1 })
    plt.xticks({ 0, 1, 2 }, { "a", "b", "c" })
    plt.yticks({})
    plt.grid()
    local picture = figures.picture()
    assert.are.same({ "a b c", "" }, { picture:texts("xtick"), picture:texts("ytick") })
    assert.are.equal(3, #picture:all("grid")[1].pieces)
    plt.grid()
    assert.are.same({}, figures.picture():all("grid"))
    support.raises("ValueError", function() plt.xticks({ 1, 2 }, { "a" }) end, "2 and 1")
  end)

  it("have equal units with axis('equal') and axis('scaled')", function()
    for _, option in ipairs({ "equal", "scaled" }) do
      plt.figure()
      plt.plot({ 0, 3 }, { 0, 3 })
      plt.axis(option)
      local box = figures.box(figures.picture():all("line")[1])
      support.close(box[3] - box[1], box[4] - box[2], 1e-3)
    end
  end)
end)

describe("subplots", function()
  it("gives one Axes, a list or rows", function()
    local fig, rows = plt.subplots(2, 3)
    assert.are.equal(fig.axes[4], rows[2][1])
    assert.are.equal(3, #select(2, plt.subplots(1, 3)))
    assert.are.equal(select(2, plt.subplots()), plt.gca())
    assert.are.equal(select(2, plt.subplots({ squeeze = false }))[1][1], plt.gca())
  end)

  it("places them as matplotlib does, and returns to one", function()
    local first = plt.subplot(221)
    plt.subplot(2, 2, 2)
    plt.subplot(2, 1, 2)
    assert.are.equal(first, plt.subplot(2, 2, 1))
    for _, ax in ipairs(plt.gcf().axes) do
      ax:set_xticks({})
    end
    local picture = figures.picture()
    support.close({ 57.6, 41.47, 219.93, 162.43 }, picture:frame(1), 1e-3)
    support.close({ 57.6, 186.62, 414.72, 307.58 }, picture:frame(3), 1e-3)
    support.raises("ValueError", function() plt.subplot(2, 2, 0) end, "'index' must be from 1 to 4")
  end)

  it("shares an axis", function()
    local _, axes = plt.subplots(2, 1, { sharex = true })
    axes[1]:plot({ 0, 100 }, { 0, 1 })
    assert.are.same({ -5, 105 }, { axes[2]:get_xlim() })
    assert.are.equal("0 20 40 60 80 100", figures.picture():texts("xtick"))
  end)

  it("keeps figures apart until they are cleared or closed", function()
    local first = plt.figure()
    plt.plot({ 1, 2 })
    local second = plt.figure("other")
    assert.are.same({}, figures.picture():all("line"))
    assert.are.equal(first, plt.figure(1))
    assert.are.equal(1, #figures.picture():all("line"))
    plt.clf()
    assert.are.same({}, figures.picture():all("line"))
    plt.close()
    assert.are.equal(second, plt.gcf())
  end)
end)

describe("the legend", function()
  it("goes where it hides nothing, or where it is told", function()
    local function corner()
      local box = figures.box(figures.picture():all("legend")[1])
      return (box[2] < 170 and "upper" or "lower") .. (box[1] < 230 and " left" or " right")
    end
    plt.plot({ 1, 0 }, { label = "falls" })
    plt.plot({ 0.5, 0.5 })
    plt.legend()
    assert.are.same({ "upper right", "falls" }, { corner(), figures.picture():texts("legend-label") })
    plt.figure()
    plt.plot({ 0, 1 })
    plt.legend({ "rises" })
    assert.are.equal("upper left", corner())
    plt.legend({ "rises" }, { loc = "lower right" })
    assert.are.equal("lower right", corner())
  end)

  it("gives each handle its own label, also after one that it cannot show", function()
    local boundary, line = plt.contour({ { 0, 1 }, { 0, 1 } }), plt.plot({ 0, 1 })
    plt.legend({ boundary, line }, { "boundary", "fit" })
    assert.are.equal("fit", figures.picture():texts("legend-label"))
  end)

  it("warns when nothing has a label", function()
    plt.plot({ 1 })
    support.contains(select(2, support.quietly(plt.legend)), "the legend is empty")
  end)
end)

describe("labels", function()
  it("stand where they belong", function()
    plt.plot({ 0, 1 })
    plt.title("T")
    plt.suptitle("S")
    plt.xlabel("X")
    plt.ylabel("Y")
    plt.text(0.5, 0.25, "note")
    plt.annotate("peak", { 1, 1 }, { 0.2, 0.8 }, { arrowprops = { arrowstyle = "->" } })
    local picture = figures.picture()
    local function one(class) return picture:all(class)[1] end
    assert.is_true(one("suptitle").y < one("title").y and one("title").y < picture:frame()[2])
    assert.is_true(one("xlabel").y > one("xtick").y and one("ylabel").x < one("ytick").x)
    support.close(
      { { 0.5, 0.25 }, { 1, 1 } },
      picture:data({ { one("text").x, one("text").y }, one("arrow").pieces[1][2] }),
      1e-3
    )
  end)

  it("of points move aside for each other, within the frame", function()
    np.random.seed(2)
    for k = 1, 120 do
      plt.annotate("word " .. k, np.random.normal(0, 1, { 2 }))
    end
    local picture = figures.picture()
    assert.are.equal(120, #picture:all("text"))
    picture:check_layout()
  end)

  it("get the margins that they need from tight_layout", function()
    plt.plot({ 0, 1 })
    plt.tight_layout()
    local picture = figures.picture()
    assert.is_true(picture:frame()[1] < 35 and picture:frame()[3] > 450)
    picture:check_layout()
  end)

  it("never overlap or leave the page, in random figures", function()
    for seed = 1, 40 do
      math.randomseed(seed)
      local random = math.random
      local function words()
        return ("Wide words "):rep(20):sub(1, random(3) == 1 and random(200) or random(12))
      end
      local fig = plt.subplots(random(3), random(3), { figsize = { 1 + random() * 9, 1 + random() * 6 } })
      for _, ax in ipairs(fig.axes) do
        local kind, names = random(4), {}
        for k = 1, random(30) do
          names[k] = k .. words()
        end
        if kind == 1 then
          ax:bar(names, 1, { label = words() })
          ax:legend()
        elseif kind == 2 then
          fig:colorbar(
            ax:imshow(np.ones({ random(40), random(40) }) * 10 ^ random(-9, 9)),
            { label = words() }
          )
        else
          ax:plot({ 1e6, 1e6 + 10 ^ random(-3, 9) }, { 1, 10 ^ random(-20, 20) })
          ax:set_yscale(kind == 3 and "log" or "linear")
        end
        for _, setter in ipairs({ "set_title", "set_xlabel", "set_ylabel" }) do
          if random(2) == 1 then ax[setter](ax, words()) end
        end
      end
      if random(2) == 1 then fig:suptitle(words()) end
      if random(2) == 1 then fig:tight_layout() end
      local succeeded, problem = pcall(function() figures.picture():check_layout() end)
      assert(succeeded, ("seed %d: %s"):format(seed, tostring(problem)))
    end
  end)
end)
