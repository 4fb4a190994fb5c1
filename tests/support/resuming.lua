-- What the specs of resuming share.
local assert = require("luassert")
local cg = require("cg")
local log = require("cg.core.log")
local resuming = require("cg.resuming")
local support = require("support")

local M = {}

-- The warnings that `action` gives.
function M.warnings(action)
  local found, warn = {}, log.warn
  rawset(log, "warn", function(format, ...) table.insert(found, format:format(...)) end)
  local succeeded, err = pcall(action)
  rawset(log, "warn", warn)
  assert(succeeded, tostring(err))
  return found
end

-- Asserts that `action` gives one warning, with these parts.
function M.warns_once(action, ...)
  local found = M.warnings(action)
  assert.are.equal(1, #found, table.concat(found, "\n"))
  support.contains(found[1], ...)
end

function M.silently(action) assert.are.same({}, M.warnings(action)) end

function M.restore(sess, state)
  resuming.restore(sess, function(key) return state[key] end)
end

-- A Session for a new graph, and what `make` gave there.
function M.fresh(make)
  cg.reset_default_graph()
  local made = { make() }
  return cg.Session(), unpack(made)
end

-- The result of a run as plain tables, or the code of its error.
function M.step(sess, fetches, feeds)
  local succeeded, result = pcall(sess.run, sess, fetches, feeds)
  if succeeded then return support.plain(result) end
  return assert(result.code, tostring(result))
end

function M.steps(count, sess, fetches, feeds)
  local results = {}
  for k = 1, count do
    results[k] = M.step(sess, fetches, feeds)
  end
  return results
end

-- Runs what `make` gives `count` times, and asserts that a new graph goes on in the same way from each point. Its
-- second result is run before the restore. Returns the results.
function M.check_every_point(count, make, label)
  local results, states = {}, {}
  local function start()
    local sess, fetches, initializer = M.fresh(make)
    if initializer then sess:run(initializer) end
    return sess, fetches
  end
  M.silently(function()
    local sess, fetches = start()
    for k = 1, count do
      states[k] = resuming.capture(sess)
      results[k] = M.step(sess, fetches)
    end
    for first = 1, count do
      sess:close()
      sess, fetches = start()
      M.restore(sess, states[first])
      local where = ("%s, from step %d"):format(label or "resumed", first)
      assert.are.same({ unpack(results, first) }, M.steps(count - first + 1, sess, fetches), where)
    end
  end)
  return results
end

-- For `check_every_point`.
function M.one_shot(make_dataset)
  return function() return make_dataset():make_one_shot_iterator():get_next() end
end

-- A folder of twelve images of one pixel in MNIST's format. An image's pixel is its number.
function M.small_mnist(first_label)
  local folder, pixels, labels = support.folder(), {}, {}
  for k = 1, 12 do
    pixels[k], labels[k] = k, (first_label + k) % 10
  end
  for _, part in ipairs({ "train", "t10k" }) do
    local images = "\0\0\8\3\0\0\0\12\0\0\0\1\0\0\0\1" .. string.char(unpack(pixels))
    support.write(("%s/%s-images-idx3-ubyte"):format(folder, part), images)
    support.write(
      ("%s/%s-labels-idx1-ubyte"):format(folder, part),
      "\0\0\8\1\0\0\0\12" .. string.char(unpack(labels))
    )
  end
  return folder
end

return M
