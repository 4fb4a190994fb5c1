-- cglua test
local busted = require("cg.cli.busted")
local errors = require("cg.core.errors")

local USAGE = [[
Usage: cglua [--seed N] test [BUSTED OPTION...] [FILE or FOLDER...]

Runs busted, by default on the files *_spec.lua under spec/. Each test starts with an empty graph and the same seed.
A spec gets assertions about models with require("cg.testing").

  --filter PATTERN    Only the tests whose names match.
  --tags A,B          Only the tests with #A or #B in their names. Also --exclude-tags.
  --output FORMAT     Such as gtest, TAP, junit or json.
  --list              Print the names of the tests.

`busted --help` lists all options.
]]

---@param words string[]
return function(words)
  for _, word in ipairs(words) do
    if word == "--help" or word == "-h" then return io.stdout:write(USAGE) end
  end
  if not busted.run(words) then errors.exit(1) end
end
