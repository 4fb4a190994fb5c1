-- The calls that one seed makes of one function: a search for right arguments, then those with some made bad.
local examples = require("support.misuse.examples")
local hostile = require("support.misuse.hostile")
local plausible = require("support.misuse.plausible")

local M = {}

local with_sizes = plausible.with_sizes

local SEARCHES, FEWEST_BAD_CALLS, BAD_CALLS_A_PARAMETER, HOLLOW_CALLS = 16, 4, 3, 2

local function new_random(key)
  local state, random = 1, {}
  for _, byte in ipairs({ key:byte(1, -1) }) do
    state = (state * 131 + byte) % 2147483646 + 1
  end
  function random.below(limit)
    state = state * 48271 % 2147483647
    return math.floor(state / 2147483647 * limit)
  end
  function random.among(list) return list[random.below(#list) + 1] end
  return random
end

-- A call has `sizes`, a method's `receiver`, and the sources of its arguments by position, with holes.
local function source_of(target, call)
  local arguments = {}
  for k = 1, table.maxn(call) do
    arguments[k] = call[k] or "nil"
  end
  local form = not target.method and target.call .. "(%s)"
    or target.method:find("^__") and ("operate(%q, RECEIVER%s%%s)"):format(
      target.method,
      arguments[1] and ", " or ""
    )
    or "(RECEIVER):" .. target.method .. "(%s)"
  local source = form:format(table.concat(arguments, ", ")):gsub("RECEIVER", { RECEIVER = call.receiver })
  return with_sizes(source, call.sizes)
end

local function guess(target, random, attempt)
  local is_first_round, example = attempt <= #plausible.SIZES, examples.of(target)
  local call = { sizes = plausible.SIZES[(attempt - 1) % #plausible.SIZES + 1], unpack(example or {}) }
  call.receiver = target.receivers and random.among(target.receivers)
  local shared = random.below(6) -- so that the tensors of a call have one type
  for k, parameter in ipairs(example and {} or target.parameters) do
    local choices = plausible.choices(target, parameter)
    if not parameter.optional or attempt > SEARCHES / 2 and k <= attempt - SEARCHES / 2 then
      call[k] = is_first_round and choices[1]
        or attempt % 2 == 0 and choices[shared % #choices + 1]
        or random.among(choices)
    end
  end
  return call
end

local function spoil(target, random, right, turn)
  local call = { sizes = right.sizes, receiver = right.receiver, unpack(right, 1, table.maxn(right)) }
  local count = math.max(#target.parameters, table.maxn(right), 1)
  local function good(k)
    return target.parameters[k] and random.among(plausible.choices(target, target.parameters[k])) or "1"
  end
  local function make_bad(k)
    local name = (target.parameters[k] or {}).name
    call[k] = hostile.instead_of(random, with_sizes(right[k] or good(k), call.sizes), name, turn <= count)
  end
  local other, way = random.below(count) + 1, random.below(12)
  if way < 3 then call[other] = good(other) end
  if way == 3 then make_bad(other) end
  if turn <= count then -- each parameter gets a large number first
    make_bad(turn)
  elseif way == 4 or way == 5 then
    call.sizes = hostile.spoilt(random, call.sizes)
  elseif call.receiver and (way > 8 or not target.parameters[1]) then
    call.receiver = hostile.receiver(random, with_sizes(call.receiver, call.sizes))
  else
    make_bad(turn % count + 1)
  end
  return call
end

local function hollow(random, right)
  local sources = {}
  for k = 1, table.maxn(right) do
    sources[k] = right[k] or "nil"
  end
  local call = hostile.hollowed(random, sources)
  call.sizes, call.receiver = hostile.hollow_sizes(random, right.sizes), right.receiver
  return call
end

-- Calls `try(source)`, which tells whether the call returned. Returns whether one with right arguments did.
function M.make(target, seed, try)
  local random, right, is_right = new_random(seed .. target.name), nil, false
  local tried = {}
  local function try_once(call)
    local source = source_of(target, call)
    if tried[source] then return false end
    tried[source] = true
    return try(source)
  end
  for attempt = 1, SEARCHES do
    local call = guess(target, random, attempt)
    is_right = try_once(call)
    right = (is_right or not right) and call or right
    if is_right then break end
  end
  for turn = 1, FEWEST_BAD_CALLS + BAD_CALLS_A_PARAMETER * math.max(#target.parameters, #right) do
    try_once(spoil(target, random, right, turn))
  end
  for _ = 1, HOLLOW_CALLS do
    try_once(hollow(random, right))
  end
  return is_right
end

return M
