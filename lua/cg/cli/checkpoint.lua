-- cglua checkpoint
local CheckpointReader = require("cg.saving.reader")
local arguments = require("cg.cli.arguments")
local command_options = require("cg.cli.command_options")
local errors = require("cg.core.errors")
local format = require("cg.np.format")
local log = require("cg.core.log")
local tensor_shape = require("cg.core.tensor_shape")
local text = require("cg.core.text")

local USAGE = [[
Usage: cglua checkpoint [--all] [--verify] PREFIX [NAME]

Lists the tensors of a checkpoint with their types and shapes, or prints the one called NAME.
PREFIX is such as run/model-100. It may also be one of the checkpoint's files, or a folder for its latest checkpoint.

  --all     Print every element of a large tensor, not only those at its edges.
  --verify  Read all the tensors, and fail if one is damaged.
]]

---@param reader cg.CheckpointReader
local function list(reader)
  local names, width, total = text.sorted_keys(reader._entries), 0, 0
  for _, name in ipairs(names) do
    width = math.max(width, #name)
  end
  for _, name in ipairs(names) do
    local entry = reader._entries[name]
    print(("%s%s  %-8s %s"):format(name, (" "):rep(width - #name), entry.type_name, text.tuple(entry.shape)))
    total = total + tensor_shape.count(entry.shape)
  end
  print(("%s: %s, %s"):format(reader.prefix, text.counted(#names, "tensor"), text.counted(total, "value")))
end

---@param reader cg.CheckpointReader
local function verify(reader)
  for _, name in ipairs(text.sorted_keys(reader._entries)) do
    local succeeded, err = pcall(reader._array, reader, name) ---@cast err any
    if not succeeded and err.code ~= "UnimplementedError" then error(err, 0) end
    if not succeeded then log.warn("not verified: %s", errors.message_of(err)) end
  end
end

---@param words string[]
return function(words)
  local plain, options = command_options.parse(USAGE, { all = "switch", verify = "switch" }, words)
  if #plain < 1 or #plain > 2 then command_options.refuse(USAGE) end
  if options.all and not plain[2] then arguments.refuse("--all needs the NAME of a tensor") end
  local reader = CheckpointReader(plain[1])
  if options.verify then verify(reader) end
  if not plain[2] then return list(reader) end
  print(format.tostring(reader:_array(reader:_key_for(plain[2])), options.all))
end
