-- Bad arguments, as Lua source over the names of world.lua.
--
-- Any string here may become a path, and some functions delete. So none is empty or starts with a NUL, "/", "." or "~".
local notation = require("support.misuse.notation")

local M = {}

local function choices(text) return notation.list(text, " | ") end

local function set_of(names)
  local set = {}
  for name in names:gmatch("%S+") do
    set[name] = true
  end
  return set
end

local SMALL =
  choices("0 | 0 | -1 | -2 | 1 | 7 | 0.5 | 1e-310 | (0/0) | (-1/0) | (-2^31) | (-2^31-1) | (-2^63)")
local LARGE = choices("(2^31-1) | 2^31 | (2^32+1) | 2^40 | 2^53 | 2^62 | 2^63 | 1e308 | (1/0)")
local HUGE_AXES = choices("2^31 | (2^32+1) | 2^40")

local OTHERS = choices([[
nil | nil | true | false | cg.None | "word" | "a\0b" | "\255\254" | "%s%n%" | "x[(" | ("x"):rep(5000) | "1e999" | "x:99"
io.stdin | closed_file() | coroutine.create(echo) | newproxy() | 1LL | cg.float32 | cg.string | cg.Session
{} | { {} } | { 1, nil, 3 } | { [0] = 1 } | { [2^40] = 1 } | { 1, "a" } | { { 1 }, { 1, 2 } } | { true } | { x = {} }
{ 0/0 } | { -1, -1 } | { 2^31 } | { 2^40, 2^40 } | { 0, 2^40 } | { 1, 1, 1, 1, 1, 1, 1, 1, 1, 1 } | { cg.None } | { f(2), 1 }
cyclic(1) | cyclic(1, 2) | cyclic("x") | cyclic("x", "y") | { 1, cyclic(1) } | nested(300) | touchy()
doubled(30, 1) | doubled(60, f(2)) | doubled(30, 1, "x", "y") | function() return doubled(30, 1) end
function() end | function() error() end | function() error(cyclic(1)) end | function() return cyclic(1, 2) end
function() return 0/0, "a" end | function() coroutine.yield() end | function(...) close_sessions() return ... end
a() | a(0) | a(3,0) | a(0,2^40) | a(1,1,1,1,1,1,1,1) | a(D) / 0 | a(D) * (0/0) | cg.array({ "a" }) | cg.array({ 2^62 }, cg.int64)
f() | f(0) | f(3,0) | f(0,2^40) | f(2^40) | f(2^24,2^24) | f(1,1,1,1,1,1,1,1) | f(D) * (0/0) | i(D) - 2^30 | s(D) | b(D) | v(D)
late(f(D)) | late(i(2)) | late(f(0)) | cg.placeholder(cg.float32) | cg.no_op() | queue().queue_ref | foreign() | escaped()
closed(session()) | closed(cg.summary.FileWriter("logs")) | collected(session) | collected(a, D) | collected(loss)
collected(cg.Graph) | { collected(a, 3) } | finalized()
]])

-- With a large number, these ask for work or a wait that is long by right.
local DURATIONS = set_of("steps max_steps num_epochs timeout")

-- These never name a file.
local MAY_BE_EMPTY = set_of("scope equation padding delimiter field_delim fmt comments color label key mode")

local function with_a_number_replaced(random, source, replacement)
  local places = {}
  local bare = source:gsub('%b""', function(quoted) return (" "):rep(#quoted) end)
  for first, after in bare:gmatch("%f[%w_.^-]()%-?%d[%d.]*()") do
    table.insert(places, { first, after })
  end
  if not places[1] then return nil end
  local first, after = unpack(random.among(places))
  return source:sub(1, first - 1) .. replacement .. source:sub(after)
end

-- The source with one of its numbers replaced, such as a size or a stride; nil if it has none outside strings. A large
-- one often comes with a 0, since only an empty tensor with a huge axis gets past the allocator and into a kernel.
function M.spoilt(random, source, name, is_large)
  is_large = not DURATIONS[name] and (is_large or random.below(2) == 0)
  if is_large and source:find(",") and random.below(2) == 0 then
    source = with_a_number_replaced(random, source, "0") or source
  end
  return with_a_number_replaced(random, source, random.among(is_large and LARGE or SMALL))
end

-- The sources with one size 0 and another huge wherever they occur, so that the shapes still agree.
function M.hollowed(random, sources)
  local sizes, changes = {}, {}
  for list in table.concat(sources, " "):gmatch("%f[%w][afibsv]%(([%d,]+)%)") do
    for size in list:gmatch("%d+") do
      table.insert(sizes, size)
    end
  end
  if not sizes[1] then return sources end
  changes[random.among(sizes)] = random.among(HUGE_AXES)
  changes[random.among(sizes)] = "0"
  local changed = {}
  for k, source in ipairs(sources) do
    changed[k] = source:find('"') and source or source:gsub("%f[%w.]%d+%f[^%w.]", changes)
  end
  return changed
end

-- A list of sizes, such as "3,4,4", with one 0 and another huge.
function M.hollow_sizes(random, text)
  local sizes = {}
  for size in text:gmatch("%d+") do
    table.insert(sizes, size)
  end
  sizes[random.below(#sizes) + 1] = "0"
  table.insert(sizes, random.below(#sizes + 1) + 1, random.among(HUGE_AXES))
  for k = #sizes, 1, -1 do
    if tonumber(sizes[k]) and sizes[k] ~= "0" then
      table.remove(sizes, k)
      break
    end
  end
  return table.concat(sizes, ",")
end

-- A bad value for the parameter of this name, for which `plausible` would be a good one.
function M.instead_of(random, plausible, name, is_first)
  local large = is_first and M.spoilt(random, plausible, name, true)
  if large then return large end
  local way = random.below(20)
  local spoilt = way < 11 and M.spoilt(random, plausible, name)
  if spoilt and way < 3 then return ("late(%s)"):format(spoilt) end
  if spoilt then return spoilt end
  if way == 11 then return M.spoilt(random, "1", name) end
  if way == 12 then return ("collected(function() return %s end)"):format(plausible) end
  if way == 13 and MAY_BE_EMPTY[name] then return '""' end
  return random.among(OTHERS)
end

-- The object of a method in a bad state, or something else in its place.
function M.receiver(random, source)
  local way = random.below(4)
  return way == 0 and ("closed(%s)"):format(source)
    or way == 1 and ("collected(function() return %s end)"):format(source)
    or M.spoilt(random, source)
    or source
end

return M
