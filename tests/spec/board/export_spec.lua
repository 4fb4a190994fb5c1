local board = require("support.board")
local native = require("cg.native")
local support = require("support")

local PNG = "\137PNG\r\n\26\n and so on"

describe("cglua board --export", function()
  it("writes one page that names no other file, in which no text can end a script", function()
    local folder = support.folder()
    local tag = "</script><!-- %1"
    board.write(folder, "1", {
      {
        values = { { tag = tag, simple_value = 1 }, { tag = "i", image = { encoded_image_string = PNG } } },
      },
    })
    support.contains(
      support.output(support.shell(("$cglua board %s --export %s/a.html"):format(folder, folder))),
      "1 run,"
    )
    local page = support.read(folder .. "/a.html")
    local data = native.parse_json(page:match('id="board%-data">(.-)</script>'), false)
    assert.are.same({ tag, { 1 } }, { data.series[1].tag, data.series[1].data.values })
    assert.are.equal("data:image/png;base64,iVBORw0KGgogYW5kIHNvIG9u", data.series[2].data.sources[1][1])
    support.contains(page, '"dagre":"', '"marked":"', '"uplot":"The MIT License')
    for address in page:gmatch(' [hs]r[ec]f?="(.-)"') do
      assert.matches("^data:", address)
    end
  end)

  it("writes nothing for a folder without logs", function()
    local folder = support.folder()
    for path, message in pairs({
      [folder] = "cg.summary.FileWriter",
      [folder .. "/none"] = "there is no folder",
    }) do
      local result = support.shell(("$cglua board %s --export %s/a.html"):format(path, folder))
      assert.are.equal(1, result.status)
      support.contains(result.err, message)
    end
    assert.are.same({}, native.list_directory(folder))
  end)
end)
