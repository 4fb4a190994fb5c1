-- cglua data
local arguments = require("cg.cli.arguments")
local catalog = require("cg.datasets.catalog")
local command_options = require("cg.cli.command_options")
local errors = require("cg.core.errors")
local files = require("cg.datasets.files")
local native = require("cg.native")
local text = require("cg.core.text")

local NAMES = table.concat(text.sorted_keys(catalog), ", ")

local USAGE = [[
Usage: cglua data fetch NAME [--data_dir DIR] [--source_url URL]

Downloads the files of a data set that are absent, checks all their digests, and prints their paths.
NAME is one of: ]] .. NAMES .. [[.

  --data_dir DIR    The folder for the files. Default: NAME in the data folder (see cglua info).
  --source_url URL  A server that has the .gz files, instead of the usual mirrors.
]]

---@param words string[]
return function(words)
  local plain, options = command_options.parse(USAGE, { data_dir = "value", source_url = "value" }, words)
  if plain[1] ~= "fetch" or #plain ~= 2 then command_options.refuse(USAGE) end
  local source = catalog[plain[2]:lower():gsub("-", "_")]
  if not source then arguments.refuse("there is no data set '%s'; choose from: %s", plain[2], NAMES) end
  local paths = files.locate(source, options.data_dir, options.source_url)
  for _, name in ipairs(text.sorted_keys(paths)) do
    local _, digest = native.read_idx(paths[name], true)
    if digest ~= source.digests[name] then
      errors.raise(
        "DataLossError",
        "'%s' is not %s's file: its digest differs. Delete it and fetch again",
        paths[name],
        source.title
      )
    end
    print(paths[name])
  end
end
