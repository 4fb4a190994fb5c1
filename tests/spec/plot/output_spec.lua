local cg = require("cg")
local figures = require("support.figures")
local support = require("support")
local terminal = require("support.terminal")

local plt = cg.plot

local NASTY = "<b>&amp; \"q\" 'é' \27[31m\0\255\239\191\191"

local function decoded(bytes) return support.evaluate(cg.image.decode_png(bytes)) end

after_each(function() plt.close("all") end)

describe("savefig", function()
  it("writes a PNG of figsize times dpi, with the pixels of to_array", function()
    local folder = support.folder()
    plt.figure({ figsize = { 3, 2 } })
    plt.plot({ 1, 2 }, "r")
    plt.savefig(folder .. "/a.PNG")
    plt.savefig(folder .. "/b", { dpi = 50 })
    assert.are.equal(plt.to_array():tobytes(), decoded(support.read(folder .. "/a.PNG")):tobytes())
    assert.are.same({ 200, 300, 3 }, plt.to_array().shape)
    assert.are.same({ 100, 150, 3 }, decoded(support.read(folder .. "/b.png")).shape)
  end)

  it("paints text where the SVG has it", function()
    plt.title("Wide title 123")
    local box, pixels = figures.box(figures.picture():all("title")[1]), plt.to_array(144)
    local darkest = pixels:slice({ to = math.floor(box[4] * 2) }, "170:", 0):min(0):totable()
    local first, last
    for column, value in ipairs(darkest) do
      if value < 128 then
        first, last = first or column, column
      end
    end
    support.close({ box[1], box[3] }, { (first + 170) / 2, (last + 170) / 2 }, 0.01)
  end)

  it("names the path that it cannot write, and keeps an old file when it fails", function()
    local folder = support.folder()
    support.raises("NotFoundError", function() plt.savefig(folder .. "/no/a.svg") end, folder .. "/no/a.svg")
    support.raises("ValueError", function() plt.savefig(folder .. "/a.pdf") end, "a.pdf", ".svg or .png")
    support.write(folder .. "/old.png", "old")
    support.raises("ValueError", function() plt.savefig(folder .. "/old.png", 9000) end, "57600 by 43200")
    assert.are.equal("old", support.read(folder .. "/old.png"))
    assert.are.same({ "old.png" }, cg.gfile.ListDirectory(folder))
  end)

  it("keeps users' text as text", function()
    plt.bar({ NASTY }, { 1 }, { label = NASTY })
    plt.title(NASTY)
    plt.text(0, 0.5, NASTY)
    plt.legend()
    local picture, shown = figures.picture(), "<b>&amp; \"q\" 'é' \\x1B[31m\\x00\\xFF\239\191\189"
    assert.are.same(
      { shown, shown, shown },
      { picture:texts("title"), picture:texts("text"), picture:texts("legend-label") }
    )
    assert.is_nil(picture.source:find("<b>") or picture.source:find("[%z\27\255]"))
    assert.are.same({ 480, 640, 3 }, plt.to_array().shape)
  end)

  it("writes SVG and shows without cairo, and says what PNG needs", function()
    local folder = support.folder()
    support.write(folder .. "/libcairo.so.2", "")
    local source = "cg.plot.imshow({{1, 2}}) cg.plot.savefig(%q) cg.plot.gcf():show() cg.plot.savefig(%q)"
    local result = support.run(
      source:format(folder .. "/a.svg", folder .. "/a.png"),
      { before = "LD_LIBRARY_PATH=" .. folder }
    )
    assert.are.equal(1, result.status)
    support.contains(result.err, "libcairo2")
    support.contains(result.out, "█")
    support.contains(support.read(folder .. "/a.svg"), "<image", "</svg>")
  end)
end)

describe("a summary", function()
  it("holds the picture, under its tag and step", function()
    local folder = support.folder()
    local fig = plt.figure({ figsize = { 2, 1 } })
    plt.plot({ 1, 2 })
    cg.with(cg.summary.FileWriter(folder), function(writer)
      writer:add_summary(plt.summary("fit"), 7)
      writer:add_summary(fig:summary("fit", { dpi = 200 }), 8)
    end)
    local values = select(2, support.events(folder)).fit
    assert.are.same(
      { 7, 200, 100, 400 },
      { values[1].step, values[1].image.width, values[1].image.height, values[2].image.width }
    )
    assert.are.equal(fig:to_array():tobytes(), decoded(values[1].image.encoded_image_string):tobytes())
    support.raises("ValueError", function() plt.summary("\255") end, "UTF-8")
  end)
end)

