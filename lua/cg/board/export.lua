-- The board as one file: its page with the styles, the modules and the data inside. It makes no request.
local base64 = require("cg.core.base64")
local host = require("cg.host")
local json = require("cg.core.json")
local media = require("cg.board.media")
local series = require("cg.board.series")
local text = require("cg.core.text")

local M = {}

---So that the file is small enough to hand in.
local MOST_STEPS = { histograms = 100, images = 10, audio = 10 }

local POLICY = "default-src 'none'; script-src 'unsafe-inline' data:; style-src 'unsafe-inline'; img-src data: blob:; "
  .. "media-src data:; base-uri 'none'; form-action 'none'"

---@param content_type string
---@param bytes string
---@return string
local function data_url(content_type, bytes) return ("data:%s;base64,%s"):format(content_type, base64(bytes)) end

---A module in a data: URL has no folder, so each gets a name in an import map. An import is found only if its
---path is in double quotes, as Prettier leaves it.
---@param files table<string, string>
---@return table
local function import_map(files)
  local imports = {}
  for _, name in ipairs(text.sorted_keys(files)) do
    local source = name:find("%.js$")
      and files[name]:gsub('"(%.%.?/[%w_./-]+%.js)"', function(relative)
        local path, changes = (name:gsub("[^/]*$", "") .. relative):gsub("%f[^/%z]%./", ""), 1
        while changes > 0 do
          path, changes = path:gsub("[^/.]+/%.%./", "", 1)
        end
        return files[path] and ('"board/%s"'):format(path)
      end)
    imports["board/" .. name] = source and data_url("text/javascript;charset=utf-8", source) or nil
  end
  return { imports = imports }
end

---The libraries in the page ask that their licences go with every copy.
---@param files table<string, string>
---@return table<string, string>
local function licences(files)
  local found = {}
  for name, contents in pairs(files) do
    local library = name:match("([^/]*)%.LICENSE$")
    if library then found[library] = contents end
  end
  return found
end

---@param logdir cg.board.Logdir
---@return table
local function all_data(logdir)
  local list = {}
  for _, run in ipairs(logdir.runs) do
    for _, tag in ipairs(run:contents().tags) do
      local function locate(points, k, index)
        local bytes = media.files(tag.kind, run:value(points, k))[index] or ""
        return data_url(media.type_of(bytes), bytes)
      end
      if series.has_tab(tag.kind) then
        local data =
          json.verbatim(json.encode(series.describe(run, tag, { most = MOST_STEPS, locate = locate })))
        table.insert(list, { kind = tag.kind, run = run.name, tag = tag.tag, data = data })
      end
    end
  end
  return { index = logdir:index(), series = list }
end

---@param logdir cg.board.Logdir Read to its end.
---@return string html
function M.page(logdir)
  local files = host.page_files()
  local page = files["index.html"]
    :gsub(
      "<head>",
      function(head)
        return ('%s\n<meta http-equiv="Content-Security-Policy" content="%s">'):format(head, POLICY)
      end
    )
    :gsub(
      '<link rel="stylesheet" href="(.-)".->',
      function(name) return "<style>\n" .. files[name] .. "</style>" end
    )
  return (
    page:gsub('<script type="module" src="(.-)"></script>', function(name)
      return table.concat({ -- the JSON has no "<", so no text of a user's can end an element
        ('<script type="application/json" id="board-data">%s</script>'):format(json.encode(all_data(logdir))),
        ('<script type="application/json" id="licences">%s</script>'):format(json.encode(licences(files))),
        ('<script type="importmap">%s</script>'):format(json.encode(import_map(files))),
        ('<script type="module">import "board/%s";</script>'):format(name),
      }, "\n")
    end)
  )
end

return M
