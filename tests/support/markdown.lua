-- Takes a page of Markdown apart, as far as the tests of the manual need.
local support = require("support")

local M = {}

-- The anchor that GitHub gives a heading.
local function anchor_of(heading)
  return (heading:gsub("%]%b()", ""):lower():gsub("[^%w_ %-\128-\255]", ""):gsub(" ", "-"))
end

-- Gives { path, blocks, prose, anchors }. A block is { path, line, language, tag, text }, where the tag is what
-- follows the language on its fence. A block that is only indented has the language "indented".
function M.read(path)
  local page, prose, number = { path = path, blocks = {}, anchors = {} }, {}, 0
  local open, fence, indent
  for line in (support.read(path) .. "\n"):gmatch("(.-)\n") do
    number = number + 1
    if open then
      if line:find("^%s*" .. fence .. "+%s*$") then
        open = nil
      else
        open.text = open.text .. line:sub(#indent + 1) .. "\n"
      end
    elseif line:find("^%s*```") or line:find("^%s*~~~") then
      open = { path = path, line = number, text = "" }
      indent, fence, open.language, open.tag = line:match("^(%s*)([`~]+)%s*(%S*)%s*(.*)")
      table.insert(page.blocks, open)
    else
      if prose[#prose] == "" and (line:find("^    %s*%S") or line:find("^\t")) then
        table.insert(
          page.blocks,
          { path = path, line = number, language = "indented", tag = "", text = line }
        )
      end
      table.insert(prose, line)
    end
  end
  assert(not open, path .. " has a block that never ends")

  page.prose = table.concat(prose, "\n")
  for heading in ("\n" .. page.prose):gmatch("\n#+ ([^\n]*)") do
    local anchor, repeats = anchor_of(heading), 0
    while page.anchors[anchor] do
      repeats = repeats + 1
      anchor = anchor_of(heading) .. "-" .. repeats
    end
    page.anchors[anchor] = true
  end
  return page
end

-- The text of the block whose fence has this tag.
function M.tagged(path, tag)
  for _, block in ipairs(M.read(path).blocks) do
    if block.tag == tag then return block.text end
  end
  error(("%s has no block %s"):format(path, tag))
end

-- The targets of a page's links and images.
function M.links(page)
  local targets = {}
  for target in page.prose:gsub("`[^`]*`", ""):gmatch("%]%(([^)]*)%)") do
    table.insert(targets, target)
  end
  return targets
end

return M