describe("show", function()
  local TWO_LINES = [[plt.plot({0, 10}, {label = "up"}) plt.plot({10, 0}, {label = "down"})
    plt.title("Title") plt.xlabel("time") plt.ylabel("value") plt.legend()]]

  local function piped(source)
    return support.output(support.run("local plt = cg.plot " .. source .. " plt.show()"))
  end

  local function on_terminal(source, before, columns)
    local script = support.script("local plt = cg.plot " .. source .. " plt.show() print('done')")
    local session = terminal.start(("COLORTERM= %s $cglua %s"):format(before, script), { columns = columns })
    session:expect("done")
    assert.are.equal(0, session:finish())
    session:close()
    return session.raw
  end

  it("is plain text when piped, with a character for each series", function()
    local out = piped(TWO_LINES)
    support.contains(
      out,
      "Title\n",
      "\nvalue\n",
      "time\n",
      "⠒⠒⠒ up   +++ down",
      "┬",
      " 0.0 ",
      " 1.0\n"
    )
    assert.is_nil(out:find("\27"))
    assert.is_truthy(out:find("\n10┤ +%+[+ ]+\226[\160-\163]"), out)
    assert.is_truthy(out:find("\n 0┤ +\226[\160-\163][^\n]*%+ +│"), out)
  end)

  it("tells the classes of a scatter apart without colour", function()
    local out = piped("plt.scatter({0, 1, 2}, {0, 0, 0}, {c = {5, 7, 6}}) plt.colorbar()")
    assert.is_truthy(out:find("• +o +x") and out:find("\n5 • x o 7\n"), out)
  end)

  it("closes all figures", function()
    local out =
      piped("plt.title('one') plt.figure() plt.title('two') plt.show() print('then') plt.title('three')")
    assert.are.equal("onetwothenthree", (out:gsub("%A", "")))
  end)

  it("draws bars, images, and subplots side by side", function()
    local out = piped(
      [[plt.subplot(121) plt.bar({"cat", "dog"}, {1, 2}) plt.title("left")
      plt.subplot(122) plt.imshow({{0, 1}, {1, 0}}) plt.colorbar() plt.title("right") plt.text(0, 0, "note", {va = "center"})]]
    )
    assert.is_truthy(
      out:find("left +right\n") and out:find("cat +dog") and out:find("0┤ +note +███"),
      out
    )
    assert.is_truthy(out:find("0 +░.-▒.-▓.-█ 1\n"), out)
  end)

  it("has colour and half blocks on a terminal, unless NO_COLOR is set", function()
    support.contains(on_terminal(TWO_LINES, ""), "\27[38;5;31m⠒⠒⠒", "\27[38;5;208m⠒⠒⠒")
    support.contains(
      on_terminal("plt.imshow({{{1, 0, 0}}})", "COLORTERM=truecolor"),
      "\27[38;2;255;0;0;48;2;255;0;0m▀"
    )
    assert.is_nil(on_terminal(TWO_LINES, "NO_COLOR=1"):find("\27"))
  end)

  it("fits a narrow terminal", function()
    local source = [[for _, ax in ipairs(plt.subplots(1, 3).axes) do
      ax:plot({1e9, 1e9 + 1}, {label = ("long "):rep(20)}) ax:legend() ax:set_title(("宽"):rep(50)) end]]
    for line in on_terminal(source, "NO_COLOR=1", 40):gmatch("[^\r\n]+") do
      assert.is_true(#line:gsub("宽", "ww"):gsub("[\128-\191]", "") < 40, line)
    end
  end)

  it("keeps users' text as text", function()
    local out = piped(
      ("local s = %q plt.bar({s}, {1}, {label = s}) plt.title(s) plt.text(0, 0.5, s) plt.legend()"):format(
        NASTY
      )
    )
    assert.are.equal(3, select(2, out:gsub("<b>&amp; \"q\" 'é' \\x1B%[31m\\x00\\xFF", "")))
    assert.is_nil(out:find("[%z\27\255]"))
  end)
end)
