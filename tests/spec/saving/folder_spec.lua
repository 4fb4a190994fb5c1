local cg = require("cg")
local checkpoints = require("support.checkpoints")
local support = require("support")

local train, quote = cg.train, support.quote

local v, sess

before_each(function()
  cg.Graph():as_default(function()
    v = checkpoints.named("v", 0)
    sess = checkpoints.initialized()
  end)
end)

local function new_saver(options) return train.Saver({ v }, options) end

-- Saves `v` with the value of each step.
local function save_steps(saver, folder, first, last)
  for step = first, last do
    v:load(step, sess)
    saver:save(sess, folder .. "/m", step)
  end
  return folder
end

local function restored(path)
  local later = cg.Session({ graph = v.graph })
  new_saver():restore(later, path)
  return later:run(v)
end

-- The steps of which all three files are there; any other file but the state's is a failure.
local function steps_in(folder)
  local files = "m%-(%d+)%.data%-00000%-of%-00001 m%-%1%.index m%-%1%.meta"
  return (checkpoints.listing(folder):gsub("^checkpoint ", ""):gsub(files, "%1"))
end

local function resumed(folder, options)
  local saver = new_saver(options)
  saver:recover_last_checkpoints(train.get_checkpoint_state(folder).all_model_checkpoint_paths)
  return saver
end

describe("a Saver keeps", function()
  it("the last five checkpoints, and lists them in the state file", function()
    local saver = new_saver()
    local folder = save_steps(saver, support.folder(), 1, 7)
    assert.are.equal("3 4 5 6 7", steps_in(folder))
    local lines, prefixes = { 'model_checkpoint_path: "m-7"\n' }, {}
    for step = 3, 7 do
      table.insert(lines, ('all_model_checkpoint_paths: "m-%d"\n'):format(step))
      table.insert(prefixes, folder .. "/m-" .. step)
    end
    assert.are.equal(table.concat(lines), support.read(folder .. "/checkpoint"))
    assert.are.same(prefixes, saver.last_checkpoints)
    assert.are.same(prefixes, train.get_checkpoint_state(folder .. "/").all_model_checkpoint_paths)
    assert.are.equal(folder .. "/m-7", train.latest_checkpoint(folder))
  end)

  it("all of them for a max_to_keep of 0 or None", function()
    for _, most in ipairs({ 0, cg.None }) do
      local folder = save_steps(new_saver({ max_to_keep = most }), support.folder(), 1, 7)
      assert.are.equal("1 2 3 4 5 6 7", steps_in(folder))
      assert.are.equal(7, restored(folder))
    end
  end)

  it("files whose names only start like a dropped one's", function()
    local saver, folder = new_saver({ max_to_keep = 1 }), support.folder()
    support.write(folder .. "/m-1.data-notes", "")
    save_steps(new_saver(), folder, 10, 10)
    save_steps(saver, folder, 1, 2)
    assert.are.equal("m-1.data-notes 10 2", steps_in(folder))
  end)

  it("a checkpoint that it saves again under another spelling", function()
    local saver, folder = new_saver({ max_to_keep = 1 }), support.folder()
    save_steps(saver, folder, 1, 1)
    save_steps(saver, folder .. "/.", 1, 1)
    assert.are.equal("1", steps_in(folder))
  end)

  it("those of an earlier run, unless it recovers them", function()
    local folder = save_steps(new_saver(), support.folder(), 1, 2)
    save_steps(new_saver({ max_to_keep = 3 }), folder, 3, 5)
    assert.are.equal("1 2 3 4 5", steps_in(folder))
    train.remove_checkpoint(folder .. "/m-4")
    save_steps(resumed(folder, { max_to_keep = 2 }), folder, 6, 6)
    assert.are.equal("1 2 5 6", steps_in(folder))
    local saver = new_saver({ max_to_keep = 2 })
    saver:set_last_checkpoints({ folder .. "/m-1", folder .. "/m-2" })
    save_steps(saver, folder, 7, 7)
    assert.are.same({ folder .. "/m-2", folder .. "/m-7" }, saver.last_checkpoints)
    assert.are.equal("1 2 5 6 7", steps_in(folder))
  end)

  it("one from every so many hours for good", function()
    local folder, now = support.folder(), 0
    local clock = stub(os, "time", function() return now end)
    finally(function() clock:revert() end)
    local saver = new_saver({ max_to_keep = 1, keep_checkpoint_every_n_hours = 1 })
    for step = 1, 8 do
      now = step * 25 * 60
      save_steps(saver, folder, step, step)
    end
    assert.are.equal("3 5 8", steps_in(folder))
  end)
end)

