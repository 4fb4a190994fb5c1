local support = require("support")

describe("TensorBoard", function()
  for loader, load_fast in pairs({ Rust = "true", Python = "false" }) do
    it("shows the MNIST run through its " .. loader .. " loader", function()
      support.needs(pending, "oracle", "mnist")
      local _, folder = support.full_mnist_run()
      support.contains(support.oracle("check_board.py", folder, load_fast), "all five tabs")
    end)
  end
end)
