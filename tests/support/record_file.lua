local cg = require("cg")
local support = require("support")

-- The path of a new TFRecord file with these records. `options` are the writer's.
return function(records, options)
  local path = support.folder() .. "/data [1].tfrecord"
  cg.with(cg.io.TFRecordWriter(path, options), function(writer)
    for _, record in ipairs(records) do
      writer:write(record)
    end
  end)
  return path
end
