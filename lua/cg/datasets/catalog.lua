-- The data sets that cglua can fetch.

---@class cg.DataSource
---@field name string Its folder in the data folder.
---@field title string
---@field mirrors string[]
---@field digests table<string, string> The MD5 of each file when unpacked; mirrors compress them differently.
---@field system_folder? string Where a Debian package puts it.

---@type table<string, cg.DataSource>
local M = {}

-- The MNIST database of handwritten digits, by Yann LeCun, Corinna Cortes and Christopher Burges.
M.mnist = {
  name = "mnist",
  title = "MNIST",
  mirrors = {
    "https://storage.googleapis.com/cvdf-datasets/mnist/",
    "https://ossci-datasets.s3.amazonaws.com/mnist/",
  },
  digests = {
    ["t10k-images-idx3-ubyte"] = "2646ac647ad5339dbf082846283269ea",
    ["t10k-labels-idx1-ubyte"] = "27ae3e4e09519cfbb04c329615203637",
    ["train-images-idx3-ubyte"] = "6bbc9ace898e44ae57da46a324031adb",
    ["train-labels-idx1-ubyte"] = "a25bea736e30d166cdddb491f175f624",
  },
}

-- Fashion-MNIST, by Zalando Research.
M.fashion_mnist = {
  name = "fashion_mnist",
  title = "Fashion-MNIST",
  mirrors = { "https://storage.googleapis.com/tensorflow/tf-keras-datasets/" },
  system_folder = "/usr/share/datasets/fashion-mnist",
  digests = {
    ["t10k-images-idx3-ubyte"] = "8181f5470baa50b63fa0f6fddb340f0a",
    ["t10k-labels-idx1-ubyte"] = "15d484375f8d13e6eb1aabb0c3f46965",
    ["train-images-idx3-ubyte"] = "f4a8712d7a061bf5bd6d2ca38dc4d50a",
    ["train-labels-idx1-ubyte"] = "9018921c3c673c538a1fc5bad174d6f9",
  },
}

return M
