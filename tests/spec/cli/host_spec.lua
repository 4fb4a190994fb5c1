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
