local cg = require("cg")
local support = require("support")

-- What a script writes to standard error. It has `sess`, and a placeholder `x`.
local function printed(source, before)
  local result =
    support.run("local sess, x = cg.Session(), cg.placeholder(cg.float32)\n" .. source, { before = before })
  assert.equal(0, result.status, result.err)
  return result.err
end

describe("Print", function()
  it(
    "writes TensorFlow's text",
    function()
      assert.equal(
        support.read("tests/files/printed.txt"),
        support.shell("$cglua tests/support/printed.lua").err
      )
    end
  )

  it("writes after what the script has printed", function()
    local result = support.shell(
      [[$cglua -e 'io.write("a ") cg.Session():run(cg.Print(0, { 0.5, { 1, 2, 3, 4 } }))' 2>&1]]
    )
    assert.equal("a [0.5][1 2 3...]\n", result.out)
  end)

  it("counts first_n and every_n for each Session, over the runs where `when` holds", function()
    local text = printed([[
      local function show(y)
        for k = 1, 9 do sess:run(y, { [x] = k }) end
      end
      show(cg.Print(x, { x }, "a", 2))
      show(cg.Print(x, { x }, "b", { every_n = 4 }))
      show(cg.Print(x, { x }, "c", { every_n = 3, first_n = 2 }))
      show(cg.Print(x, { x }, "d", { when = x:greater(7) }))
      local all = cg.Print(x, { x }, "e", { when = x:greater(2), every_n = 2, first_n = 2 })
      show(all)
      sess = cg.Session()
      show(all)
    ]])
    assert.equal("a[1] a[2] b[1] b[5] b[9] c[1] c[4] d[8] d[9] e[3] e[5] e[3] e[5] ", (text:gsub("\n", " ")))
  end)

  it("computes what a function for `data` makes only where `when` holds", function()
    local never, calls = cg.placeholder(cg.bool, {}), 0
    local function count()
      calls = calls + 1
      return calls
    end
    local y = cg.Print(
      7,
      function() return { cg.lua_func(count, {}, cg.int32) } end,
      { when = never, first_n = 0 }
    )
    local sess = cg.Session()
    assert.same({ 7, 0 }, { sess:run(y, { [never] = false }), calls })
    assert.same({ 7, 1 }, { sess:run(y, { [never] = true }), calls })
  end)

  for _, optimize in ipairs({ 1, 0 }) do
    it(
      "prints once wherever it runs, and is never merged or folded, with CGLUA_OPTIMIZE=" .. optimize,
      function()
        local text = printed(
          [[
        local one = cg.constant(1)
        local twins = cg.Print(one, { one }, "twin") + cg.Print(one, { one }, "twin")
        sess:run(twins)
        sess:run(cg.shape(twins))
        cg.Print(one, { one }, "unused")
        local power = cg.while_loop(
          function(k) return k:less(3) end,
          function(k, y) return k + 1, x * cg.Print(cg.Print(y, { y }, "loop"), { k }, "k", { when = k:equal(1) }) end,
          { 0, x }
        )[2]
        assert(sess:run(cg.gradients(power, { x })[1], { [x] = 2 }) == 32)
        local chosen = cg.cond(x:less(0), function() return cg.Print(x, {}, "no") end, function() return x * cg.Print(x, {}, "yes") end)
        assert(sess:run(cg.gradients(chosen, { x })[1], { [x] = 2 }) == 4)
        local element = cg.data.Dataset.range(5):map(function(k) return cg.Print(k, { k }, "map", { every_n = 2 }) end)
          :batch(5):make_one_shot_iterator():get_next()
        sess:run(element)
      ]],
          "CGLUA_OPTIMIZE=" .. optimize
        )
        assert.equal(
          ("twin[1] "):rep(4) .. "loop[2] loop[4] k[1] loop[8] yes map[0] map[2] map[4] ",
          (text:gsub("\n", " "))
        )
      end
    )
  end

  it("changes no bit of seeded training, and leaves a gradient sparse", function()
    local function train(watch)
      cg.reset_default_graph()
      cg.set_random_seed(3)
      local rows, w = cg.Variable(cg.random_normal({ 50, 40 })), cg.Variable(cg.random_normal({ 40, 30 }))
      local hidden = cg.nn.relu(watch(cg.matmul(cg.gather(watch(rows), { 1, 7, 7, 9 }), w)))
      local loss = watch(cg.reduce_mean(cg.square(watch(cg.nn.dropout(hidden, 0.5)))))
      assert.truthy(cg.gradients(loss, { rows })[1].indices)
      local step, sess = cg.train.AdamOptimizer(0.1):minimize(loss), cg.Session()
      sess:run(cg.global_variables_initializer())
      for _ = 1, 5 do
        sess:run(step)
      end
      return sess:run({ rows, w })
    end
    local plain = train(function(y) return y end)
    support.same(plain, train(function(y) return cg.Print(y, { y }, { first_n = 0 }) end))
    support.same(
      plain,
      train(function(y) return cg.Print(y, { y }, { when = cg.reduce_any(cg.is_nan(y)) }) end)
    )
  end)

  it("prints after an export and an import, as check_numerics checks", function()
    local text = printed([[
      cg.check_numerics(cg.Print(x, { x }, "in a file ", { when = x:greater(0) }), "checked", "out")
      local bytes = sess.graph:as_graph_def():SerializeToString()
      cg.reset_default_graph()
      local input, out = unpack(cg.import_graph_def(bytes, { return_elements = { x.name, "out:0" } }))
      sess = cg.Session()
      assert(sess:run(cg.gradients(out, { input })[1], { [input] = 2 }) == 1)
      local _, err = pcall(sess.run, sess, out, { [input] = -1 / 0 })
      assert(err.message:find("checked : Tensor had Inf values"))
    ]])
    assert.equal("in a file [2]\n", text)
  end)

  it("warns in an export that TensorFlow has no every_n", function()
    cg.Print(1, {}, { every_n = 2, name = "thinned" })
    local _, warning = support.quietly(function() return cg.get_default_graph():as_graph_def() end)
    support.contains(warning, "Print 'thinned'", "no every_n")
  end)

  it("has the name that it is given, and refuses bad arguments", function()
    local x = cg.constant({ 1, 2 })
    assert.equal("Print:0", cg.Print(x, { x }).name)
    assert.equal("shown:0", cg.Print(x, { x }, { name = "shown", when = true }).name)
    support.raises("TypeError", function() cg.Print(x, x) end, "'data' must be a list")
    support.raises("TypeError", function() cg.Print(x, { nil, x }) end, "item 1 of 'data' is nil")
    support.raises("TypeError", function()
      cg.Print(x, function() return x end)
    end, "must return a list")
    support.raises("ValueError", function() cg.Print(x, {}, { every_n = 0 }) end, "at least 1")
    support.raises("TypeError", function() cg.Print(x, {}, { when = x }) end, "must be a bool Tensor")
    support.raises("ValueError", function() cg.Print(x, {}, { when = x:less(1) }) end, "one bool")
  end)
end)
