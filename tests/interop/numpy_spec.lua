local cg = require("cg")
local np_files = require("support.np_files")
local support = require("support")
local np = cg.np

describe("NumPy", function()
  local function record()
    support.needs(pending, "oracle")
    local folder = support.folder()
    support.oracle("../np/record.py", folder)
    return folder .. "/files"
  end

  it("writes files that we read", function()
    local folder = record()
    np_files.check_types(folder)
    np_files.check_containers(folder)
    np_files.check_refusals(folder)
  end)

  it("reads the files that we write", function()
    local folder, arrays = record(), {}
    for name, a in pairs(np.load(folder .. "/types.npz")) do
      arrays[name] = a
      np.save(folder .. "/ours_" .. name, a)
    end
    np.savez(folder .. "/ours", arrays)
    np.savez_compressed(folder .. "/ours_compressed", arrays)
    np.savez(folder .. "/ours_names", { 1 }, { ["é/w:0"] = { 2 } })
    np.savetxt(folder .. "/ours.txt", arrays.f8[1] / 7)
    assert.are.equal("all agree\n", support.oracle("compare_arrays.py", folder))
  end)

  it("has our functions' parameters, in our order", function()
    support.needs(pending, "oracle")
    assert.are.equal("", support.oracle("compare_np_signatures.py"))
  end)
end)
