local board = require("support.board")
local support = require("support")

describe("cglua board", function()
  it("serves what TensorBoard does from the logs of TensorFlow 1 and 2, Keras and PyTorch", function()
    support.needs(pending, "oracle", "real")
    local folder = support.folder()
    support.output(
      support.shell(
        ("cp -r --no-preserve=mode %s/events-* %s"):format(support.quote(support.real_folder), folder)
      )
    )
    support.oracle("compare_boards.py", folder)
    local server = board.serve(folder)
    finally(function() server.term:close() end)
    assert.are.equal(
      "scalars 7\nhistograms 14\nimages 7\naudio 1\ntext 1\n",
      support.oracle("compare_boards.py", folder, ("http://127.0.0.1:%d/"):format(server.port))
    )
  end)
end)
