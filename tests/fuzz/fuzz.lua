-- Fuzzes one target; scripts/fuzz runs it. Usage: cglua tests/fuzz/fuzz.lua TARGET FOLDER [libFuzzer's options]
package.path = "tests/?.lua;tests/?/init.lua;" .. package.path
local cg = require("cg")
local harness = require("fuzz.harness")
local native = require("cg.native")
local support = require("support")

local target, folder = harness.target(arg[1]), arg[2]
local corpus, faults = folder .. "/corpus", folder .. "/faults"
cg.gfile.MakeDirs(corpus)
cg.gfile.MakeDirs(faults)

for _, inputs in ipairs({ target.seeds(), harness.contents_of("tests/fuzz/kept/" .. arg[1] .. "/*") }) do
  for _, input in ipairs(inputs) do
    support.write(corpus .. "/" .. native.md5(input), input)
  end
end

local dictionary = {}
for k, word in ipairs({ harness.SEPARATOR, unpack(target.words and target.words() or {}) }) do
  dictionary[k] = '"' .. word:gsub("%W", function(byte) return ("\\x%02x"):format(byte:byte()) end) .. '"\n'
end

-- A wrong error does not end the search. The shortest input is kept for each line that raises one.
local shortest = {}
local function test(input)
  local fault = harness.try(target, input)
  if not fault then return end
  local kind = fault:match("%[cg%]/[%w_/]+%.lua:%d+") or fault:match("[^\n]*"):gsub("%d+", "")
  if #input >= (shortest[kind] or math.huge) then return end
  shortest[kind] = #input
  local path = faults .. "/error-" .. native.md5(kind):sub(1, 8)
  support.write(path, input)
  support.write(path .. ".txt", fault .. "\n")
end

local function mutate(input, seed)
  math.randomseed(seed)
  if not target.mutate or math.random(4) == 1 then return nil end
  local succeeded, mutant = pcall(target.mutate, input) -- it may be too damaged to take apart
  return succeeded and mutant or nil
end

local words = {
  "cglua",
  corpus,
  "-dict=" .. support.write(folder .. "/dictionary", table.concat(dictionary)),
  "-artifact_prefix=" .. faults .. "/",
  "-max_len=16384",
  "-timeout=25",
  "-malloc_limit_mb=256",
  "-rss_limit_mb=3072",
  "-detect_leaks=0", -- after each input; the check at exit stays
  "-print_final_stats=1",
  unpack(arg, 3),
}
jit.off() -- compiled code calls no hook
jit.flush()
native.cache_buffers(false) -- so that a use after release is seen
local fuzz = assert(package.loadlib("", "cg_fuzz"))
fuzz(words, test, mutate, target.asks_for_memory and 2 ^ 20 or 2 ^ 28, target.asks_for_memory)
