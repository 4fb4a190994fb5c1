local support = require("support")

describe(
  "the host survives the failure of each allocation of a training step, or of all from there on: #slow",
  function()
    local library

    setup(function() library = support.library("allocations") end)

    for _, model in ipairs({ "convolutional", "recurrent", "wide", "queued" }) do
      it(
        ("the %s model's run says so, leaks nothing, and leaves its Session working"):format(model),
        function()
          local command =
            "ASAN_OPTIONS=verify_asan_link_order=0:quarantine_size_mb=32 LD_PRELOAD=%s $cglua --threads 1 %s %s"
          local result = support.shell(command:format(library, "tests/support/starved_steps.lua", model))
          assert.is_true(tonumber(support.output(result)) > 50, "too few runs were refused")
        end
      )
    end
  end
)
