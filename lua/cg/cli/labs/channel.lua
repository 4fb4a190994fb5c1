-- How a submission's process tells the grader its outcomes: lines of JSON in a file, each signed with a key that was
-- read and deleted before the student's code ran. So nothing that the code prints or writes passes for an outcome.
local errors = require("cg.core.errors")
local file_bytes = require("cg.core.file_bytes")
local json = require("cg.core.json")
local native = require("cg.native")

local M = {}

local md5 = native.md5 -- kept here, where a student's code cannot replace it

---The number makes a copied line worthless.
---@param key string
---@param number integer
---@param text string
---@return string
local function signature(key, number, text) return md5(key .. md5(("%s %d %s"):format(key, number, text))) end

---For the grader.
---@param folder string
---@return string key
function M.open(folder)
  local source = errors.check_io("read", "/dev/urandom", io.open("/dev/urandom", "rb"))
  local key = md5(source:read(32))
  source:close()
  native.replace_file(folder .. "/key", key)
  return key
end

---For the submission's process.
---@param folder string
---@return fun(message: table) send
function M.sender(folder)
  local key, count, encode = file_bytes.read(folder .. "/key"), 0, json.encode
  errors.check_io("remove", folder .. "/key", os.remove(folder .. "/key"))
  local file = errors.check_io("write to", folder .. "/outcomes", io.open(folder .. "/outcomes", "ab"))
  return function(message)
    local text = encode(message)
    count = count + 1
    file:write(signature(key, count, text), " ", text, "\n")
    file:flush()
  end
end

---The messages up to the first line that is not the sender's.
---@param folder string
---@param key string
---@return table[]
function M.received(folder, key)
  local MOST_BYTES = 2 ^ 24
  local file, messages = io.open(folder .. "/outcomes", "rb"), {}
  local contents = file and file:read(MOST_BYTES) or ""
  if file then file:close() end
  for line in contents:gmatch("[^\n]+") do
    local signed, text = line:sub(1, 32), line:sub(34)
    if signed ~= signature(key, #messages + 1, text) then break end
    table.insert(messages, (native.parse_json(text, false)))
  end
  return messages
end

return M
