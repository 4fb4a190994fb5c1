-- Plays the manual's transcripts on a terminal. In docs/debugging.md, a `diff` block before one says how the example
-- is changed for it: each line that starts with - gives way to those after it that start with +.
local cg = require("cg")
local markdown = require("support.markdown")
local support = require("support")
local terminal = require("support.terminal")

local M = { PAGE = "docs/debugging.md" }

local EXAMPLE, PROMPT = "examples/debug_nan.lua", "\n%a*> $"
local MARKED_SOURCE = "^ *%d+ | " -- a listing marks its line with the REPL's prompt

local function patched(source, diff)
  for old, added in ("\n" .. diff):gsub("\n%-", "\n\0"):gmatch("%z([^\n]*\n)(%Z*)") do
    local from, to = source:find(old, 1, true)
    assert(from, "the example has no line " .. old)
    source = source:sub(1, from - 1) .. ("\n" .. added):gsub("\n%+", "\n"):sub(2) .. source:sub(to + 1)
  end
  return source
end

-- A new folder with the example, as the diff changes it.
function M.folder(diff)
  local folder = support.folder()
  cg.gfile.MkDir(folder .. "/examples")
  support.write(folder .. "/" .. EXAMPLE, patched(support.read(EXAMPLE), diff or ""))
  return folder
end

-- What the terminal shows when the command and the lines after the prompts are typed in this folder.
function M.play(transcript, folder)
  local command = transcript:match("^%$ ([^\n]*)")
  local term = terminal.start(("cd %s; echo; $%s"):format(folder, command), { columns = 200 })
  for line in transcript:gmatch("\n%a*> ([^\n]*)") do
    if not line:find(MARKED_SOURCE) then
      term:expect(PROMPT)
      term:send(line .. "\r"):expect(line:sub(-1):gsub("%p", "%%%0") .. "%f[\n]")
    end
  end
  term:finish()
  return "$ " .. command .. term:text()
end

-- Each transcript as { text, diff }.
function M.transcripts()
  local found, diff = {}, nil
  for _, block in ipairs(markdown.read(M.PAGE).blocks) do
    if block.language == "console" then table.insert(found, { text = block.text, diff = diff }) end
    diff = block.language == "diff" and block.text or nil
  end
  return found
end

return M
