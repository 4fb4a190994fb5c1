-- The module cg for plain luajit. In this folder: luarocks --lua-version 5.1 make
rockspec_format = "3.0"
package = "cglua"
version = "dev-1"
source = { url = "git+file://." }
description = {
  summary = "TensorFlow 1's way of modelling, for LuaJIT",
  detailed = "The module cg, without the program cglua. It needs the libraries listed in scripts/lib/setup.sh.",
  license = "MIT",
}
supported_platforms = { "linux" }
dependencies = { "lua == 5.1" }

local entry = "scripts/packaging/rock_entry.lua"
build = {
  type = "command",
  build_command = "cmake -S . -B build-rock -DCGLUA_ROCK=ON"
    .. " && cmake --build build-rock --parallel `nproc` --target cglua-rock",
  install = {
    lib = { ["cg.embedded"] = "build-rock/embedded.so" },
    lua = { cg = entry, ["cg.lab"] = entry, ["cg.resuming"] = entry, ["cg.testing"] = entry },
  },
  copy_directories = {},
}
