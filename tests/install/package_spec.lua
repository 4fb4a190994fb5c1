-- Run while the package cglua is installed, and cglua-mpi is not: see scripts/test-install.
local shell = dofile(debug.getinfo(1, "S").source:match("^@(.*/)") .. "shell.lua")

describe("the Debian package", function()
  local depends = shell.output("dpkg-query -W -f='${Depends}' cglua")

  it("depends on every library that the program links or that its sources load", function()
    local files = shell.run("dpkg -L " .. depends:gsub("%b()", ""):gsub("[,|]", " "))
    local known, count = shell.output("/sbin/ldconfig -p"), 0
    local linked = "objdump -p /usr/bin/cglua | sed -n 's/ *NEEDED *//p'"
    for library in shell.output(linked .. "; cat $LIBRARIES"):gmatch("%S+") do
      if known:find("\t" .. library .. " ", 1, true) then -- some names are for other systems
        assert.is_truthy(files:find("/" .. library .. "\n", 1, true), "no dependency has " .. library)
        count = count + 1
      end
    end
    assert.is_true(count > 12)
  end)

  it("needs neither MPI nor headers", function()
    assert.is_nil(depends:find("mpi"))
    assert.is_nil(depends:find("%-dev"))
  end)

  it("says which package several ranks need", function()
    local said, status = shell.run("PMI_SIZE=2 cglua -e 'cg.distribute.init()'")
    assert.are.equal(1, status)
    assert.matches("the package cglua-mpi", said, 1, true)
  end)

  it("gives all its files to root, for everyone to read", function()
    local odd = [[dpkg -L cglua | xargs -I{} find {} -maxdepth 0 ! -user root -o ! -perm -444 -o -perm /022]]
    assert.are.equal("", shell.output(odd))
  end)
end)
