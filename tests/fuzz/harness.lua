-- What the fuzzer and the replaying spec share. A target, in targets/, is a table of:
--   seeds()         a list of inputs, of which most are valid
--   run(input)      reads one; wraps in `attempt` each step that may be refused while later ones go on
--   mutate(input)   optional: a changed input, from math.random
--   words           optional: a function that lists strings which libFuzzer could not guess
--   asks_for_memory optional: a small input may rightly ask for large tensors
local cg = require("cg")
local errors = require("cg.core.errors")
local native = require("cg.native")
local support = require("support")

local M = {}

-- Between the parts of an input that stands for several things.
M.SEPARATOR = "\n~~\n"

function M.target_names()
  local names = {}
  for k, file in ipairs(cg.gfile.ListDirectory("tests/fuzz/targets")) do
    names[k] = file:gsub("%.lua$", "")
  end
  return names
end

function M.target(name) return require("fuzz.targets." .. name) end

local fault, refusals

-- Notes a message that holds an error of Lua's own, such as "attempt to index a nil value".
function M.check_message(message)
  if message:find("%.lua:%d+: ") and message:find("%[cg%]/[%w_/]+%.lua:%d+: ") then
    fault = fault or message
  end
end

local function judge(err)
  refusals = refusals + 1
  if errors.is_error(err) and err.code ~= "InternalError" and err.message ~= "" then
    M.check_message(err.message)
  else
    fault = fault or debug.traceback(errors.message_of(err), 2)
  end
end

-- Returns what `action(...)` returns, or nothing if that raises an error.
function M.attempt(action, ...)
  local succeeded, result = xpcall(action, judge, ...)
  if succeeded then return result end
end

-- Returns the description of a fault or nil, and whether the input passed with no refusal.
function M.try(target, input)
  fault, refusals = nil, 0
  cg.reset_default_graph()
  support.quietly(function() M.attempt(target.run, input) end)
  return fault, refusals == 0
end

function M.split(input)
  local parts, from = {}, 1
  repeat
    local first, last = input:find(M.SEPARATOR, from, true)
    table.insert(parts, input:sub(from, (first or 0) - 1))
    from = last and last + 1
  until not from
  return parts
end

function M.join(parts) return table.concat(parts, M.SEPARATOR) end

function M.pick(list) return list[math.random(#list)] end

-- The entry that an input's first byte chooses, and the rest of the input. "1" chooses the first.
function M.choose(list, input) return list[((input:byte() or 0) - ("1"):byte()) % #list + 1], input:sub(2) end

M.folder = support.folder()

-- Writes a file of the scratch folder, and returns its path.
function M.file(name, contents)
  os.remove(M.folder .. "/" .. name) -- emptying a file can wait for the disk
  return support.write(M.folder .. "/" .. name, contents)
end

-- The bytes of a TFRecord file with right checksums.
function M.framed(payloads)
  local path = M.file("framed", "")
  for _, payload in ipairs(payloads) do
    assert(native.append_record(path, payload))
  end
  return support.read(path)
end

function M.gzipped(contents)
  local gzip = assert(io.popen("gzip -nc " .. support.quote(M.file("plain", contents))))
  local packed = gzip:read("*a")
  gzip:close()
  return packed
end

-- The contents of the files that match a pattern.
function M.contents_of(pattern)
  local all = {}
  for k, path in ipairs(cg.gfile.Glob(pattern)) do
    all[k] = support.read(path)
  end
  return all
end

-- Takes elements from a dataset until it ends.
function M.drain(dataset)
  local next_element = dataset:make_one_shot_iterator():get_next()
  cg.with(cg.Session(), function(sess)
    for _ = 1, 50 do
      local succeeded, err = pcall(sess.run, sess, next_element)
      if not succeeded and errors.is_error(err) and err.code == "OutOfRangeError" then return end
      if not succeeded then error(err, 0) end
    end
  end)
end

return M
