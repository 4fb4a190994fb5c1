-- Copies CMake's compile_commands.json from standard input, without the entries for AVX2 and AVX-512.
local kept = {}
for entry in io.read("*a"):gmatch("\n(%b{})") do
  if not entry:find("-DCG_SIMD_", 1, true) then table.insert(kept, entry) end
end
print("[" .. table.concat(kept, ",\n") .. "]")
