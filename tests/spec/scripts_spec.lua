local support = require("support")

describe("scripts/run", function()
  -- Runs it with stand-ins for the package tools, which pretend that zlib's header is missing.
  local function with_missing_package(user_id)
    local folder = support.folder()
    for name, body in pairs({
      ["dpkg-query"] = '[ "$3" = zlib1g-dev ] || printf installed',
      ["apt-get"] = 'echo "apt-get $*"',
      sudo = 'printf "sudo "; exec "$@"',
      id = "echo " .. user_id,
    }) do
      support.write(folder .. "/" .. name, "#!/bin/sh\n" .. body .. "\n")
    end
    return support.shell(
      ("chmod +x %s/*; cd /; PATH=%s:$PATH %s/scripts/run - 'a b'"):format(
        folder,
        folder,
        support.quote(support.root)
      ),
      "print(...)"
    )
  end

  it("says which packages it installs, uses sudo unless root, and passes its arguments on #slow", function()
    local as_root, as_user = with_missing_package(0), with_missing_package(1000)
    assert.are.equal("a b\n", support.output(as_root))
    support.contains(as_root.err, "Installing missing packages: zlib1g-dev\napt-get update")
    assert.matches("\nsudo apt%-get install .* zlib1g%-dev\n", as_user.err)
  end)
end)

describe("the check of the layers", function()
  it("finds an include or a require that runs the wrong way", function()
    local folder = support.folder()
    local command = [[cd %s; mkdir -p src/base lua/cg/core
      printf '#include "graph/op.h"\n#include <lua.h>' >src/base/a.c; echo 'require("cg.train")' >lua/cg/core/a.lua
      luajit %s/scripts/lib/layers.lua src/base/a.c lua/cg/core/a.lua]]
    local result = support.shell(command:format(folder, support.quote(support.root)))
    assert.are.equal(1, result.status)
    support.contains(result.err, "base may not use graph", "only bind and host", "core may not use train")
  end)
end)
