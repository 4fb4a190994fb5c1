local cg = require("cg")
local save_loop = require("support.save_loop")
local support = require("support")

local WAYS = {
  { title = "a prefix for each step", numbered = true, lacks_links = 0 },
  { title = "one prefix", numbered = false, lacks_links = 0 },
  { title = "one prefix and no hard links", numbered = false, lacks_links = 1 },
}

-- Runs source that finds `loop`, `faults`, `model`, `folder` and `save(step)` ready.
local function run(way, folder, source, before)
  local start = [[
    local loop = dofile("tests/support/save_loop.lua")
    local faults, model, folder = loop.faults(), loop.model(), %q
    local function save(step) return loop.save(model, folder, step, %s) end
    faults.fault_lacks_links = %d
  ]]
  local how = { before = (before or "") .. " " .. save_loop.preload() }
  return support.run(start:format(folder, way.numbered, way.lacks_links) .. source, how)
end

local SAVE_FOREVER = [[
  io.stdout:setvbuf("line")
  for step = loop.restore_latest(model, folder) + 1, math.huge do
    save(step)
    print(step)
  end
]]

-- Kills one process after another in one folder. Each must leave the last step that it finished, or the next.
local function check_kills(way, count, run_killed)
  local folder, model, step = support.folder(), save_loop.model(), 0
  for kill = 1, count do
    local result = run_killed(folder, kill)
    assert.are.equal(128 + 9, result.status, result.err)
    local finished = tonumber(result.out:match("(%d+)\n$")) or step
    step = save_loop.restore_latest(model, folder)
    assert.is_true(step == finished or step == finished + 1, ("step %d after %d"):format(step, finished))
  end
  save_loop.save(model, folder, step + 1, way.numbered)
  local names = table.concat(cg.gfile.ListDirectory(folder), " ")
  assert.is_nil(names:find("%.part"), names)
  if not way.numbered then
    assert.are.equal("checkpoint model.data-00000-of-00001 model.index model.meta", names)
  end
  return step
end

local function seeded(seed)
  return function(most)
    seed = seed * 16807 % 2147483647
    return seed % most + 1
  end
end

for number, way in ipairs(WAYS) do
  describe("saving with " .. way.title, function()
    it("syncs each file before it gets its name, and the folder afterwards", function()
      local folder = require("cg.native").real_path(support.folder())
      local calls = support.output(run(way, folder, "save(1) save(2) faults.fault_prints_calls = 1 save(3)"))
      local synced, renames, folder_is_synced = {}, 0, true
      for call, path in calls:gmatch("(%a+) ([^\n]*)") do
        if call == "rename" or call == "link" then assert.is_true(synced[path], calls) end
        if call == "rename" or call == "remove" then assert.is_true(folder_is_synced, calls) end
        renames = renames + (call == "rename" and 1 or 0)
        folder_is_synced = path == folder or (folder_is_synced and call ~= "rename")
        synced[path] = call == "sync" or (synced[path] and call ~= "write")
      end
      assert.is_true(folder_is_synced)
      assert.are.equal(({ 4, 6, 7 })[number], renames)
    end)

    it("reports a full disk at each call, and keeps the latest checkpoint whole", function()
      local result = run(
        way,
        support.folder(),
        [[
        local ENOSPC, step, failures = 28, 2, 0
        for lasts = 0, 1 do
          for call = 1, math.huge do
            save(step - 1)
            save(step)
            faults.fault_countdown, faults.fault_errno, faults.fault_lasts = call, ENOSPC, lasts
            local saved, err = pcall(save, step + 1)
            local has_struck = faults.fault_has_struck == 1
            faults.fault_countdown, faults.fault_has_struck = 0, 0
            local found = loop.restore_latest(model, folder)
            assert(found == step + 1 or (found == step and not saved), found)
            assert(#cg.gfile.Glob(folder .. "/.*.part") == 0)
            if not saved then
              assert(err.code == "ResourceExhaustedError", err)
              assert(err.message:find(folder .. "/[%w.-]+': No space left on device"), err)
              failures = failures + 1
            end
            step = step + 3
            if not has_struck then break end
          end
        end
        print(failures)]]
      )
      assert.is_true(tonumber(support.output(result)) >= 2 * 20)
    end)

    it("survives kill -9 at 200 seeded calls #slow", function()
      local pick = seeded(number)
      local reached = check_kills(
        way,
        200,
        function(folder)
          return run(way, folder, ("faults.fault_countdown = %d "):format(pick(100)) .. SAVE_FOREVER)
        end
      )
      assert.is_true(reached > 100)
    end)

    it("survives kill -9 from outside, at seeded moments #slow", function()
      local pick = seeded(number)
      check_kills(
        way,
        20,
        function(folder)
          return run(way, folder, SAVE_FOREVER, ("timeout --foreground -s KILL 0.%03d"):format(20 + pick(80)))
        end
      )
    end)
  end)
end

describe("a save", function()
  it("that passes the limit on a file's size leaves the old checkpoint", function()
    local folder, model = support.folder(), save_loop.model()
    save_loop.save(model, folder, 1)
    local result = run(WAYS[2], folder, "save(2)", "ulimit -f 100;")
    support.contains(
      result.err,
      "ResourceExhaustedError",
      folder .. "/model.data-00000-of-00001",
      "File too large"
    )
    assert.are.equal(1, save_loop.restore_latest(model, folder))
  end)

  it("leaves alone the draft of a writer that is alive", function()
    local folder = support.folder()
    local hold_lock = [[
      local ffi = require("ffi")
      ffi.cdef("int open(const char *, int, ...); int lockf(int, int, long);")
      local O_WRONLY, F_LOCK = 1, 1
      assert(ffi.C.lockf(ffi.C.open(folder .. "/.cglua-1.part", O_WRONLY), F_LOCK, 0) == 0)
      save(1)]]
    for _, name in ipairs({ ".cglua-1.part", ".cglua-2.part", "mine.part" }) do
      support.write(folder .. "/" .. name, "")
    end
    support.output(run(WAYS[2], folder, hold_lock))
    assert.are.same(
      { folder .. "/.cglua-1.part", folder .. "/mine.part" },
      cg.gfile.Glob(folder .. "/*.part")
    )
  end)
end)

describe("memory #slow", function()
  it("is not needed for a second copy to save, and only for one to restore", function()
    local source = [[
      local v = cg.Variable(cg.placeholder(cg.float32, { 25e6 }))
      local saver, sess, later = cg.train.Saver(), cg.Session(), cg.Session()
      sess:run(v:assign(cg.fill({ 25e6 }, cg.random_uniform({}))).op)
      local before = peak_mb()
      saver:save(sess, arg[1], { write_meta_graph = false })
      print(peak_mb() - before)
      saver:restore(later, arg[1])
      print(peak_mb() - before)]]
    local result = support.run(support.PEAK_MB .. source, { arguments = support.folder() .. "/m" })
    local saving, restoring = support.output(result):match("(%S+)%s+(%S+)")
    assert.is_true(tonumber(saving) < 10 and tonumber(restoring) < 110, result.out)
  end)
end)
