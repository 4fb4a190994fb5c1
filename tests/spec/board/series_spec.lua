local board = require("support.board")
local support = require("support")

local DBL_MAX = 1.7976931348623157e308

local function series(events, kind, tag, options)
  local folder = support.folder()
  board.write(folder, "1", events)
  return board.series(board.load(folder), ".", kind, tag, options)
end

describe("a long curve", function()
  local LAST = 30000
  local ODD = { [777] = 50, [12345] = -50, [20001] = 0 / 0, [25000] = 1 / 0, [29998] = 7 }
  local function value_at(step) return ODD[step] or step % 2 end

  local function by_step(points, list)
    local found = {}
    for k, step in ipairs(points.steps) do
      assert(k == 1 or step > points.steps[k - 1], "the steps must ascend")
      found[step] = points[list][k]
    end
    return found
  end

  it("is whole up to 2,048 points", function()
    local points = series(board.curve("x", 1, 2048), "scalars", "x")
    assert.are.same({ 2048, nil }, { #points.steps, points.means })
  end)

  it("is thinned, but keeps its ends, its spikes and what is not finite", function()
    local points = series(board.curve("x", 1, LAST, value_at), "scalars", "x")
    local values, means = by_step(points, "values"), by_step(points, "means")
    assert.is_true(#points.steps > 700 and #points.steps <= 2048)
    assert.are.equal(LAST, points.count)
    assert.are.same(
      { 1, 50, -50, "NaN", "Infinity", 7, 0 },
      { values[1], values[777], values[12345], values[20001], values[25000], values[29998], values[LAST] }
    )
    for _, step in ipairs(points.steps) do
      if step > 1000 and step < 12000 then assert.are.equal(0.5, means[step]) end
    end
  end)

  it("can be had in full", function()
    local points = series(board.curve("x", 1, LAST, value_at), "scalars", "x", { all = true })
    assert.are.same({ LAST, 50, nil }, { #points.steps, points.values[777], points.means })
  end)

  it("is cut by a restart, and is whole again after one from the start", function()
    local folder = support.folder()
    board.write(folder, "1", board.curve("x", 1, LAST, value_at))
    board.write(folder, "2", board.curve("x", 12001, 12010, function() return 3 end))
    local points = board.series(board.load(folder), ".", "scalars", "x")
    assert.are.same(
      { 12010, 12010, 50 },
      { points.count, points.steps[#points.steps], by_step(points, "values")[777] }
    )
    board.write(folder, "3", board.curve("x", 1, 2000))
    assert.are.equal(2000, #board.series(board.load(folder), ".", "scalars", "x").steps)
  end)

  it("#slow takes no more memory than a short one", function()
    local function peak_megabytes(count)
      local folder = support.folder()
      local code = [[
        local native, path = require("cg.native"), arg[1] .. "/events.out.tfevents.1"
        local summary = cg.Summary({ { tag = "x", simple_value = 1 }, { tag = "h", histo = {} } }):SerializeToString()
        local writer = cg.python_io.TFRecordWriter(path)
        for step = 1, arg[2] do
          writer:write(native.encode("Event", { step = step, summary = summary }))
        end
        writer:close()
      ]]
      support.output(support.run(code, { arguments = folder .. " " .. count }))
      local reader = 'local logdir = require("cg.board.logdir")(arg[1]) logdir:search() logdir:read() '
      return tonumber(
        support.output(support.run(support.PEAK_MB .. reader .. "print(peak_mb())", { arguments = folder }))
      )
    end
    assert.is_true(peak_megabytes(1e6) < peak_megabytes(1e4) + 2)
  end)
end)

describe("histograms", function()
  local function histograms(...)
    local events = {}
    for step, value in ipairs({ ... }) do
      events[step] = { step = step, values = { value.tag and value or { tag = "h", histo = value } } }
    end
    return series(events, "histograms", "h")
  end

  it("have TensorBoard's quantiles", function()
    local data =
      histograms({ min = 1, max = 3.5, bucket_limit = { 0.9, 2, 3, 4, DBL_MAX }, bucket = { 0, 3, 0, 1, 0 } })
    support.close({ 1, 1.089067, 1.2116, 1.411333, 1.666667, 1.922, 3.1826, 3.3664, 3.5 }, data.quantiles[1])
  end)

  it("share each bucket among 30 bins over the range of all steps", function()
    local data = histograms(
      { min = 0, max = 3, bucket_limit = { 1.5, DBL_MAX }, bucket = { 3, 6 } },
      board.tensor("h", "histograms", { dtype = 2, double_val = { 28.5, 30, 3, 30, 30, 5 } })
    )
    assert.are.same({ 0, 30, 30 }, { data.min, data.max, #data.counts[1] })
    support.close({ 2, 3, 4, 0 }, { unpack(data.counts[1], 1, 4) })
    support.close({ 0, 1, 7 }, { unpack(data.counts[2], 28, 30) })
  end)

  it("may be of one value, of none, or of the widest range", function()
    local single = histograms({ min = 5, max = 5, bucket_limit = { 4, 6, DBL_MAX }, bucket = { 0, 9, 0 } })
    support.close(5, single.min + 15.5 * (single.max - single.min) / 30)
    assert.are.same(
      { 9, 5, 5 },
      { math.max(unpack(single.counts[1])), single.quantiles[1][1], single.quantiles[1][9] }
    )
    local empty = histograms({ min = DBL_MAX, max = -DBL_MAX, bucket_limit = { DBL_MAX }, bucket = { 0 } })
    assert.are.same(
      { true, 0, 0 },
      { empty.min < empty.max, math.max(unpack(empty.counts[1])), empty.quantiles[1][5] }
    )
    local wide = histograms({ min = -DBL_MAX, max = DBL_MAX, bucket_limit = { DBL_MAX }, bucket = { 30 } })
    support.close({ 1, 1, 0 }, { wide.counts[1][1], wide.counts[1][30], wide.quantiles[1][5] })
  end)

  it("keep a narrow range far from 0, even beside an empty one", function()
    local data = histograms(
      board.tensor("h", "histograms", { dtype = 2, double_val = { 0, 0, 0 } }),
      board.tensor("h", nil, { dtype = 2, double_val = { 1000, 1000.000002, 5 } })
    )
    assert.are.same({ 1000, 1000.000002, 1000.000001 }, { data.min, data.max, data.quantiles[2][5] })
  end)

  it("are sampled evenly, with the first and the last", function()
    local events = {}
    for step = 1, 5001 do
      events[step] = { step = step, values = { { tag = "h", histo = {} } } }
    end
    local data = series(events, "histograms", "h", { most = { histograms = 100 } })
    assert.are.same({ 100, 1, 5001, 5001 }, { #data.steps, data.steps[1], data.steps[100], data.count })
    for k = 2, 100 do
      assert.is_true(math.abs(data.steps[k] - data.steps[k - 1] - 50) < 10)
    end
  end)
end)

describe("TensorFlow 2's tensors give", function()
  local function strings(plugin, values, ...)
    local dim = {}
    for k, size in ipairs({ ... }) do
      dim[k] = { size = size }
    end
    local tensor = { dtype = 7, string_val = values, tensor_shape = { dim = dim } }
    return series({ { step = 4, values = { board.tensor("t", plugin, tensor) } } }, plugin, "t")
  end

  it("several images or sounds in a step", function()
    assert.are.same({ { "4.1", "4.2" } }, strings("images", { "8", "8", "a", "b" }, 4).sources)
    assert.are.same({ { "4.1", "4.2" } }, strings("audio", { "a", "label", "b", "label" }, 2, 2).sources)
  end)

  it("text with its shape, and with bad bytes escaped", function()
    local text = strings("text", { "a", "é\255" }, 1, 2).texts[1]
    assert.are.same({ 1, 2 }, text.shape)
    assert.are.equal("é\\xFF", text.values[2])
    assert.are.same({ 1 }, strings("text", { "a" }, 2 ^ 40).texts[1].shape)
  end)
end)

describe("a tag with much text", function()
  it("gives its newest steps", function()
    local events = {}
    for step = 1, 3 do
      events[step] = {
        step = step,
        values = { board.tensor("t", "text", { dtype = 7, string_val = { ("x"):rep(6e6) } }) },
      }
    end
    local data = series(events, "text", "t")
    assert.are.same({ { 2, 3 }, 2, 3 }, { data.steps, #data.texts, data.count })
  end)
end)
