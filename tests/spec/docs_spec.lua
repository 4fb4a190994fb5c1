local cg = require("cg")
local support = require("support")

local function words(text) return (text:gsub("%s+", " "):gsub("^ ", ""):gsub(" $", "")) end

describe("the API reference", function()
  it(
    "is what the annotations give; if not, run: build/cglua scripts/reference.lua docs/reference",
    function()
      assert.are.equal(
        "",
        support.output(
          support.shell(
            ("$cglua scripts/reference.lua %s && diff -r docs/reference %s"):gsub("%%s", support.folder())
          )
        )
      )
    end
  )
end)

describe("an example prints what it says after -->, in", function()
  local pages = cg.gfile.Glob("docs/*.md")
  table.move(cg.gfile.Glob("docs/reference/*.md"), 1, 100, #pages + 1, pages)
  table.insert(pages, "README.md")
  for _, path in ipairs(pages) do
    local page = support.read(path)
    for at, source in page:gmatch("\n()```lua\n(.-)```") do
      it(("%s:%d"):format(path, select(2, page:sub(1, at):gsub("\n", "")) + 1), function()
        local expected = {}
        for printed in source:gmatch("%-%-> ([^\n]*)") do
          table.insert(expected, printed)
        end
        local result =
          support.run(source, { before = "cd " .. support.folder() .. " &&", options = "--seed 1" })
        assert.are.equal(words(table.concat(expected, " ")), words(support.output(result)))
      end)
    end
  end
end)
