local ctrl_c = require("support.ctrl_c")
local support = require("support")
local output, shell, run = support.output, support.shell, support.run

describe("the command line", function()
  it("runs a script with `arg` and `...` as luajit does", function()
    local out = output(
      run(
        "print(arg[-2], arg[-1], arg[0]:match('[^/]*$'), #arg, ...)",
        { options = "--seed 1", arguments = "a --seed" }
      )
    )
    assert.are.equal("--seed\t1\tscript.lua\t2\ta\t--seed\n", out)
  end)

  it("runs -l and -e in order, with cg loaded, and - from standard input", function()
    local folder = support.folder()
    support.write(folder .. "/greet.lua", "print('module')")
    assert.are.equal(
      "module\nfloat32\nx\n",
      output(shell("cd " .. folder .. "; $cglua -l greet -e 'print(cg.float32)' - x", "print(...)"))
    )
  end)

  it("reads a script with a byte-order mark, CRLF or a #! line, and refuses UTF-16 and bytecode", function()
    local function run_file(contents)
      return shell("$cglua " .. support.write(support.folder() .. "/s.lua", contents))
    end
    assert.are.equal("1\n", output(run_file("\239\187\191print(1)\r\n")))
    assert.are.equal("1\n", output(run_file("#!/usr/bin/env cglua\nprint(1)")))
    support.contains(run_file("\255\254p\0r\0").err, "UTF-16")
    assert.are.equal(1, run_file(string.dump(function() end)).status)
  end)

  it("prints its version, help and settings", function()
    assert.matches("^cglua %d+%.%d+%.%d+\n$", output(shell("$cglua --version")))
    for _, command in ipairs({ "", "info", "data", "doc" }) do
      support.contains(output(shell("$cglua " .. command .. " --help")), "Usage:")
    end
    local info = output(shell("CGLUA_ISA=generic CGLUA_THREADS=3 CGLUA_DATA=/somewhere $cglua info"))
    support.contains(info, "instruction set: generic", "threads:         3", "/somewhere")
    assert.matches("BLAS kernel: +%w+\n", info)
    support.contains(output(shell("CGLUA_THREADS=3 $cglua --threads=5 info")), "threads:         5")
    support.contains(output(shell("unset CGLUA_DATA; XDG_CACHE_HOME=/cache $cglua info")), "/cache/cglua")
    support.contains(
      output(shell("taskset -c $(taskset -cp $$ | grep -o '[0-9]*$') $cglua info")),
      "threads:         1"
    )
  end)

  it("picks OpenBLAS's kernel from the CPU's features, unless the user has", function()
    local isa, kernel =
      output(shell("unset OPENBLAS_CORETYPE; $cglua info")):match("set: (%w+).*kernel: +(%w+)")
    assert.are.equal(({ avx2 = "Haswell", avx512 = "SkylakeX" })[isa] or kernel, kernel)
    support.contains(output(shell("OPENBLAS_CORETYPE=Nehalem $cglua info")), "Nehalem")
  end)

  it("ends with status 2 when it is wrong", function()
    for command, message in pairs({
      ["$cglua --sead 1"] = "did you mean '--seed'?",
      ["$cglua --threads 0"] = "from 1 to 256",
      ["$cglua -e"] = "needs a value",
      ["$cglua absent.lua"] = "no such file",
      ["$cglua data fetch minst"] = "choose from",
      ["CGLUA_ISA=sse9 $cglua info"] = "CGLUA_ISA=sse9",
      ["CGLUA_THREADS=many $cglua info"] = "CGLUA_THREADS=many",
    }) do
      local result = shell(command)
      assert.are.equal(2, result.status, command)
      support.contains(result.err, message)
    end
  end)

  it("seeds graphs, batches and math.random", function()
    local source =
      "print(math.random(), cg.Session():run(cg.random_normal({})), require('cg.native').random_permutation(10))"
    local function words(seed)
      return { output(run(source, { options = "--seed " .. seed })):match("(%S+)\t(%S+)\t(.*)\n") }
    end
    assert.are.same(words(0), words(0))
    for k = 1, 3 do
      assert.are_not.equal(words(0)[k], words(1)[k])
    end
    assert.are.equal("[2 8 4 9 1 6 7 3 0 5]", words(0)[3]) -- NumPy's, for that seed
  end)
end)

describe("an error in a script", function()
  it("shows the user's line and calls, and no frame of the library", function()
    local result = run(
      "local function layer(x)\n  local y = cg.matmul(x, x)\n  return y\nend\ncg.name_scope('s', function()\n  layer(cg.zeros({ 2, 3 }))\nend)"
    )
    assert.are.equal(1, result.status)
    support.contains(
      result.err,
      "script.lua:3: ValueError: MatMul 's/MatMul'",
      "3 | local y = cg.matmul(x, x)",
      "script.lua:7\n"
    )
    assert.is_nil(result.err:find("[cg]", 1, true))
    assert.is_nil(result.err:find("\27", 1, true))
  end)

  it(
    "names cg.less for x < 1",
    function() support.contains(run("print(cg.constant(1) < 1)").err, "cg.less") end
  )

  it("is reported whatever its value", function()
    for _, source in ipairs({
      "error({})",
      "error(setmetatable({}, { __tostring = error }))",
      "local function f() f() end f()",
    }) do
      local result = run(source)
      assert.are.equal(1, result.status)
      assert.matches("^cglua: %S", result.err)
    end
  end)

  it("stops at the first NaN under --check-numerics", function()
    local source =
      "local x = cg.placeholder(cg.float32)\nlocal y = cg.sqrt(x)\ncg.Session():run(cg.gradients(y, x)[1] * 2, { [x] = { 0, 4 } })"
    support.contains(
      run(source, { options = "--check-numerics" }).err,
      "in run 1, SqrtGrad",
      "an infinity",
      "from 0 to 2",
      "gradient of Sqrt 'Sqrt'",
      "script.lua:3"
    )
    assert.are.equal(0, run(source).status)
  end)

  it("is output that could not be written", function()
    for _, ending in ipairs({ "", "os.exit(0)" }) do
      local result = run("print('lost') " .. ending, { arguments = ">/dev/full" })
      assert.are.equal(1, result.status)
      support.contains(result.err, "No space left on device")
    end
  end)
end)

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

describe("the REPL", function()
  it("prints expressions, joins lines, and outlives errors", function()
    local result = shell("$cglua", "x = cg.constant(\n2)\nnosuch()\n1 +* 2\ncg.Session():run(x * 2), 'b'\n")
    assert.are.same({ 0, "4\tb\n" }, { result.status, result.out })
    support.contains(result.err, "nosuch", "unexpected symbol")
  end)

  it("follows a script under -i, and prompts on a terminal", function()
    local command = ([[XDG_STATE_HOME=%s script -qec "$cglua -i %s" /dev/null]]):format(
      support.folder(),
      support.script("answer = 41")
    )
    support.contains(output(shell(command, "answer + 1\n")), "> ", "42")
  end)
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
