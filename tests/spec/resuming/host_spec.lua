local cg = require("cg")
local resume = require("support.resuming")
local resuming = require("cg.resuming")
local support = require("support")

local small_mnist = resume.small_mnist

-- A training loop that saves before step 6, or resumes there. It prints what it draws from then on.
local SCRIPT = [[
  local resuming, digits, clothes, path, mode = require("cg.resuming"), unpack(arg)
  local options = { validation_size = 2, dtype = cg.uint8 }
  local first = cg.datasets.mnist.read_data_sets(digits, options)
  local second = cg.datasets.mnist.read_data_sets(digits, options)
  local sess, saver = cg.Session(), cg.train.Saver({ allow_empty = true })
  if mode == "resume" then
    local reader = cg.train.load_checkpoint(path)
    resuming.restore(sess, function(key) return reader:has_tensor(key) and reader:get_tensor(key) or nil end)
    cg.Session():close()
  end
  options.seed = 5
  local late = cg.datasets.fashion_mnist.read_data_sets(clothes, options)
  for step = mode == "resume" and 6 or 1, 14 do
    if step == 6 and mode == "save" then saver:_save(sess, path, nil, { extras = resuming.capture(sess) }) end
    local drawn = { first.train.epochs_completed, cg.np.random.normal(), math.random() }
    for k, set in ipairs({ second.train, first.train, first.validation, late.train }) do
      if k ~= 2 or step % 4 > 1 then table.insert(drawn, table.concat(set:next_batch(k + 2):reshape({ -1 }):totable(), ",")) end
    end
    if step >= 6 then print(unpack(drawn)) end
  end
]]

local function batch_of(set) return set:next_batch(4):reshape({ -1 }):totable() end

describe("the script's own input", function()
  it("goes on in a new process: readers from before and after the Session, and both generators", function()
    local arguments = ("%s %s %s/model "):format(small_mnist(0), small_mnist(1), support.folder())
    local unbroken = support.output(support.run(SCRIPT, { arguments = arguments .. "save" }))
    assert.are.equal(9, select(2, unbroken:gsub("\n", "")))
    assert.are.equal(unbroken, support.output(support.run(SCRIPT, { arguments = arguments .. "resume" })))
  end)

  it(
    "goes on in the reader that the same line makes again, also past a checkpoint from before its first batch",
    function()
      local folder, sess, state, expected = small_mnist(2), cg.Session(), {}, nil
      for round = 1, 3 do
        resume.restore(sess, state)
        local train =
          cg.datasets.mnist.read_data_sets(folder, { validation_size = 2, dtype = cg.uint8 }).train
        if round == 1 then batch_of(train) end
        state = resuming.capture(sess)
        local batches = { batch_of(train), batch_of(train), batch_of(train) }
        expected = expected or batches
        assert.are.same(expected, batches)
      end
    end
  )

  it("leaves alone a reader of other data, and one that is made after the Session is closed", function()
    local folder, sess = small_mnist(3), cg.Session()
    local function read(from) return cg.datasets.mnist.read_data_sets(from, { validation_size = 2 }).train end
    local train = read(folder)
    train:next_batch(25)
    resume.restore(sess, resuming.capture(sess))
    assert.are.equal(0, read(small_mnist(4)).epochs_completed)
    sess:close()
    assert.are.equal(0, read(folder).epochs_completed)
  end)
end)

describe("a script that trains in stages", function()
  local STAGES = [[
    local resuming, state = require("cg.resuming"), {}
    local function draw() return cg.np.random.randint(2 ^ 50) .. "+" .. math.random() end
    for _ = 1, 3 do
      local between, sess = draw(), cg.Session()
      resuming.restore(sess, function(key) return state[key] end)
      resuming.capture(sess)
      print(arg[1] == "within" and draw() or between)
      state = resuming.capture(sess)
    end
    if arg[1] == "within" then cg.np.random.seed(1) math.randomseed(1) draw() print(draw()) print(draw()) print(draw()) end
  ]]

  it("draws new numbers between them", function()
    local first, second, third = support.output(support.run(STAGES)):match("(.*)\n(.*)\n(.*)\n")
    for _, pattern in ipairs({ "^[^+]*", "[^+]*$" }) do
      assert.are_not.equal(first:match(pattern), second:match(pattern))
      assert.are_not.equal(second:match(pattern), third:match(pattern))
    end
  end)

  it("draws within them what one stage would, whatever it does between", function()
    local printed = support.output(support.run(STAGES, { arguments = "within", options = "--seed 1" }))
    assert.are.equal(printed:sub(1, #printed / 2), printed:sub(#printed / 2 + 1))
  end)
end)
