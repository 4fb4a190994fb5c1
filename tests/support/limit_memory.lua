-- Lets this process map only so many more bytes. `ulimit` cannot do that, since AddressSanitizer starts by reserving terabytes.
local ffi = require("ffi")

ffi.cdef("int setrlimit(int resource, const uint64_t limits[2]);")

local RLIMIT_AS = 9

return function(more_bytes)
  local bytes = io.open("/proc/self/status"):read("*a"):match("VmSize:%s*(%d+)") * 1024 + more_bytes
  assert(ffi.C.setrlimit(RLIMIT_AS, ffi.new("uint64_t[2]", bytes, bytes)) == 0)
end
