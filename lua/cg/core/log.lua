-- Warnings and progress, on standard error.
local errors = require("cg.core.errors")
local native = require("cg.native")
local sources = require("cg.core.sources")

local M = {}

---@param text string
---@param style string An ANSI code, such as "1;31".
---@param descriptor? integer Of the stream that the text is for; standard error's if left out.
---@return string
function M.colored(text, style, descriptor)
  if
    not native.is_terminal(descriptor or 2)
    or (os.getenv("NO_COLOR") or "") ~= ""
    or os.getenv("TERM") == "dumb"
  then
    return text
  end
  return "\27[" .. style .. "m" .. text .. "\27[0m"
end

---@return string
function M.warning_label() return M.colored("warning:", "1;33") end

---The source lines at these places, each once and numbered. The last place is the one that the message is about.
---The lines of its file are in their order, after those of other files, which have their file's name too.
---@param places string[] Each a "file:line".
---@return string? text Nil if none of them can be read.
function M.quote(places)
  local WIDEST = 200
  local quoted, own, seen = {}, {}, {}
  for _, place in ipairs(places) do
    local line, number = sources.at(place)
    if line and not seen[place] then
      local is_own = place:match("^(.*):") == places[#places]:match("^(.*):")
      local label = M.colored(is_own and ("%6d | "):format(number) or "  " .. place .. " | ", "2")
      table.insert(
        is_own and own or quoted,
        label .. (line:match("%S.*") or ""):sub(1, WIDEST):match("^(.-)%s*$")
      )
      seen[place] = true
    end
  end
  table.sort(own) -- the numbers are padded to one width
  table.move(own, 1, #own, #quoted + 1, quoted)
  return quoted[1] and table.concat(quoted, "\n")
end

---@param format string
---@param ... any
function M.warn(format, ...)
  local where = errors.user_line()
  io.stderr:write(where and where .. ": " or "", M.warning_label(), " ", format:format(...), "\n")
end

---Starts reporting progress: a bar on a terminal, otherwise only the label.
---@param label string
---@return fun(done: number, total: number) update
---@return fun() finish
function M.progress(label)
  local WIDTH = 24
  if not native.is_terminal(2) then
    io.stderr:write(label, "\n")
    return function() end, function() end
  end
  local shown
  local function update(done, total)
    local share = total > 0 and math.min(done / total, 1) or 0
    local filled = math.floor(share * WIDTH)
    local line = ("\r%s [%s%s] %3d%%"):format(
      label,
      ("#"):rep(filled),
      ("."):rep(WIDTH - filled),
      share * 100
    )
    if line ~= shown then io.stderr:write(line) end
    shown = line
  end
  update(0, 0)
  return update, function() io.stderr:write("\n") end
end

return M
