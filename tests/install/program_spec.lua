-- Run by an installed `cglua test`, far from any checkout: see scripts/test-install.
local cg = require("cg")
local shell = dofile(debug.getinfo(1, "S").source:match("^@(.*/)") .. "shell.lua")

local prefix = require("cg.native").real_path("/proc/self/exe"):match("(.*)/bin/cglua$")
local shared = prefix .. "/share/cglua"

describe("the installed program", function()
  it("trains mnist.lua for a user who is not root, and logs into the working folder", function()
    assert.are_not.equal("0\n", shell.output("id -u"))
    assert.is_true(shell.accuracy(shell.output(("cglua '%s/examples/mnist.lua'"):format(shared))) > 0.8)
    assert.matches("accuracy", shell.output("cglua events logs/mnist"))
  end)

  it("has the examples, with the file that one of them reads", function()
    assert.is_true(#cg.gfile.Glob(shared .. "/examples/*.lua") >= 12)
    assert.is_true(cg.gfile.Exists(shared .. "/examples/convnet.json"))
  end)

  it("starts and checks labs, built in and from their installed sources", function()
    shell.output("cglua lab start 1 work && test -f work/lab.lua")
    shell.output(("cglua lab check '%s/examples/labs/01_linear_regression' --solution"):format(shared))
  end)

  it("has OpenBLAS, TurboJPEG, libzip, cairo and its font", function()
    cg.np.savez("arrays.npz", { a = { 1, 2 } })
    assert.are.same({ 1, 2 }, cg.np.load("arrays.npz").a:totable())
    local sess = cg.Session()
    assert.are.equal(
      -2,
      math.floor(sess:run(cg.linalg.det(cg.constant({ { 1, 2 }, { 3, 4 } }, cg.float64))) + 0.5)
    )
    assert.is_string(require("cg.native").blas_kernel())
    local image = sess:run(cg.image.decode_jpeg(cg.image.encode_jpeg(cg.zeros({ 8, 8, 3 }, cg.uint8))))
    assert.are.same({ 8, 8, 3 }, image.shape)
    cg.plot.title("Words")
    cg.plot.savefig("figure.png")
    assert.matches("^\137PNG", cg.gfile.GFile("figure.png", "rb"):read())
    assert.matches("DejaVuSans", io.open("/proc/self/maps"):read("*a"))
  end)

  it("edits lines in the REPL", function()
    local line = [[print("loaded" .. io.open("/proc/self/maps"):read("*a"):match("/libedit"))]]
    local typed = ("printf '%%s\\n' '%s' 'os.exit()' | TERM=xterm timeout 60 script -qec cglua /dev/null"):format(
      line
    )
    assert.matches("loaded/libedit", shell.output(typed))
  end)

  it("serves the board, and downloads", function()
    local said = shell.output([[
      mkdir -p empty; exec 3< <(exec timeout 60 cglua board --logdir empty --port 0 2>&1); board=$!
      url=$(grep -om1 'http://localhost:[0-9]*' <&3) || exit
      CGLUA_OFFLINE=0 cglua data fetch mnist --data_dir fetched --source_url "$url/"; kill $board]])
    assert.matches("404", said) -- the board has answered libcurl
  end)

  it("has a man page and completion where man and bash look", function()
    assert.matches("%-%-logdir DIR", shell.output("man cglua"))
    local completion = ("source '%s/share/bash-completion/completions/cglua'; complete -p cglua"):format(
      prefix
    )
    assert.matches("_cglua", shell.output(completion))
  end)

  it("has the manual, with every file that it links", function()
    local pages = cg.gfile.Glob(shared .. "/docs/*.md")
    assert.is_true(#pages > 20)
    for _, path in ipairs({ shared .. "/README.md", shared .. "/docs/reference/README.md", unpack(pages) }) do
      for target in cg.gfile.GFile(path):read():gmatch("%]%(([%w_./-]+%.%a+)[)#]") do
        assert.is_true(cg.gfile.Exists(path:match(".*/") .. target), path .. " links " .. target)
      end
    end
  end)

  it("finds its MPI module #mpi", function()
    local code = "cg.distribute.init() print(cg.distribute.size())"
    assert.matches(
      "2\n2\n",
      shell.output(("timeout 120 mpirun -n 2 --oversubscribe cglua -e '%s'"):format(code))
    )
  end)
end)
