local ctrl_c = require("support.ctrl_c")
local support = require("support")

local output, shell, run = support.output, support.shell, support.run

describe("Ctrl-C", function()
  it("ends a loop that swallows errors, and closes what cg.with holds", function()
    local path = support.folder() .. "/file"
    local source = 'local file = io.open(arg[1], "w") file:write("kept")'
      .. ctrl_c.SOON
      .. "cg.with(file, function() while true do pcall(os.time) end end)"
    local result = run(source, { arguments = path })
    assert.are.same(
      { 130, "cglua: interrupted\n", "kept" },
      { result.status, result.err, support.read(path) }
    )
  end)

  it("ends a long run", function()
    local source = [[
      local x, sess = cg.random_normal({ 400, 400 }), cg.Session()
      for _ = 1, 3000 do x = cg.tanh(cg.matmul(x, x)) end]]
    assert.are.equal(130, run(source .. ctrl_c.SOON .. "while true do sess:run(x) end").status)
  end)

  it(
    "returns to the REPL with its state",
    function()
      assert.are.equal("5\n", output(shell("$cglua", "x = 5\n" .. ctrl_c.SOON .. "while true do end\nx\n")))
    end
  )
end)

describe("the process", function()
  local PRODUCT =
    "local sess, y = cg.Session(), cg.reduce_sum(cg.matmul(cg.ones({ 300, 300 }), cg.ones({ 300, 300 }) / 4)) "

  it("can start programs between runs, which get the user's own environment", function()
    local source = PRODUCT
      .. [[for _ = 1, 3 do
      print(sess:run(y), os.execute("true"), io.popen("echo x$OPENBLAS_NUM_THREADS$OPENBLAS_CORETYPE"):read())
    end]]
    assert.are.equal(
      ("6750000\t0\tx\n"):rep(3),
      output(run(source, { before = "unset OPENBLAS_NUM_THREADS OPENBLAS_CORETYPE;" }))
    )
  end)

  it("runs on one thread if no other can be created #slow", function()
    local folder = support.folder()
    support.write(folder .. "/no_threads.c", "int pthread_create(void) { return 11; }")
    local before = ("cc -w -shared -fPIC -o %s/no_threads.so %s/no_threads.c && LD_PRELOAD=%s/no_threads.so"):format(
      folder,
      folder,
      folder
    )
    local source = PRODUCT
      .. [[print(sess:run(y), io.open("/proc/self/status"):read("*a"):match("Threads:%s*(%d+)"))]]
    assert.are.equal("6750000\t1\n", output(run(source, { before = before, options = "--threads 4" })))
    assert.are.equal("6750000\t2\n", output(run(source, { options = "--threads 2" })))
  end)

  it("neither hangs nor crashes with little address space #slow", function()
    for _, kilobytes in ipairs({ 60000, 150000, 280000, 400000 }) do
      local result =
        run(PRODUCT .. "print(sess:run(y))", { before = ("ulimit -v %d; timeout 20"):format(kilobytes) })
      assert.is_true(
        result.out == "6750000\n" or (result.status == 1 and result.err:find("OpenBLAS") ~= nil),
        result.err
      )
    end
  end)

  it("writes the same output and files under a decimal comma", function()
    local locales = support.folder()
    output(shell(("localedef -i de_DE -f UTF-8 %s/de_DE.UTF-8"):format(locales)))
    local source = [[
      assert(os.setlocale(""))
      cg.flags.DEFINE_float("rate", 0.25, "")
      local sess = cg.Session()
      local y = cg.nn.dropout(cg.constant({ 1.5, 2.5 }), cg.flags.FLAGS.rate, { seed = 1 })
      print(sess:run(y), select(2, pcall(cg.array, 1.5, cg.int32)).message, select(2, pcall(cg.range, 1.5, 0.5)).message)
      local _, update = cg.metrics.auc({ true }, { 2.5 })
      sess:run(cg.local_variables_initializer())
      print(select(2, pcall(sess.run, sess, update)).message:match("assertion failed[^\n]*"))
      io.write(sess:run(cg.summary.histogram("h", y)), sess.graph:_serialize(true))
      io.stderr:write(os.setlocale(nil, "numeric"))
    ]]
    local plain = run(source, { before = "LC_ALL=C", arguments = "--rate 0.75" })
    local german =
      run(source, { before = "LOCPATH=" .. locales .. " LC_ALL=de_DE.UTF-8", arguments = "--rate 0.75" })
    assert.are.same({ "de_DE.UTF-8", output(plain) }, { german.err, german.out })
    support.contains(german.out, "is 1.5", "[2.5]")
  end)
end)