describe("a checkpoint is found", function()
  it("by any of its files, by the state file and by the folder", function()
    local folder = save_steps(new_saver(), support.folder(), 1, 2)
    for _, suffix in ipairs({ "", ".index", ".meta", ".data-00000-of-00001" }) do
      assert.are.equal(1, restored(folder .. "/m-1" .. suffix))
      assert.are.equal(1, train.load_variable(folder .. "/m-1" .. suffix, "v:0"))
      assert.is_true(train.checkpoint_exists(folder .. "/m-1" .. suffix))
    end
    for _, suffix in ipairs({ "", "/", "/checkpoint" }) do
      assert.are.equal(2, restored(folder .. suffix))
    end
  end)

  it("or else the error says which prefixes there are", function()
    local folder = save_steps(new_saver(), support.folder(), 1, 2)
    local prefixes = ("'%s/m-2', '%s/m-1'"):format(folder, folder)
    assert.is_false(train.checkpoint_exists(folder .. "/m"))
    support.raises("ValueError", function() restored(folder .. "/m") end, "not a valid checkpoint", prefixes)
    support.raises("NotFoundError", function() train.load_checkpoint(folder .. "/m-*") end, prefixes)
    os.remove(folder .. "/checkpoint")
    assert.is_nil(train.latest_checkpoint(folder))
    support.raises("ValueError", function() restored(folder) end, "which one is the latest", prefixes)
    train.remove_checkpoint(folder .. "/m-2")
    assert.are.equal(1, restored(folder))
    support.raises("ValueError", function() restored(support.folder()) end, "has no checkpoint")
    assert.is_nil(train.get_checkpoint_state(folder .. "/missing"))
  end)

  it("if its prefix is only a folder", function()
    local folder = support.folder()
    assert.are.equal(folder .. "/", new_saver():save(sess, folder .. "/"))
    assert.are.equal(folder .. "/", train.latest_checkpoint(folder))
    assert.are.equal(0, restored(folder .. "/"))
  end)

  it("by a path relative to the current folder", function()
    local source = [[
      local saver, sess = cg.train.Saver({ cg.Variable(1) }), cg.Session()
      sess:run(cg.global_variables_initializer())
      saver:save(sess, "m", 1)
      saver:save(sess, "./a/m", 2)
      print(cg.train.latest_checkpoint("."), cg.train.latest_checkpoint(""), cg.train.latest_checkpoint("a"))
      print(cg.train.checkpoint_exists(cg.train.get_checkpoint_state("a").all_model_checkpoint_paths[1]))]]
    local result = support.run(source, { before = "cd " .. support.folder() .. " &&" })
    assert.are.equal("./m-1\tm-1\ta/m-2\ntrue\n", support.output(result))
  end)

  for _, is_relative in ipairs({ true, false }) do
    local options, paths =
      { max_to_keep = 2, save_relative_paths = is_relative }, is_relative and "relative" or "absolute"

    it("after its folder is moved, with " .. paths .. " paths in the state file", function()
      local old, new = save_steps(new_saver(options), support.folder(), 1, 2), support.folder() .. "/new"
      assert.are.equal(is_relative, not support.read(old .. "/checkpoint"):find('"/'))
      cg.gfile.Rename(old, new)
      assert.are.equal(new .. "/m-2", train.latest_checkpoint(new))
      assert.are.equal(2, restored(train.latest_checkpoint(new)))
    end)

    it("in a copy, whose pruning spares the original, with " .. paths .. " paths", function()
      local original, copy = save_steps(new_saver(options), support.folder(), 1, 2), support.folder()
      support.output(support.shell(("cp %s/checkpoint %s/m-2.* %s"):format(original, original, copy)))
      assert.are.equal(copy .. "/m-2", train.latest_checkpoint(copy))
      save_steps(resumed(copy, options), copy, 3, 4)
      assert.are.equal("3 4", steps_in(copy))
      assert.are.equal("1 2", steps_in(original))
    end)
  end

  it("in paths with brackets, stars, quotes, spaces and Chinese", function()
    local top = support.folder()
    local decoy = save_steps(new_saver(), top .. "/a", 1, 1)
    for _, name in ipairs({
      "[a]",
      "*",
      "?",
      'say "hi"',
      "it's",
      "模型 一",
      "100%d",
      "a\\b",
      "line\nbreak",
      "-",
    }) do
      local saver, folder = new_saver({ max_to_keep = 1 }), top .. "/" .. name
      local prefix = folder .. "/" .. name
      for step = 1, 2 do
        v:load(step, sess)
        saver:save(sess, prefix, step)
      end
      assert.are.equal(prefix .. "-2", train.latest_checkpoint(folder))
      assert.are.equal(2, restored(prefix .. "-2.index"))
      assert.are.equal(4, #cg.gfile.ListDirectory(folder))
      assert.are.equal("2\n", support.output(support.shell("$cglua checkpoint " .. quote(folder) .. " v")))
    end
    assert.are.equal("1", steps_in(decoy))
  end)

  it("in a folder and under a name that are not UTF-8", function()
    local prefix = support.folder() .. "/caf\233/mod\232le"
    new_saver():save(sess, prefix)
    assert.are.equal(prefix, train.latest_checkpoint((prefix:gsub("/[^/]*$", ""))))
  end)

  it("by no path with a NUL", function()
    local folder = save_steps(new_saver(), support.folder(), 1, 1)
    local path, saver = folder .. "/m-1\0x", new_saver()
    for _, action in ipairs({
      function() saver:save(sess, path) end,
      function() saver:save(sess, folder .. "/n", { latest_filename = "a\0" }) end,
      function() saver:restore(sess, path) end,
      function() saver:recover_last_checkpoints({ path }) end,
      function() train.latest_checkpoint(folder .. "\0") end,
      function() train.checkpoint_exists(path) end,
      function() train.remove_checkpoint(path) end,
      function() train.list_variables(path) end,
      function() train.update_checkpoint_state(folder, path) end,
    }) do
      support.raises("ValueError", action, "NUL")
    end
    assert.are.equal("1", steps_in(folder))
  end)
end)

describe("the state file", function()
  local folder

  before_each(function() folder = save_steps(new_saver(), support.folder(), 1, 2) end)

  local function latest_by(contents)
    support.write(folder .. "/checkpoint", contents)
    return train.latest_checkpoint(folder)
  end

  it("may come from another machine, or from an editor", function()
    for _, contents in ipairs({
      'model_checkpoint_path: "/Users/someone/run/m-1"\n',
      'model_checkpoint_path: "C:/Users/someone/run/m-1"\n',
      'model_checkpoint_path: "C:\\\\Users\\\\someone\\\\m-1"\r\nall_model_checkpoint_paths: "m-1"\r\n',
      'model_checkpoint_path: "run\\\\m-1"',
      'model_checkpoint_path: "old/run/m-1"',
      "\239\187\191# the best\n  model_checkpoint_path : 'm-1.index'  \n\n",
      "\255\254" .. ('model_checkpoint_path: "m-1"\r\n'):gsub(".", "%0\0"),
    }) do
      assert.are.equal(folder .. "/m-1", latest_by(contents))
    end
  end)

  it("may name a checkpoint in another folder", function()
    local other = save_steps(new_saver(), support.folder(), 9, 9)
    train.update_checkpoint_state(folder, other .. "/m-9", { folder .. "/m-1" }, "best", { 1.5, 2.5 }, 1)
    assert.are.same({
      model_checkpoint_path = other .. "/m-9",
      all_model_checkpoint_paths = { folder .. "/m-1", other .. "/m-9" },
      all_model_checkpoint_timestamps = { 1.5, 2.5 },
      last_preserved_timestamp = 1,
    }, train.get_checkpoint_state(folder, "best"))
    assert.are.equal(folder .. "/m-2", train.latest_checkpoint(folder))
  end)

  it("that names a missing checkpoint gives nil, and a warning with those that exist", function()
    support.write(folder .. "/checkpoint", 'model_checkpoint_path: "gone"')
    local result = support.run("print(cg.train.latest_checkpoint(arg[1]))", { arguments = folder })
    assert.are.equal("nil\n", support.output(result))
    support.contains(result.err, "warning", folder .. "/gone", folder .. "/m-2")
    support.raises("ValueError", function() restored(folder) end, folder .. "/gone", folder .. "/m-2")
  end)

  it("is looked for in a folder, and a checkpoint in its place gets a warning", function()
    local result = support.run("print(cg.train.latest_checkpoint(arg[1]))", { arguments = folder .. "/m-2" })
    assert.are.equal("nil\n", support.output(result))
    support.contains(result.err, "takes a folder")
  end)

  it("that cannot be read is an error, so that training does not start afresh", function()
    support.raises("ValueError", function() latest_by("") end, folder .. "/checkpoint", "names no checkpoint")
    local _, err = pcall(latest_by, '\nmodel_checkpoint_path: "m-1')
    support.contains(err, folder .. "/checkpoint", "line 2")
  end)
end)
